"""This module moves the game clock, and lets that time pass for the characters."""

from collections.abc import Container

from bot.play.combat import turns
from bot.play.core import budgeting
from bot.play.core.scene import Audience, Scene, Told
from bot.play.flux import channelling
from bot.play.gm import adjustments
from bot.store.records import Clock
from rules.base import Refusal
from rules.characters.character import Character
from rules.clock import moment
from rules.notes import say


def _sum_up(scene: Scene, before: Character, after: Character, audience: Audience) -> None:
    """Tell what the time has changed for a fluxon."""
    was, now = before.as_fluxon(), after.as_fluxon()
    gained, shaken = now.points - was.points, was.shaken_until is not None and now.shaken_until is None
    repeats = was.failed_finds.count + was.failed_grips.count > now.failed_finds.count + now.failed_grips.count
    if gained or repeats or shaken:
        note = say("clock.mended", gained=gained or None, points=now.points, repeats=repeats, shaken=shaken)
        if audience is Audience.TABLE:
            scene.tell(after, note)
        else:
            scene.whisper(after, note)
    if before.mood.biased_until != after.mood.biased_until:
        scene.confide(after, say("clock.unbiased"))
    if before.mood.refusals.count > after.mood.refusals.count:
        scene.confide(after, say("clock.forgotten"))


def _live_through(scene: Scene, character: Character, minutes: int, audience: Audience, *, takes_turns: bool) -> None:
    if takes_turns:
        character = turns.pass_conditions(scene, character, minutes)
    if character.fluxon is None:
        return
    if takes_turns:
        after = channelling.outlast(scene, character, minutes, on_clock=True)
    else:
        after = character.after(minutes, scene.now + minutes, scene.house)
    _sum_up(scene, character, scene.things.put(after), audience)


def survey(scene: Scene) -> None:
    """Ask Discord about the characters' places. That starts an action over, so it comes before any dice."""
    scene.compare_with(scene.things.sites_of_live(Character))


def advance(
    scene: Scene, minutes: int, audience: Audience = Audience.TABLE, only: Container[str] | None = None
) -> list[Told]:
    """Move the clock, and return what was told.

    Its turns pass for everyone who is in no encounter, or `only` for those. `audience` says who hears of it.
    """
    start = len(scene.told)
    later = Clock(minutes=scene.now + minutes)
    note = say("clock.passed", minutes=minutes, now=later.minutes)
    if audience is Audience.TABLE:
        scene.tell(None, note)
    else:
        scene.confide(None, note)
    for character in scene.things.each_live(Character):
        takes_turns = not character.encounter and (only is None or character.key in only)
        with budgeting.on_characters_of(scene, character.owner), turns.kept_from_table(scene, character):
            _live_through(scene, character, minutes, audience, takes_turns=takes_turns)
    scene.things.put(later)
    adjustments.lapse(scene, audience)
    return scene.told[start:]


def pass_time(scene: Scene, minutes: int) -> None:
    """Let a GM move the clock."""
    scene.require_gm()
    if not minutes:
        raise Refusal("It is {moment}. To move the clock, give minutes, hours or days.", moment=moment(scene.now))
    survey(scene)
    advance(scene, minutes)
