"""This module draws the story without the dice, on a card or, when it is long, in a Markdown file."""

import re
from collections.abc import Callable, Iterator, Sequence
from datetime import UTC, date, datetime
from itertools import groupby

from bot.cards.core.card import Answer, Button, Card, Colour, Field, Press, aside
from bot.cards.core.markdown import BODY_BYTES, TEXT, bold, fitted, plain, prose, size, stack, utf8
from bot.cards.history.history import left_out
from bot.files.formats.upload import packed
from bot.play.core.scene import Scene
from bot.play.history import recap
from bot.play.history.recap import Awaited, Beat, Since, Thread
from rules.attempts.steps import Kind, Step
from rules.language import ENGLISH, later, spoken, tr, tr_n
from rules.text import shortened

SPANS: dict[Since, tuple[str, str, str]] = {
    "me": (
        later("Since my last action"),
        later("What happened since your last action. /history has the dice."),
        later("Nothing has happened since your last action. Look further back below."),
    ),
    "day": (
        later("Last day"),
        later("What happened in the last day. /history has the dice."),
        later("Nothing has happened in the last day. Look further back below."),
    ),
    "week": (
        later("Last week"),
        later("What happened in the last week. /history has the dice."),
        later("Nothing has happened in the last week. Look further back below."),
    ),
    "all": (
        later("Everything"),
        later("What happened so far. /history has the dice."),
        later("Nothing has happened so far. Look further back below."),
    ),
}
"""This gives each span's button label, its footer, and its text when nothing has happened.

A button holds its span's position here, so the order must not change.
"""
_MARKDOWN = re.compile(r"[\\*_~`|\[\]<>#&!$]|^[-+=]|(?<=\d)[.)](?= )|:(?=//)", re.MULTILINE)
_SECRET = "🔒 "
_NAMED = 6
_KINDS = {
    Kind.CONTROLLED: later("{who}'s manifestation"),
    Kind.WARD: later("{who}'s ward"),
    Kind.CONTEST: later("{who}'s contest"),
    Kind.RANDOM: later("{who}'s random manifestation"),
}
_TASKS = {
    Step.GATHERING: later("{who} to begin"),
    Step.FALTERED: later("{who} to choose what comes next"),
    Step.RULING: later("{who} to set the penalties"),
    Step.LISTENING: later("{who} to ask the Matrix"),
    Step.ACCEPTED: later("{who} to imprint"),
    Step.IMPRINTING: later("{who} to finish the imprint"),
    Step.ROLLED: later("{who} to narrate"),
    Step.UNLEASHED: later("{who} to describe it"),
    Step.DESCRIBED: later("{who} to take control or let it run"),
    "turn": later("{who} to take a turn in the fight"),
    "defence": later("{who} to defend against an attack"),
    "roll": later("{who} to roll"),
}


def _intent(thread: Thread) -> str:
    return tr("“{intent}”", intent=shortened(thread.intent, 40))


def _title(thread: Thread, with_intent: bool = True) -> str:
    """Name an attempt by its members and, if `with_intent` is set, by its intent or else its kind."""
    *others, last = thread.members[:_NAMED] or ("",)
    if more := len(thread.members[_NAMED:]):
        others, last = [*others, last], tr("{more} more", more=more)
    who = stack(", ".join(others), last, gap=tr(" and "))
    if not with_intent:
        return who
    return f"{who} · {_intent(thread)}" if thread.intent else tr(_KINDS[thread.kind], who=who)


def _heading(beat: Beat) -> str:
    note = beat.note
    if beat.thread is None:
        return stack(note.name, note.label, gap=" · ")
    # These lines say for themselves what is asked.
    if note.say in ("attempts.opened", "attempts.asked", "attempts.shared", "wards.raised"):
        return stack(_title(beat.thread, with_intent=False), note.label, gap=" · ")
    return stack(_title(beat.thread), note.label, gap=" · ")


def _waiting(one: Awaited, escape: Callable[[str], str]) -> str:
    """Return a sentence that says who is awaited and for what."""
    who = f"**{escape(one.name)}**" if one.name else tr("The GM")
    about = _title(one.thread) if one.thread else one.roll
    if one.thread and one.thread.members == (one.name,):
        about = one.thread.intent and _intent(one.thread)
    return tr(_TASKS[one.task], who=who) + (f" ({escape(about)})." if about else ".")


