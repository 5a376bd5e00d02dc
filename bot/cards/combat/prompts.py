"""This module draws the field and the buttons that ask a player for their defence."""

from collections.abc import Sequence
from typing import NamedTuple

from bot.cards.core.card import Button, Card, Field, Press
from bot.cards.core.markdown import FIELD, bold, fitted, mention, plain
from bot.play.combat import defending
from bot.play.core.keys import DefenceKey
from bot.play.core.scene import Scene
from bot.play.fighters import lookup
from rules.characters.character import Character
from rules.combat import gurps
from rules.combat.encounter import Blow, Encounter
from rules.combat.prompts import DefencePrompt
from rules.figures.attributes import ACTIVE_DEFENCES
from rules.language import tr
from rules.wording import SOMEONE, colon

NO_DEFENCE = "none"
RETREAT = "retreat"


class _Choice(NamedTuple):
    label: str
    verb: str
    choice: str

    @property
    def is_plain(self) -> bool:
        return self.choice in ACTIVE_DEFENCES


def _levels(scene: Scene, blow: Blow) -> dict[str, int]:
    return gurps.defences(lookup.fighter(scene, scene.things.need(Character, blow.target)), blow.strike)


def _choices(scene: Scene, blow: Blow) -> list[_Choice]:
    """Return the ways in which a blow's target can defend against it."""
    levels = _levels(scene, blow)
    if not levels:
        return []
    choices = [_Choice(str(gurps.called(name)), "defend", name) for name in levels]
    if "Dodge" in levels and defending.can_retreat(scene, blow):
        choices.append(_Choice(tr("Dodge and retreat"), "defend", RETREAT))
    return [*choices, _Choice(tr("Other…"), "defendhow", "other")]


def defence_buttons(
    scene: Scene, encounter: Encounter, *blows: Blow, prompt: DefencePrompt | None = None
) -> tuple[Button, ...]:
    """Return the buttons that answer these blows.

    A prompt's buttons are shared by all its targets. They mark which blows they were drawn for, so that a double press
    answers only one.
    """
    first = prompt.first if prompt else blows[0].number
    mask = format(sum(1 << (blow.number - first) for blow in blows), "x") if prompt else None

    def button(one: _Choice) -> Button:
        key = DefenceKey(encounter=encounter.key, choice=one.choice, blows=mask)
        return Button(one.label, Press(one.verb, key.packed, first), "primary" if one.is_plain else "secondary")

    offered = dict.fromkeys(choice for blow in blows for choice in _choices(scene, blow))
    in_order = sorted(offered, key=lambda one: (not one.is_plain, one.verb))
    return *map(button, in_order), button(_Choice(tr("No defence"), "defend", NO_DEFENCE))


def blows_on_button(key: DefenceKey, step: int) -> list[int]:
    """Return the numbers of the blows that a defence button was drawn for."""
    mask = int(key.blows, 16) if key.blows else 1
    return [step + offset for offset in range(mask.bit_length()) if mask >> offset & 1]


def _defences_line(scene: Scene, encounter: Encounter, blow: Blow) -> str:
    who = bold(scene.things.need(Character, blow.target).name)
    if sum(one.target == blow.target for one in encounter.blows) > 1:
        attacker = None if blow.unseen else scene.things.peek(Character, blow.attacker)
        name = attacker.name if attacker else tr(SOMEONE)
        who = tr("{target}, against {attacker}", target=who, attacker=plain(name))
    levels = " · ".join(f"{gurps.called(name)} {level}" for name, level in _levels(scene, blow).items())
    return f"{who}{colon()} " + (levels or tr("no defence is left"))


def defence_field(scene: Scene, encounter: Encounter, blows: Sequence[Blow]) -> Field:
    """Return the field that lists each target's defences with their levels."""
    return Field(tr("Defend"), fitted([_defences_line(scene, encounter, blow) for blow in blows], FIELD))


def asking(scene: Scene, card: Card, encounter: Encounter, blow: Blow) -> Card:
    """Return the card with a call to defend against that blow, in place of its own buttons."""
    owner = lookup.owner(scene, blow.target)
    called = 0 if owner == scene.caller.user else owner
    return card.but(
        content=tr("{mention}, you are attacked.", mention=mention(called)) if called else "",
        mention=called,
        fields=(*card.fields, defence_field(scene, encounter, [blow])),
        buttons=defence_buttons(scene, encounter, blow),
    )
