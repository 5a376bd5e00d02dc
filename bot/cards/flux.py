"""A fluxon's next step, what their Power means, and the form that uses it."""

from bot.cards.combat.forms import TARGET_MENUS, target_option
from bot.cards.core.card import Blank, Button, Field, Form, Option
from bot.cards.core.markdown import FIELD, bold, clip, fitted, plain
from bot.cards.core.presses import press_for
from bot.cards.spells import A_MENU
from bot.play.combat import completions, lookup
from bot.play.core.scene import Scene
from bot.play.flux import powers
from rules.base import Refusal
from rules.characters.character import Character
from rules.combat import harm
from rules.flux.grip import carry_at
from rules.text import shortened

LABELS = {"find": "Find", "grip": "Grip", "channel": "Channel", "use": "Use Power"}


def next_step(scene: Scene, character: Character) -> str | None:
    """Its verb."""
    if (fluxon := character.fluxon) is None:
        return None
    if fluxon.channelling:
        return "use" if harm.can_act(character) and powers.usable(scene, character) else None
    if fluxon.held_at(scene.site):
        return "channel"
    if fluxon.mastery is not None and carry_at(fluxon, scene.site) is not None:
        return "grip"
    return "find" if fluxon.awareness is not None or fluxon.affinity else None


def turn_step(scene: Scene, up: Character) -> list[Button]:
    """For their turn card. An NPC on the tracker takes it in the open, as it attacks."""
    shown = up.npc and not lookup.unseen(scene, up)
    return [Button(LABELS[verb], press_for(up, verb, shown))] if (verb := next_step(scene, up)) else []


def power_fields(scene: Scene, character: Character) -> list[Field]:
    if not (character.fluxon and (drawn := character.fluxon.channelling)):
        return []
    known = powers.usable(scene, character)
    lines = [clip(f"{bold(f'{name}:')} {plain(str(powers.meaning(does)))}", 400) for name, does in known.items()]
    none = "No Flux-psi skill to use it with. Add one with `/character skill`, such as Flux-Shield."
    return [Field(f"At Power {drawn.power}", fitted(lines, FIELD) if lines else none)]


def _target_blanks(scene: Scene, character: Character) -> list[Blank]:
    if not character.encounter:
        return [Blank("aim", "Target, if it has one", placeholder="A name, or anything else", length=200)]
    reach = [target_option(name, one) for name, one in completions.in_reach(scene, character).items()]
    menus = zip(TARGET_MENUS, ("Target, if it has one", "More targets"), (0, A_MENU), strict=True)
    return [
        Blank(name, label, options=tuple(reach[first : first + A_MENU]), many=True)
        for name, label, first in menus
        if reach[first:]
    ]


def use_form(scene: Scene, character: Character) -> Form:
    harm.require_able(character)
    if not (known := powers.usable(scene, character)):
        raise Refusal(f"{character.name} has no Flux-psi skill.", "Add one with `/character skill` and psi set.")
    options = tuple(
        Option(name, name, shortened(f"Skill {character.skills[name]}: {powers.meaning(does)}", 100), len(known) == 1)
        for name, does in known.items()
    )
    return Form(
        f"Use Power {powers.require_power(character).power}",
        (
            Blank("skill", "Flux-psi skill", required=True, length=100, options=options * (len(options) <= A_MENU)),
            *_target_blanks(scene, character),
            Blank("effort", "Extra effort? (yes or no)", placeholder="no"),
            Blank("modifier", "Modifier, with its sign", placeholder="0"),
        ),
    )
