"""The party rests while the clock moves."""

from bot.play.combat import turns
from bot.play.core.roster import party
from bot.play.core.scene import Scene
from bot.play.fighters import lookup, spell_telling
from bot.play.gm import clock
from rules.base import Refusal
from rules.characters.character import Character
from rules.combat import harm
from rules.combat.resting import MAX_ROLLS, Calm, calm_minutes, is_disturbed, rested
from rules.notes import say
from rules.spells import casting
from rules.spells.arcanist import MEDITATION_MINUTES


def _meditated(scene: Scene, character: Character, minutes: int) -> Character:
    if character.arcanist is None or minutes < MEDITATION_MINUTES or harm.is_out(character):
        return character
    arcanist, events = casting.interrupt(character.arcanist, casting.Cause.RESTING)
    spell_telling.tell(scene, character, events)
    return character.but(arcanist=arcanist.rested(crystal=False))


def _rest(scene: Scene, before: Character, minutes: int, calm: Calm) -> None:
    after, rolls, cut_short = rested(before, calm, scene.die)
    disturbed = is_disturbed(after, calm, minutes)
    after = _meditated(scene, after, minutes)
    if after != before:
        scene.things.put(after)
    hp, fp = after.hp - before.hp, before.fatigue - after.fatigue
    flux = after.arcanist.reserve - before.arcanist.reserve if after.arcanist and before.arcanist else 0
    if rolls or fp or flux or disturbed:
        figures = {
            **(
                {"healed": hp, "hp": after.hp, "max_hp": after.max_hp, "rolls": rolls}
                if hp
                else {"in_vain": rolls or None}
            ),
            **({"refreshed": fp, "fp": after.fp, "max_fp": after.max_fp} if fp else {}),
            **({"reserve": after.arcanist.reserve} if flux and after.arcanist else {}),
        }
        out = harm.is_out(after)
        states = {"out": out, "up": harm.is_out(before) and not out, "most": MAX_ROLLS if cut_short else None}
        scene.tell(after, say("clock.rested", disturbed=disturbed, **figures, **states))


def pass_time_resting(scene: Scene, minutes: int) -> None:
    everyone = [one for key in party(scene) if (one := scene.things.peek(Character, key))]
    if all(one.encounter for one in everyone):
        raise Refusal(
            "No player has a character who is free to rest.", "End a fight with `/combat end`, or leave rest out."
        )
    # Discord is asked about places before any dice are rolled.
    scene.compare_with(one.site for one in everyone)
    clock.pass_time(scene, minutes)
    start = len(scene.told)
    for listed in everyone:
        character = scene.things.peek(Character, listed.key) or listed
        with turns.kept_from_table(scene, character):
            if character.encounter:
                scene.tell(character, say("casting.cannot_rest"))
            else:
                calm = calm_minutes(listed, lookup.fighter(scene, character), minutes, scene.house)
                _rest(scene, character, minutes, calm)
    if len(scene.told) == start:
        scene.tell(None, say("clock.rested_nobody"))
