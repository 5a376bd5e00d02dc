"""Moving the game clock."""

from bot.play import channelling, gm
from bot.play.combat import by_hand
from bot.play.scene import Scene, Told
from bot.store.records import Clock
from rules.base import Refusal
from rules.character import Character
from rules.clock import moment
from rules.fluxon.channelling import outlast
from rules.notes import say
from rules.wording import phrase


def _sum_up(scene: Scene, before: Character, after: Character, unseen: bool) -> None:
    was, now = before.as_fluxon(), after.as_fluxon()
    gained, shaken = now.points - was.points, was.shaken_until is not None and now.shaken_until is None
    repeats = was.failed_finds.count + was.failed_grips.count > now.failed_finds.count + now.failed_grips.count
    if gained or repeats or shaken:
        note = say("clock.mended", gained=gained or None, points=now.points, repeats=repeats, shaken=shaken)
        (scene.whisper if unseen else scene.tell)(after, note)
    if before.mood.biased_until != after.mood.biased_until:
        scene.confide(after, say("clock.unbiased"))
    if before.mood.refusals.count > after.mood.refusals.count:
        scene.confide(after, say("clock.forgotten"))


def _live_through(scene: Scene, character: Character, minutes: int, unseen: bool) -> Character:
    """Channelling goes on through its renewals. If it ends on the way, the rest of the time passes after that."""
    fluxon, lasted = character.as_fluxon(), 0
    if drawn := fluxon.channelling:
        left, lasted = outlast(fluxon, drawn, minutes, scene.house, scene.die)
        character = character.but(fluxon=fluxon.but(channelling=left)).after(lasted, scene.now + lasted, scene.house)
        if left is None:
            why = phrase("channelling.ran_out", minutes=lasted or None)
            character = channelling.stop(scene, character, drawn, why, drawn.unseen, lasted)
        else:
            held = say("channelling.outlasted", power=left.power, turns=left.left)
            (scene.whisper if unseen else scene.tell)(character, held)
    return character.after(minutes - lasted, scene.now + minutes, scene.house)


def advance(scene: Scene, minutes: int, unseen: bool = False) -> list[Told]:
    """Returns what was told. With `unseen`, the table hears only of rolls that it forces on players."""
    start = len(scene.told)
    later = Clock(minutes=scene.now + minutes)
    (scene.confide if unseen else scene.tell)(None, say("clock.passed", minutes=minutes, now=later.minutes))
    for character in scene.things.live(Character):
        character = by_hand.outlast(scene, character, unseen)
        if character.fluxon:
            _sum_up(scene, character, scene.things.put(_live_through(scene, character, minutes, unseen)), unseen)
    scene.things.put(later)
    gm.lapse(scene, unseen)
    return scene.told[start:]


def pass_time(scene: Scene, minutes: int) -> None:
    scene.require_gm()
    if not minutes:
        raise Refusal(f"It is {moment(scene.now)}. To move the clock, give minutes, hours or days.")
    advance(scene, minutes)
