"""This module draws a fluxon's next step, what their Power means, and the form that uses it."""

from bot.cards.core.card import A_MENU, Blank, Button, Field, Form, Option, press_for
from bot.cards.core.markdown import FIELD, bold, clip, fitted, plain
from bot.cards.fighters import aim_blanks
from bot.play.combat import completions
from bot.play.core.scene import Scene
from bot.play.effects import powers
from bot.play.fighters import lookup
from rules.base import Refusal
from rules.characters.character import Character
from rules.combat import harm
from rules.flux.grip import carry_at
from rules.language import later, tr
from rules.text import shortened
from rules.wording import colon

LABELS = {"find": later("Find"), "grip": later("Grip"), "channel": later("Channel"), "use": later("Use Power")}


def next_step(scene: Scene, character: Character) -> str | None:
    """Return the verb of the button for a fluxon's next step here, or None if they have none."""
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
    """Return the button, if any, for a combatant's next step with the Flux, to go on their turn card.

    An NPC who is on the tracker takes that step in the open, as they do their attacks.
    """
    shown = up.npc and not lookup.is_hidden(scene, up)
    verb = next_step(scene, up)
    if not verb:
        return []
    return [Button(tr(LABELS[verb]), press_for(up, verb, shown))]


def power_fields(scene: Scene, character: Character) -> list[Field]:
    """Return a field that says what each Flux-psi skill does at the present Power, if the character is channelling."""
    drawn = character.fluxon.channelling if character.fluxon else None
    if not drawn:
        return []
    known = powers.usable(scene, character)
    lines = [clip(f"{bold(name + colon())} {plain(str(powers.meaning(does)))}", 400) for name, does in known.items()]
    none = tr("No Flux-psi skill to use it with. Add one with `/character skill`, such as Flux-Shield.")
    return [Field(tr("At Power {power}", power=drawn.power), fitted(lines, FIELD) if lines else none)]


def _target_blanks(scene: Scene, character: Character) -> list[Blank]:
    if not character.encounter:
        return [Blank("aim", tr("Target, if it has one"), placeholder=tr("A name, or anything else"), length=200)]
    helping = not any(use.attacks() for use in powers.usable(scene, character).values())
    first, *more = aim_blanks(scene, character, completions.in_reach(scene, character, helping=helping))
    return [first._replace(label=tr("Target, if it has one")), *more]


def use_form(scene: Scene, character: Character) -> Form:
    """Return the form for using Power. Refuse a character who cannot act, or has no Flux-psi skill or no Power."""
    harm.require_able(character)
    if not (known := powers.usable(scene, character)):
        raise Refusal(
            "{character} has no Flux-psi skill.",
            "Add one with `/character skill` and psi set.",
            character=character.name,
        )
    options = tuple(
        Option(
            name,
            name,
            shortened(tr("Skill {level}: {meaning}", level=character.skills[name], meaning=powers.meaning(does)), 100),
            chosen=len(known) == 1,
        )
        for name, does in known.items()
    )
    if len(options) > A_MENU:
        # A blank with no options is a box, in which the skill is typed.
        options = ()
    return Form(
        tr("Use Power {power}", power=powers.require_power(character).power),
        (
            Blank("skill", tr("Flux-psi skill"), required=True, length=100, options=options),
            *_target_blanks(scene, character),
            Blank("effort", tr("Extra effort? (yes or no)"), placeholder=tr("no")),
            Blank("modifier", tr("Modifier, with its sign"), placeholder="0"),
        ),
    )
