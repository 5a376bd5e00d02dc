"""This module draws a prepared fight for a GM, and the cards with which a fight starts."""

from collections.abc import Sequence

from bot.cards.combat.tracker import reinforce_button
from bot.cards.core.card import Card, Colour, Field
from bot.cards.core.markdown import bold, clip, fitted, plain, prose, stack
from bot.cards.core.notes import story
from bot.play.combat.waves import Group
from bot.play.core.scene import Scene
from rules.characters.character import Character
from rules.combat.encounter import Encounter
from rules.combat.plans import Enemies, FightPlan
from rules.effects.clauses import Side
from rules.language import tr
from rules.wording import term

_TEXT_ROOM = 3000
_LIST_ROOM = 700
"""With the text and four such lists, a card is still within Discord's limit for one message."""


def _enemies_line(enemies: Enemies) -> str:
    hp = tr("{hp:,} HP", hp=enemies.hp) if enemies.hp else ""
    hidden = tr("hidden") if enemies.hidden else ""
    side = term("combat.stands_as", enemies.side) if enemies.side else ""
    return stack(f"{enemies.count} × {plain(enemies.called)}", side, hp, hidden, gap=" · ")


def _enemies_field(title: str, groups: Sequence[Enemies]) -> Field:
    return Field(title, fitted(list(map(_enemies_line, groups)), _LIST_ROOM))


def _section(title: str, words: str) -> str:
    return stack(bold(title), prose(words)) if words else ""


def plan_card(plan: FightPlan, news: str = "", fields: Sequence[Field] = ()) -> Card:
    """Draw a prepared fight for a GM, with any `news` above it and any `fields` after its enemies."""
    sections = _section(tr("Tactics"), plan.tactics), _section(tr("Special rules"), plan.special_rules)
    rewards = [Field(tr("Rewards"), clip(prose(plan.rewards), _LIST_ROOM))] if plan.rewards else []
    return Card(
        title=f"🔒 {plain(plan.name)}",
        text=clip(stack(news, *sections, gap="\n\n"), _TEXT_ROOM),
        fields=(_enemies_field(tr("Enemies"), plan.enemies), *fields, *rewards),
        footer=tr("GMs only"),
        colour=Colour.SECRET,
    )


def _ambush_text(side: Side | None) -> str:
    if side is None:
        return ""
    return tr(
        "Ambush: those {side} act first in round 1, at +1 on each one's first attack.", side=term("combat.sides", side)
    )


def begun_card(ambush: Side | None) -> Card:
    """Tell a GM alone what to do with the empty fight that they have begun, and whether it is an ambush."""
    return Card(text=stack(_ambush_text(ambush), tr("Bring NPCs in with `/combat add`.")), colour=Colour.SECRET)


def _unarmed_line(enemies: Enemies, npc: Character) -> str:
    has_spells = npc.arcanist is not None and bool(npc.arcanist.prepared)
    name = tr("{name} (spells only)", name=plain(npc.name)) if has_spells else plain(npc.name)
    if enemies.called == npc.name:
        return name
    return tr("{enemies}, from the NPC {name}", enemies=plain(enemies.called), name=name)


def _unarmed_field(unarmed: Sequence[Group]) -> Field:
    names = list(dict.fromkeys(_unarmed_line(*group) for group in unarmed))
    advice = tr("Give that NPC an attack with `/character attack`, and its copies here get it too.")
    return Field(tr("Cannot attack"), stack(fitted(names, _LIST_ROOM - len(advice)), advice))


def start_card(scene: Scene, plan: FightPlan, encounter: Encounter, unarmed: Sequence[Group]) -> Card:
    """Draw the GM's card for a prepared fight that has just begun, with who cannot attack and who has yet to come."""
    rolled = story([note for note in scene.private if note.roll])
    news = stack(
        tr("They are in the fight. Players press **Join**, and **Next** begins it."),
        tr("On the map, each stays hidden until a player's character sees it.") if encounter.board else "",
        _ambush_text(encounter.ambush),
        rolled,
    )
    fields = [_unarmed_field(unarmed)] if unarmed else []
    if not encounter.waiting:
        return plan_card(plan, news, fields)
    card = plan_card(plan, news, [_enemies_field(tr("Waiting for Reinforce"), encounter.waiting), *fields])
    return card.but(buttons=(reinforce_button(encounter.key, encounter.waiting_count),))


def _waiting_card(encounter: Encounter, news: str, advice: str) -> Card:
    waiting = tr("Enemies still to come: {number}.", number=encounter.waiting_count)
    button = reinforce_button(encounter.key, encounter.waiting_count)
    return Card(text=stack(news, waiting, advice), buttons=(button,), colour=Colour.SECRET)


def reinforced_card(encounter: Encounter, arrived: int) -> Card:
    """Tell a GM how many reinforcements came in, and offer the rest."""
    news = tr("Reinforcements brought in: {number}.", number=arrived)
    if encounter.waiting:
        return _waiting_card(encounter, news, tr("Press **Reinforce** again once some enemies are out."))
    return Card(text=stack(news, tr("Nobody else is waiting. `/combat show` has their figures.")), colour=Colour.SECRET)


def still_to_come_card(encounter: Encounter) -> Card:
    """Answer a GM who pressed End encounter while some of a plan's enemies have yet to come in."""
    advice = tr("Press **Reinforce** to bring them in, or use `/combat end` to end it without them.")
    return _waiting_card(encounter, tr("The fight goes on."), advice)
