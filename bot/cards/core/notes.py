"""This module draws notes as markdown, and the cards of an action that has only a story to tell."""

from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from bot.cards.core.card import Answer, Button, Card, Colour, Field
from bot.cards.core.markdown import TEXT, bar, bold, gauge, plain, prose, stack, that_fit, within_bytes
from bot.play.core.scene import Scene
from rules.base import Refusal
from rules.characters.character import Character
from rules.dice import Check, Part, StatCheck, Throw
from rules.language import figure, tr, tr_n
from rules.notes import Note
from rules.wording import colon, shown_name, term

_MARKS = {(True, True): "🌟", (True, False): "✅", (False, False): "❌", (False, True): "💥"}
_COLOURS = {(True, True): Colour.GOLD, (True, False): Colour.GOOD}
_BESIDE_DICE = 20
"""A heading of up to this length shares a phone's line with its dice."""
_ROOM_FOR_A_COUNT = 32


def figures(parts: Sequence[Part], *, skill_first: bool) -> str:
    """Write the named parts of a roll. Each has its sign, apart from the first if that is a skill."""
    shown = []
    for index, (name, value) in enumerate(parts):
        is_skill = skill_first and index == 0
        # A no-break space keeps each figure on its name's line.
        shown.append(f"{plain(str(name))}\u00a0{figure(value, ',' if is_skill else '+,')}")
    return " · ".join(shown)


def mark(roll: Check | StatCheck) -> str:
    """Return the emoji for a roll's outcome, or a die if it was made against nothing."""
    return "🎲" if roll.success is None else _MARKS[roll.success, roll.critical]


def verdict(roll: Check | StatCheck) -> str:
    """Write a roll's outcome.

    The margin is left out where the dice decide whatever the skill, since it would mislead.
    """
    words = term("common.verdicts", roll.verdict)
    if isinstance(roll, StatCheck):
        return words
    if roll.success != (roll.total <= roll.skill):
        return tr("{verdict}, as {total} always is", verdict=words, total=roll.total)
    return tr("{verdict} by {margin:,}", verdict=words, margin=abs(roll.margin))


class _RollWords(NamedTuple):
    """These are the pieces of a roll that each way of drawing one arranges."""

    faces: str
    total: str
    parts: str
    verdict: str = ""
    """This is blank for a roll that was made against nothing."""
    against: int | None = None


def _words_of(roll: Check | StatCheck | Throw) -> _RollWords:
    faces, total = " ".join(map(str, roll.dice)), figure(roll.total)
    parts = figures(roll.parts, skill_first=isinstance(roll, Check))
    if isinstance(roll, Throw) or roll.success is None:
        return _RollWords(faces, total, parts)
    return _RollWords(faces, total, parts, verdict(roll), roll.skill if isinstance(roll, Check) else roll.difficulty)


def _kept(roll: Check | StatCheck | Throw) -> str:
    """Say which die counts, for a roll with advantage or disadvantage."""
    if isinstance(roll, StatCheck) and len(roll.dice) > 1:
        return tr(", keeping {natural}", natural=roll.natural)
    return ""


def roll_in_a_line(roll: Check | StatCheck | Throw, *, with_verdict: bool = True, with_level: bool = False) -> str:
    """Write a roll for a line of working. `with_level` names a level even if nothing is added to it."""
    words = _words_of(roll)
    pieces = [f"{words.verdict},"] if words.verdict and with_verdict else []
    pieces.append(f"🎲\u00a0{words.faces}{_kept(roll)} → {words.total}")
    if words.against is not None:
        pieces.append(tr("vs {against:,}", against=words.against))
    # A bare level is the figure that it is rolled against, which has just been given.
    is_bare_level = isinstance(roll, Check) and len(roll.parts) == 1
    if words.parts and (with_level or not is_bare_level):
        pieces.append(f"({words.parts})")
    return " ".join(pieces)


def _roll_lines(roll: Check | StatCheck | Throw, heading: str) -> str:
    """Write a roll under its heading, in lines so short that none wraps on a phone."""
    words = _words_of(roll)
    dice = f"🎲 {words.faces}{_kept(roll)} → **{words.total}**"
    parts = f"*{words.parts}*" if words.parts else ""
    if isinstance(roll, Throw) or not words.verdict:
        gap = "\n" if len(heading) > _BESIDE_DICE else " "
        return stack(stack(bold(heading) if heading else "", dice, gap=gap), parts)
    if words.against is not None:
        dice = tr("{dice} vs **{against:,}**", dice=dice, against=words.against)
    return stack(f"{mark(roll)} {bold(stack(heading, words.verdict, gap=colon() + ' '))}", dice, parts)