def _on_card(beats: Sequence[Beat]) -> Iterator[str]:
    # Discord shows each reader their own time zone, so a date is given once an hour rather than once a day.
    """Yield the story in Discord's markdown, in one block for each hour."""
    for _, together in groupby(beats, lambda beat: beat.at // 3600):
        first, *rest = together
        lines = [f"<t:{first.at}:f>"]
        for beat in (first, *rest):
            heading = _heading(beat)
            label = bold(tr("{heading}:", heading=heading)) if heading else ""
            lock = _SECRET if beat.secret else ""
            lines.append(lock + stack(label, prose(beat.note.text), gap=" "))
        yield stack(*lines)


def _escaped(text: str) -> str:
    return _MARKDOWN.sub(r"\\\g<0>", text).replace("\n", "  \n")


def _dated(day: date) -> str:
    if spoken() == ENGLISH:
        return f"{day:%A} {day.day} {day:%B %Y}"
    # Imported here, so that a bot that speaks only English never loads Babel.
    from babel.dates import format_date

    return format_date(day, "full", spoken().replace("-", "_"))


def _in_file(campaign: str, beats: Sequence[Beat], awaited: Sequence[Awaited]) -> Iterator[str]:
    """Yield the paragraphs of the recap's Markdown file."""
    yield f"# {_escaped(campaign)}"
    yield tr("Times are UTC.")
    for day, together in groupby(beats, lambda beat: datetime.fromtimestamp(beat.at, UTC).date()):
        yield f"## {_dated(day)}"
        for beat in together:
            heading = _heading(beat)
            label = f"**{tr('{heading}:', heading=_escaped(heading))}**" if heading else ""
            lock = _SECRET if beat.secret else ""
            opening = f"{datetime.fromtimestamp(beat.at, UTC):%H:%M} {lock}"
            yield opening + stack(label, _escaped(beat.note.text), gap=" ")
    if awaited:
        yield tr("## Waiting for")
        yield from (_waiting(one, _escaped) for one in awaited)


def recap_answer(scene: Scene, since: Since, short: bool = False) -> Answer:
    """Answer with the recap, on a card if it fits and otherwise as a file.

    With `short`, raise `Long` instead of reading more than may be read outside a worker.
    """
    beats = recap.beats(scene, since, short)
    _, footer, nothing = SPANS[since]
    awaited = recap.awaited(scene)
    waiting = fitted([_waiting(one, plain) for one in awaited], 600) or tr("Nobody.")
    room = BODY_BYTES - utf8(waiting)
    card = Card(
        title=tr("{campaign} · Recap", campaign=plain(scene.campaign.name)),
        footer=tr(footer),
        fields=(Field(tr("⏳ Waiting for"), waiting),),
        content=left_out(scene),
        colour=Colour.QUIET,
        buttons=tuple(
            Button(tr(label), Press("recap", step=place))
            for place, (other, (label, *_)) in enumerate(SPANS.items())
            if other != since
        ),
    )
    if not beats:
        return aside(card.but(text=tr(nothing), footer=""))
    if len(beats) <= recap.SHORT:
        text = stack(*_on_card(beats), gap="\n\n")
        if size(text) <= TEXT and utf8(text) <= room:
            return aside(card.but(text=text))
    file = packed("recap.md", ("\n\n".join(_in_file(scene.campaign.name, beats, awaited)) + "\n").encode())
    latest = stack(*_on_card(beats[-3:]), gap="\n\n")
    if size(latest) < TEXT - 200 and utf8(latest) < room - 200:
        ending = tr("It ends:\n\n{latest}", latest=latest)
    else:
        ending = ""
    if len(beats) < recap.MOST:
        tells = tr_n("The file tells all {count:,} event.", "The file tells all {count:,} events.", len(beats))
    else:
        tells = tr("The file tells the last {count:,} events.", count=len(beats))
    return aside(
        card.but(text=stack(tells, ending, gap=" ")),
        file,
    )
