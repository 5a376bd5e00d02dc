"""The story without the dice: on a card, or in a Markdown file when it is long."""

import re
from collections.abc import Callable, Iterator, Sequence
from datetime import UTC, datetime
from itertools import groupby

from bot.cards.core.card import Answer, Button, Card, Colour, Field, Press, aside
from bot.cards.core.markdown import BODY_BYTES, TEXT, bold, fitted, plain, prose, size, stack, utf8
from bot.files.formats.upload import packed
from bot.play.core.scene import Scene
from bot.play.history import recap
from bot.play.history.recap import Awaited, Beat, Since, Thread
from rules.attempts.steps import Kind, Step
from rules.text import counted, shortened

SPANS: dict[Since, tuple[str, str]] = {
    "me": ("Since my last action", "since your last action"),
    "day": ("Last day", "in the last day"),
    "week": ("Last week", "in the last week"),
    "all": ("Everything", "so far"),
}
"""Buttons hold their places in this."""
_MARKDOWN = re.compile(r"[\\*_~`|\[\]<>#&!$]|^[-+=]|(?<=\d)[.)](?= )|:(?=//)", re.MULTILINE)
_SECRET = "🔒 "
_NAMED = 6
_KINDS = {
    Kind.CONTROLLED: "manifestation",
    Kind.WARD: "ward",
    Kind.CONTEST: "contest",
    Kind.RANDOM: "random manifestation",
}
_TASKS = {
    Step.GATHERING: "begin",
    Step.FALTERED: "choose what comes next",
    Step.RULING: "set the penalties",
    Step.LISTENING: "ask the Matrix",
    Step.ACCEPTED: "imprint",
    Step.IMPRINTING: "finish the imprint",
    Step.ROLLED: "narrate",
    Step.UNLEASHED: "describe it",
    Step.DESCRIBED: "take control or let it run",
    "turn": "take a turn in the fight",
    "defence": "defend against an attack",
}


def _intent(thread: Thread) -> str:
    return f"“{shortened(thread.intent, 40)}”"


def _title(thread: Thread, with_intent: bool = True) -> str:
    *others, last = thread.members[:_NAMED] or ("",)
    if more := len(thread.members[_NAMED:]):
        others, last = [*others, last], f"{more} more"
    who = stack(", ".join(others), last, gap=" and ")
    if not with_intent:
        return who
    return f"{who} · {_intent(thread)}" if thread.intent else f"{who}'s {_KINDS[thread.kind]}"


def _heading(beat: Beat) -> str:
    note = beat.note
    if beat.thread is None:
        return stack(note.name, note.label, gap=" · ")
    # These lines say for themselves what is asked.
    if note.say in ("attempts.opened", "attempts.asked", "attempts.shared", "wards.raised"):
        return stack(_title(beat.thread, with_intent=False), note.label, gap=" · ")
    return stack(_title(beat.thread), note.label, gap=" · ")


def _waiting(one: Awaited, escape: Callable[[str], str]) -> str:
    who = f"**{escape(one.name)}**" if one.name else "The GM"
    about = _title(one.thread) if one.thread else ""
    if one.thread and one.thread.members == (one.name,):
        about = one.thread.intent and _intent(one.thread)
    return f"{who} to {_TASKS[one.task]}" + (f" ({escape(about)})." if about else ".")


def _on_card(beats: Sequence[Beat]) -> Iterator[str]:
    # Discord shows each reader their own time zone, so a date is given once an hour rather than once a day.
    for _, together in groupby(beats, lambda beat: beat.at // 3600):
        first, *rest = together
        told = (
            _SECRET * beat.secret + stack(heading and bold(f"{heading}:"), prose(beat.note.text), gap=" ")
            for beat in (first, *rest)
            for heading in [_heading(beat)]
        )
        yield stack(f"<t:{first.at}:f>", *told)


def _escaped(text: str) -> str:
    return _MARKDOWN.sub(r"\\\g<0>", text).replace("\n", "  \n")


def _in_file(campaign: str, beats: Sequence[Beat], awaited: Sequence[Awaited]) -> Iterator[str]:
    yield f"# {_escaped(campaign)}\n\nTimes are UTC."
    for day, together in groupby(beats, lambda beat: datetime.fromtimestamp(beat.at, UTC).date()):
        yield f"## {day:%A} {day.day} {day:%B %Y}"
        for beat in together:
            heading = _heading(beat)
            opening = f"{datetime.fromtimestamp(beat.at, UTC):%H:%M} {_SECRET * beat.secret}"
            yield opening + stack(heading and f"**{_escaped(heading)}:**", _escaped(beat.note.text), gap=" ")
    if awaited:
        yield "## Waiting for"
        yield from (_waiting(one, _escaped) for one in awaited)


def recap_answer(scene: Scene, since: Since, short: bool = False) -> Answer:
    beats, span = recap.beats(scene, since, short), SPANS[since][1]
    awaited = recap.awaited(scene)
    waiting = fitted([_waiting(one, plain) for one in awaited], 600) or "Nobody."
    room = BODY_BYTES - utf8(waiting)
    card = Card(
        title=f"{plain(scene.campaign.name)} · Recap",
        footer=f"What happened {span}. /history has the dice.",
        fields=(Field("⏳ Waiting for", waiting),),
        colour=Colour.QUIET,
        buttons=tuple(
            Button(label, Press("recap", step=place))
            for place, (other, (label, _)) in enumerate(SPANS.items())
            if other != since
        ),
    )
    if not beats:
        return aside(card.but(text=f"Nothing has happened {span}. Look further back below.", footer=""))
    if len(beats) <= recap.SHORT and size(text := stack(*_on_card(beats), gap="\n\n")) <= TEXT and utf8(text) <= room:
        return aside(card.but(text=text))
    file = packed("recap.md", ("\n\n".join(_in_file(scene.campaign.name, beats, awaited)) + "\n").encode())
    latest = stack(*_on_card(beats[-3:]), gap="\n\n")
    ending = f"It ends:\n\n{latest}" if size(latest) < TEXT - 200 and utf8(latest) < room - 200 else ""
    which = "all" if len(beats) < recap.MOST else "the last"
    return aside(card.but(text=stack(f"The file tells {which} {counted(len(beats), 'event')}.", ending, gap=" ")), file)
