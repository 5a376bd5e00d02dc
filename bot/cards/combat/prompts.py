"""Asking for defences."""

from collections.abc import Sequence

from bot.cards.core.card import Button, Card, Field, Press
from bot.cards.core.markdown import FIELD, bold, fitted, mention, plain
from bot.play.core.scene import Scene
from bot.play.fighters import lookup
from rules.characters.character import Character
from rules.combat import gurps
from rules.combat.encounter import Blow, Encounter
from rules.combat.gurps import DEFENCES, can_retreat, defences
from rules.combat.prompts import DefencePrompt
from rules.language import tr
from rules.wording import SOMEONE, colon

NO_DEFENCE = "none"
RETREAT = "retreat"


def _levels(scene: Scene, blow: Blow) -> dict[str, int]:
    return defences(lookup.fighter(scene, scene.things.need(Character, blow.target)), blow.strike)


def defence_choices(scene: Scene, blow: Blow) -> list[tuple[str, str, str]]:
    """The label, verb and choice of each button but No defence."""
    levels, target = _levels(scene, blow), scene.things.need(Character, blow.target)
    choices = [(str(gurps.called(name)), "defend", name) for name in levels]
    if "Dodge" in levels and can_retreat(target, blow.strike):
        choices.append((tr("Dodge and retreat"), "defend", RETREAT))
    return [*choices, (tr("Other…"), "defendhow", "other")] if levels else []


def defence_buttons(
    scene: Scene, encounter: Encounter, *blows: Blow, prompt: DefencePrompt | None = None
) -> tuple[Button, ...]:
    """A volley's are shared, and mark which of its blows they answer, so that a double press answers only one."""
    first = prompt.first if prompt else blows[0].number
    marks = f".{sum(1 << blow.number - first for blow in blows):x}" if prompt else ""
    offered = dict.fromkeys(choice for blow in blows for choice in defence_choices(scene, blow))
    choices = sorted(offered, key=lambda one: (one[2] not in DEFENCES, one[1]))
    return (
        *(
            Button(
                label,
                Press(verb, f"{encounter.key}.{one}{marks}", first),
                "primary" if one in DEFENCES else "secondary",
            )
            for label, verb, one in choices
        ),
        Button(tr("No defence"), Press("defend", f"{encounter.key}.{NO_DEFENCE}{marks}", first)),
    )


def read_defence(key: str, step: int) -> tuple[str, str, list[int], bool]:
    """A button's encounter, its choice, the blows that it offered, and whether it is on a volley."""
    fight, choice, *marks = key.split(".")
    bits = int(marks[0], 16) if marks else 1
    return fight, choice, [step + place for place in range(bits.bit_length()) if bits >> place & 1], bool(marks)


def defence_field(scene: Scene, encounter: Encounter, blows: Sequence[Blow]) -> Field:
    def line(blow: Blow) -> str:
        attacker = None if blow.unseen else scene.things.peek(Character, blow.attacker)
        several = sum(one.target == blow.target for one in encounter.blows) > 1
        who = bold(scene.things.need(Character, blow.target).name)
        if several:
            who = tr(
                "{target}, against {attacker}", target=who, attacker=plain(attacker.name if attacker else tr(SOMEONE))
            )
        levels = " · ".join(f"{gurps.called(name)} {level}" for name, level in _levels(scene, blow).items())
        return f"{who}{colon()} " + (levels or tr("no defence is left"))

    return Field(tr("Defend"), fitted([line(blow) for blow in blows], FIELD))


def asking(scene: Scene, card: Card, encounter: Encounter, blow: Blow) -> Card:
    """The card, with a call to defend in place of its buttons."""
    called = owner if (owner := lookup.owner(scene, blow.target)) != scene.caller.user else 0
    return card.but(
        content=tr("{mention}, you are attacked.", mention=mention(called)) if called else "",
        mention=called,
        fields=(*card.fields, defence_field(scene, encounter, [blow])),
        buttons=defence_buttons(scene, encounter, blow),
    )
