"""This module draws the tracker of an encounter."""

from functools import partial

from bot.cards.combat.controls import turn_press
from bot.cards.core.card import Button, Card, Colour, Field, Press
from bot.cards.core.markdown import TEXT, bold, clip, fitted, gauge, plain, size, stack, within_bytes
from bot.cards.fighters import conditions_text, hp_text, power_text, reserve_text
from bot.play.fighters.tracker import Line, Tracker
from rules.combat.harm import Health
from rules.language import figure, later, tr
from rules.text import counted, shortened
from rules.wording import colon, term

WON = later("🏁 Every enemy in sight is out.")
_WEAPONS_ROOM = 200
_CURRENT = 900
"""This much room is kept for the line of whoever is up."""


def casting_text(line: Line) -> str:
    """Write the spell that a combatant is gathering, with its progress if the reader may know that."""
    if line.progress:
        return f"{plain(line.spell)} {gauge(*line.progress)}"
    # With no bar beside it, a spell's name would read as a condition.
    return tr("Concentrating on {spell}", spell=plain(line.spell)) if line.spell else ""


def weapons_text(line: Line) -> str:
    """Write what is left in each weapon that is not full, and which weapons are recharging."""
    loads = [f"{plain(shortened(name, 30))}{colon()} {counted(left, 'shot')}" for name, left in line.shots_left]
    waits = [tr("{weapon}: recharging", weapon=plain(shortened(name, 30))) for name in line.recharging]
    return fitted([*loads, *waits], _WEAPONS_ROOM, ", ")


def reinforce_button(key: str, waiting: int) -> Button:
    """Return the button for a GM's own card that brings in those who wait. It holds only while that many do."""
    return Button(tr("Reinforce"), Press("reinforce", key, waiting))


def _heading(line: Line, name: str) -> str:
    if line.current:
        return f"▶️ {bold(name)}"
    if line.health is Health.OUT:
        return f"💀 {plain(name)}"
    return f"▫️ {plain(name)}"


def _line(line: Line, *, roomy: bool) -> str:
    """Write a combatant's row. Unless it is `roomy`, their name is cut and their conditions are only counted."""
    facts = [_heading(line, shortened(line.name, 64 if roomy else 16))]
    if line.side:
        facts.append(term("combat.stands_as", line.side))
    if line.initiative is not None:
        facts.append(f"`{figure(line.initiative, 'g')}`")
    if line.hp:
        facts.append(hp_text(*line.hp))
    if line.health is Health.OUT or not line.hp:
        facts.append(term("combat.looks", line.health))
    if line.hidden:
        facts.append(tr("hidden"))
    if line.conditions and not roomy:
        facts.append(counted(len(line.conditions), "condition"))
    if line.reserve:
        facts.append(reserve_text(*line.reserve))
    if line.power:
        facts.append(power_text(*line.power))
    row = " · ".join(facts)
    if not roomy:
        return row
    below = casting_text(line), weapons_text(line), conditions_text(line.conditions, 450)
    return stack(row, *(f"↳ {one}" for one in below if one))


def _lines(lines: tuple[Line, ...], room: int) -> str:
    """Write every row within `room`. Everyone keeps a line, however little fits on it."""
    in_full = stack(*(_line(line, roomy=True) for line in lines))
    if size(in_full) <= room:
        return in_full
    for_current = _CURRENT * room // TEXT
    for_others = (room - for_current) // len(lines) - 1
    return stack(
        *(clip(_line(line, roomy=line.current), for_current if line.current else for_others) for line in lines)
    )


def _awaited(tracker: Tracker) -> str:
    if tracker.defending:
        return tr(
            "🛡️ Waiting for {names} to defend.", names=fitted([bold(name) for name in tracker.defending], 800, ", ")
        )
    if tracker.stalled:
        return tr("⏳ Nobody can act. Waiting for the GM.")
    if not tracker.round:
        return tr("Join, then press Next to begin round 1.")
    up = next((line for line in tracker.lines if line.current), None)
    return tr("⏳ Waiting for {name}.", name=bold(up.name)) if up and up.owner else tr("⏳ Waiting for the GM.")


def ending_button(key: str, number: int) -> Button:
    return Button(tr("End encounter"), Press("won", key, number), "danger")


def tracker_card(tracker: Tracker) -> Card:
    """Draw the order of a fight, and who is awaited."""
    buttons = [
        Button(tr("Next"), turn_press("next", tracker.key, tracker.public_step, tracker.gm_step), "primary"),
        Button(tr("Join"), Press("enter", tracker.key)),
    ]
    if tracker.defending:
        buttons.append(Button(tr("Defend"), Press("blow", tracker.key)))
    waiting = ""
    if tracker.waiting:
        buttons.append(reinforce_button(tracker.key, tracker.waiting))
        waiting = tr("Enemies still to come: {number}.", number=tracker.waiting)
    if tracker.won:
        buttons.append(ending_button(tracker.key, tracker.public_step))
    return Card(
        title=tr("⚔️ Encounter · Round {round:,}", round=tracker.round) if tracker.round else tr("⚔️ Encounter"),
        text=within_bytes(partial(_lines, tracker.lines), TEXT) or tr("Nobody has joined yet."),
        fields=(Field(tr("Turn"), stack(tr(WON) if tracker.won else "", waiting, _awaited(tracker))),),
        colour=Colour.ARCANE,
        buttons=tuple(buttons),
    )
