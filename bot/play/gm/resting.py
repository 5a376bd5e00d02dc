"""This module lets the party rest while the clock moves."""

from bot.play.combat import turns
from bot.play.core.roster import party
from bot.play.core.scene import Scene
from bot.play.fighters import lookup, telling
from bot.play.gm import clock
from rules.base import Refusal
from rules.characters.character import Character
from rules.combat import harm
from rules.combat.resting import MAX_ROLLS, Calm, calm_minutes, can_meditate, is_disturbed, meditated, rested
from rules.notes import say


def _reserve(character: Character) -> int:
    return character.arcanist.reserve if character.arcanist else 0


def _rest(scene: Scene, before: Character, minutes: int, calm: Calm) -> None:
    """Give one character back what that much rest does, and tell it unless nothing came of it."""
    after, rolls, cut_short = rested(before, calm, scene.die)
    disturbed = is_disturbed(after, calm, minutes)
    if can_meditate(after, minutes):
        after, broken = meditated(after, crystal=False)
        telling.events(scene, after, broken)
    scene.things.put(after)

    gains: dict[str, int | None] = {}
    if after.hp != before.hp:
        gains |= {"healed": after.hp - before.hp, "hp": after.hp, "max_hp": after.max_hp, "rolls": rolls}
    elif rolls:
        gains["in_vain"] = rolls
    if after.fatigue != before.fatigue:
        gains |= {"refreshed": before.fatigue - after.fatigue, "fp": after.fp, "max_fp": after.max_fp}
    if _reserve(after) != _reserve(before):
        gains["reserve"] = _reserve(after)
    if gains or disturbed:
        is_out = harm.is_out(after)
        got_up = harm.is_out(before) and not is_out
        most = MAX_ROLLS if cut_short else None
        scene.tell(after, say("clock.rested", disturbed=disturbed, out=is_out, up=got_up, most=most, **gains))


def pass_time_resting(scene: Scene, minutes: int) -> None:
    """Move the clock, and let every player's character who is in no fight rest meanwhile."""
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