def lines(note: Note, subject: str = "", *, labelled: bool = True) -> str:
    """Draw one note. Its heading leaves out `subject`, whom the card's title names already."""
    name = "" if note.name == subject else shown_name(note.name)
    heading = stack(name, note.label if labelled else "", gap=" · ")
    words = prose(note.text) if note.is_story else plain(note.text)
    detail = plain(note.detail)
    if note.roll:
        return stack(_roll_lines(note.roll, heading), stack(words, detail, gap=" "))
    if note.result is not None:
        words = f"🎲 **{figure(note.result)}**"
    if heading:
        heading = bold(heading + (colon() if words or detail else "."))
    if not words:
        return stack(heading, detail, gap=" ")
    progress = gauge(*note.progress, strong=True) if note.progress else ""
    return stack(stack(heading, words, gap=" "), progress, detail)


def story(notes: Sequence[Note], room: int = TEXT, subject: str = "", most: int = 1000, *, titled: bool = False) -> str:
    """Draw the newest notes that fit, and no more than `most`. With `titled`, the card has the first one's label."""

    def newest_first() -> Iterator[str]:
        for index in reversed(range(len(notes))[-most:]):
            yield lines(notes[index], subject, labelled=index > 0 or not titled)

    def draw(room: int) -> str:
        kept = that_fit(newest_first(), room - _ROOM_FOR_A_COUNT, gap_size=2)[::-1]
        left_out = len(notes) - len(kept)
        for index, (note, following) in enumerate(pairwise(notes[left_out:])):
            # A roll takes several lines, so it is set apart from its neighbours.
            if note.roll or following.roll:
                kept[index] += "\n"
        count = tr_n("*{count:,} earlier not shown*", "*{count:,} earlier not shown*", left_out) if left_out else ""
        return stack(count, *kept)

    return within_bytes(draw, room)


def colour_of(notes: Sequence[Note], otherwise: int) -> int:
    """Return the colour of the outcome if the notes begin with a roll that has one, or else `otherwise`."""
    roll = notes[0].roll
    if isinstance(roll, Check | StatCheck) and roll.success is not None:
        return _COLOURS.get((roll.success, roll.critical), Colour.BAD)
    return otherwise


def card_of(notes: Sequence[Note], colour: int = Colour.FLUX, **more: object) -> Card:
    """Draw notes on a card. If they are all about one character, its title names them and the first note."""
    first = notes[0]
    subject = first.name if all(note.name == first.name for note in notes) else ""
    title = stack(shown_name(subject), first.label if first.name == subject else "", gap=" · ")
    text = story(notes, TEXT, subject, titled=bool(title))
    return Card(title=plain(title), text=text, colour=colour_of(notes, colour), **more)


def played_by(scene: Scene) -> str:
    """Return the footer that names a GM who acts for a player, or a blank."""
    return tr("Played by {caller}", caller=scene.caller.name) if scene.standing_in else ""


def told(
    scene: Scene,
    actor: Character | None = None,
    buttons: Sequence[Button] = (),
    fields: Sequence[Field] = (),
    colour: int = Colour.FLUX,
    draw: Callable[..., Card] = card_of,
) -> Answer:
    """Answer with what the action told: one card for the table, and one for the caller, each made by `draw`.

    `buttons` and `fields` are about the actor, so for an NPC they go on the GM's private card.
    """
    public, private = scene.public, scene.private
    if actor and not actor.npc:
        # What the dice hold in store goes to a GM by DM, even when they play a character of their own.
        private = [one.note for one in scene.told if one.owner]
    about_actor = {"buttons": tuple(buttons), "fields": tuple(fields)}
    if public and not (actor and actor.npc):
        on_public, on_private = about_actor, {}
    else:
        on_public, on_private = {}, about_actor
    return Answer(
        public=draw(public, colour, footer=played_by(scene), **on_public) if public else None,
        private=[draw(private, colour, **on_private)] if private else [],
    )


def notice(text: str, title: str = "", **more: object) -> Card:
    """Draw a quiet card of plain text."""
    return Card(title=plain(title), text=plain(text), colour=Colour.QUIET, **more)


def warning(refusal: Refusal) -> str:
    """Write a refusal as markdown: its cause, which may quote anyone, and then its advice."""
    return stack("⚠️", plain(refusal.cause), refusal.advice, gap=" ")


def sent_by_dm() -> Card:
    """Draw the notice that a slow answer went by DM."""
    return Card(text=tr("That took a long while, so the answer is in your DMs."), colour=Colour.QUIET)


def under_way(doing: str, percent: int | None) -> Card:
    """Draw the progress of long work. With no percentage, it has not had its turn yet."""
    if percent is None:
        state = tr("Waiting for other long work to finish.")
    else:
        state = f"{bar(percent, 100)} **{tr('{number}%', number=percent)}**" if percent else ""
    return Card(text=stack(f"⏳ {doing}…", state), footer=tr("The result will appear here."), colour=Colour.QUIET)


def overdue(answer: Card, command: str, channel: int | None) -> Card:
    """Add to an answer that comes by DM what it is the answer to."""
    asked = stack(
        tr("Your `/{command}`", command=command) if command else tr("Your request"),
        tr("in {channel}", channel=f"<#{channel}>") if channel else "",
        gap=" ",
    )
    return answer.but(content=stack(tr("{asked} took too long to answer there.", asked=asked), answer.content))
