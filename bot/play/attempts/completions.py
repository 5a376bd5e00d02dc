"""Autocomplete for the options that name an attempt."""

from bot.play.attempts import contests, reveal
from bot.play.attempts.labels import narrowed
from bot.play.core.scene import Scene


def contestable(scene: Scene, typed: str, _: str | None) -> list[tuple[str, str]]:
    return narrowed(typed, contests.choices(scene))


def finished(scene: Scene, typed: str, _: str | None) -> list[tuple[str, str]]:
    return narrowed(typed, reveal.choices(scene))
