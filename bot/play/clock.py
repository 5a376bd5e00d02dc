"""Moving the game clock."""

from bot.play import channelling
from bot.play.scene import Scene, Told
from bot.store.records import Clock
from rules.base import Refusal
from rules.character import Character
from rules.clock import moment, span
from rules.text import counted


def _sum_up(scene: Scene, before: Character, after: Character, unseen: bool) -> None:
    was, now = before.as_fluxon(), after.as_fluxon()
    news = []
    if gained := now.points - was.points:
        news.append(f"Recovers {counted(gained, 'Flux Point')}, to {now.points:,}.")
    if was.failed_finds.count + was.failed_grips.count > now.failed_finds.count + now.failed_grips.count:
        news.append("Repeat penalties end.")
    if was.shaken_until != now.shaken_until:
        news.append("The penalty to Will ends.")
    if news:
        (scene.whisper if unseen else scene.tell)(after, "", " ".join(news))
    if before.mood.biased_until != after.mood.biased_until:
        scene.confide(after, "", "The Matrix's bias ends.")
    if before.mood.refusals.count > after.mood.refusals.count:
        scene.confide(after, "", "Earlier refusals are forgotten.")


def advance(scene: Scene, minutes: int, unseen: bool = False) -> list[Told]:
    """Returns what was told. With `unseen`, the table hears only of rolls that it forces on players."""
    start = len(scene.told)
    later = Clock(minutes=scene.now + minutes)
    (scene.confide if unseen else scene.tell)(
        None, "Time passes", f"{span(minutes)}. It is now {moment(later.minutes)}."
    )
    for character in scene.things.live(Character):
        if drawn := character.as_fluxon().channelling:
            character = channelling.stop(scene, character, drawn, "The channelling ends.", drawn.unseen)
        after = scene.things.put(character.after(minutes, later.minutes, scene.house))
        _sum_up(scene, character, after, unseen)
    scene.things.put(later)
    return scene.told[start:]


def pass_time(scene: Scene, minutes: int) -> None:
    scene.require_gm()
    if not minutes:
        raise Refusal(f"It is {moment(scene.now)}. To move the clock, give minutes, hours or days.")
    advance(scene, minutes)
