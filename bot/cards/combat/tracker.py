"""The initiative tracker."""

from functools import partial

from bot.cards.combat.conditions import conditions_text
from bot.cards.combat.controls import turn_press
from bot.cards.core.card import Button, Card, Colour, Field, Press
from bot.cards.core.markdown import TEXT, bar, bold, clip, fitted, plain, size, stack, within_bytes
from bot.play.combat.tracker import Line, Tracker
from rules.combat.harm import Health
from rules.text import counted, shortened
from rules.wording import term

WON = "🏁 Every enemy in sight is out."
_CURRENT = 900
"""Room kept for the line of whoever is up."""


def casting_text(line: Line) -> str:
    if line.progress:
        return f"{plain(line.spell)} {bar(*line.progress)} {line.progress[0]}/{line.progress[1]}"
    # With no bar beside it, a spell's name would read as a condition.
    return f"Concentrating on {plain(line.spell)}" if line.spell else ""


def _line(line: Line, roomy: bool) -> str:
    name, out = shortened(line.name, 64 if roomy else 16), line.health is Health.OUT
    heading = f"▶️ {bold(name)}" if line.current else f"{'💀' if out else '▫️'} {plain(name)}"
    facts = [f"`{line.initiative:g}`"] if line.initiative is not None else []
    facts += [f"HP {line.hp[0]}/{line.hp[1]}"] if line.hp else []
    facts += [term("combat.looks", line.health)] if out or not line.hp else []
    facts += ["hidden"] if line.hidden else []
    facts += [counted(len(line.conditions), "condition")] if line.conditions and not roomy else []
    facts += [f"Reserve {line.reserve[0]}/{line.reserve[1]}"] if line.reserve else []
    facts += [f"Power {line.power[0]} ({line.power[1]} left)"] if line.power else []
    below = (casting_text(line), conditions_text(line.conditions, 450)) if roomy else ()
    return stack(" · ".join([heading, *facts]), *(f"↳ {one}" for one in below if one))


def _lines(lines: tuple[Line, ...], room: int) -> str:
    """Everyone keeps a line, however little fits on it."""
    if size(whole := stack(*(_line(line, True) for line in lines))) <= room:
        return whole
    current = _CURRENT * room // TEXT
    share = (room - current) // len(lines) - 1
    return stack(*(clip(_line(line, line.current), current if line.current else share) for line in lines))


def _awaited(tracker: Tracker) -> str:
    if tracker.defending:
        return f"🛡️ Waiting for {fitted([bold(name) for name in tracker.defending], 800, ', ')} to defend."
    if tracker.stalled:
        return "⏳ Nobody can act. Waiting for the GM."
    if not tracker.round:
        return "Join, then press Next to begin round 1."
    up = next((line for line in tracker.lines if line.current), None)
    return f"⏳ Waiting for {bold(up.name) if up and up.owner else 'the GM'}."


def ending_button(key: str, number: int) -> Button:
    return Button("End encounter", Press("won", key, number), "danger")


def tracker_card(tracker: Tracker) -> Card:
    defend = (Button("Defend", Press("blow", tracker.key)),) if tracker.defending else ()
    return Card(
        title=f"⚔️ Encounter · Round {tracker.round:,}" if tracker.round else "⚔️ Encounter",
        text=within_bytes(partial(_lines, tracker.lines), TEXT) or "Nobody has joined yet.",
        fields=(Field("Turn", stack(WON * tracker.won, _awaited(tracker))),),
        colour=Colour.ARCANE,
        buttons=(
            Button("Next", turn_press("next", tracker.key, tracker.number, tracker.beat), "primary"),
            Button("Join", Press("enter", tracker.key)),
            *defend,
            *([ending_button(tracker.key, tracker.number)] if tracker.won else ()),
        ),
    )
