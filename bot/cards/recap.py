"""The story without the dice: on a card, or in a Markdown file when it is long."""

import re
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from itertools import groupby

from bot.cards.card import Answer, Button, Card, Colour, Press, aside
from bot.cards.words import TEXT, bold, plain, prose, size, stack
from bot.files.upload import packed
from bot.play.history import recap
from bot.play.history.recap import Beat, Since
from bot.play.scene import Scene
from rules.notes import Note
from rules.text import counted

SPANS: dict[Since, tuple[str, str]] = {
    "me": ("Since my last action", "since your last action"),
    "day": ("Last day", "in the last day"),
    "week": ("Last week", "in the last week"),
    "all": ("Everything", "so far"),
}
"""Buttons hold their places in this."""
_MARKDOWN = re.compile(r"[\\*_~`|\[\]<>#&!$]|^[-+=]|(?<=\d)[.)](?= )|:(?=//)", re.MULTILINE)
_SECRET = "🔒 "


def _heading(note: Note) -> str:
    return " · ".join(filter(None, (note.name, note.label)))


def _on_card(beats: Sequence[Beat]) -> Iterator[str]:
    # Discord shows each reader their own time zone, so a date is given once an hour rather than once a day.
    for _, together in groupby(beats, lambda beat: beat.at // 3600):
        first, *rest = together
        told = (
            _SECRET * beat.secret + stack(heading and bold(f"{heading}:"), prose(beat.note.text), gap=" ")
            for beat in (first, *rest)
            for heading in [_heading(beat.note)]
        )
        yield stack(f"<t:{first.at}:f>", *told)


def _escaped(text: str) -> str:
    return _MARKDOWN.sub(r"\\\g<0>", text).replace("\n", "  \n")


def _in_file(campaign: str, beats: Sequence[Beat]) -> Iterator[str]:
    yield f"# {_escaped(campaign)}\n\nTimes are UTC."
    for day, together in groupby(beats, lambda beat: datetime.fromtimestamp(beat.at, UTC).date()):
        yield f"## {day:%A} {day.day} {day:%B %Y}"
        for beat in together:
            heading = _heading(beat.note)
            opening = f"{datetime.fromtimestamp(beat.at, UTC):%H:%M} {_SECRET * beat.secret}"
            yield opening + stack(heading and f"**{_escaped(heading)}:**", _escaped(beat.note.text), gap=" ")


def recap_answer(scene: Scene, since: Since, short: bool = False) -> Answer:
    beats, span = recap.beats(scene, since, short), SPANS[since][1]
    card = Card(
        title=f"{plain(scene.campaign.name)} · Recap",
        footer=f"What happened {span}. /history has the dice.",
        colour=Colour.QUIET,
        buttons=tuple(
            Button(label, Press("recap", step=place))
            for place, (other, (label, _)) in enumerate(SPANS.items())
            if other != since
        ),
    )
    if not beats:
        return aside(card.but(text=f"Nothing has happened {span}. Look further back below.", footer=""))
    if len(beats) <= recap.SHORT and size(text := stack(*_on_card(beats), gap="\n\n")) <= TEXT:
        return aside(card.but(text=text))
    file = packed("recap.md", ("\n\n".join(_in_file(scene.campaign.name, beats)) + "\n").encode())
    latest = stack(*_on_card(beats[-3:]), gap="\n\n")
    ending = f"It ends:\n\n{latest}" if size(latest) < TEXT - 200 else ""
    return aside(card.but(text=stack(f"The file tells all {counted(len(beats), 'event')}.", ending, gap=" ")), file)
