"""This module draws who is in a fight: the tracker of an encounter, and the enemies of a prepared fight."""

from functools import partial

from bot.cards.combat.controls import turn_press
from bot.cards.core.card import Button, Card, Colour, Field, Press
from bot.cards.core.markdown import FIELD, TEXT, bar, bold, clip, fitted, plain, prose, size, stack, within_bytes
from bot.cards.fighters import conditions_text
from bot.play.fighters.tracker import Line, Tracker
from rules.combat.harm import Health
from rules.combat.plans import Enemies, FightPlan
from rules.language import figure, later, tr
from rules.text import counted, shortened
from rules.wording import term

WON = later("🏁 Every enemy in sight is out.")
_CURRENT = 900
"""Room kept for the line of whoever is up."""


def casting_text(line: Line) -> str:
    if line.progress:
        return f"{plain(line.spell)} {bar(*line.progress)} {line.progress[0]}/{line.progress[1]}"
    # With no bar beside it, a spell's name would read as a condition.
    return tr("Concentrating on {spell}", spell=plain(line.spell)) if line.spell else ""


def _line(line: Line, roomy: bool) -> str:
    name, out = shortened(line.name, 64 if roomy else 16), line.health is Health.OUT
    heading = f"▶️ {bold(name)}" if line.current else f"{'💀' if out else '▫️'} {plain(name)}"
    facts = [f"`{figure(line.initiative, 'g')}`"] if line.initiative is not None else []
    facts += [tr("HP {hp}/{max_hp}", hp=line.hp[0], max_hp=line.hp[1])] if line.hp else []
    facts += [term("combat.looks", line.health)] if out or not line.hp else []
    facts += [tr("hidden")] if line.hidden else []
    facts += [counted(len(line.conditions), "condition")] if line.conditions and not roomy else []
    facts += (
        [tr("Reserve {reserve}/{max_reserve}", reserve=line.reserve[0], max_reserve=line.reserve[1])]
        if line.reserve
        else []
    )
    facts += [tr("Power {power} ({turns} left)", power=line.power[0], turns=line.power[1])] if line.power else []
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
    defend = (Button(tr("Defend"), Press("blow", tracker.key)),) if tracker.defending else ()
    return Card(
        title=tr("⚔️ Encounter · Round {round:,}", round=tracker.round) if tracker.round else tr("⚔️ Encounter"),
        text=within_bytes(partial(_lines, tracker.lines), TEXT) or tr("Nobody has joined yet."),
        fields=(Field(tr("Turn"), stack(tr(WON) * tracker.won, _awaited(tracker))),),
        colour=Colour.ARCANE,
        buttons=(
            Button(tr("Next"), turn_press("next", tracker.key, tracker.public_step, tracker.gm_step), "primary"),
            Button(tr("Join"), Press("enter", tracker.key)),
            *defend,
            *([ending_button(tracker.key, tracker.public_step)] if tracker.won else ()),
        ),
    )


def _enemies_line(enemies: Enemies) -> str:
    hp = tr("{hp:,} HP", hp=enemies.hp) if enemies.hp else ""
    hidden = tr("hidden") if enemies.hidden else ""
    return stack(f"{enemies.count} × {plain(enemies.called)}", hp, hidden, gap=" · ")


def plan_card(plan: FightPlan, news: str = "") -> Card:
    """Draw a prepared fight's enemies and tactics for a GM, with any `news` above them."""
    tactics = stack(tr("**Tactics**"), prose(plan.tactics)) if plan.tactics else ""
    return Card(
        title=f"🔒 {plain(plan.name)}",
        text=stack(news, tactics, gap="\n\n"),
        fields=(Field(tr("Enemies"), fitted(list(map(_enemies_line, plan.enemies)), FIELD)),),
        footer=tr("GMs only"),
        colour=Colour.SECRET,
    )
