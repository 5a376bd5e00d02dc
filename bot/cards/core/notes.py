"""Notes as markdown, and the cards of an action that has only a story to tell."""

from collections.abc import Sequence

from bot.cards.core.card import Answer, Button, Card, Colour, Field
from bot.cards.core.markdown import TEXT, bar, bold, clip, plain, prose, size, stack, within_bytes
from bot.play.core.scene import Scene
from rules.characters.character import Character
from rules.dice import Check, Part, StatCheck, Throw
from rules.language import figure, tr, tr_n
from rules.notes import Note
from rules.wording import colon, shown_name, term

_MARKS = {(True, True): "🌟", (True, False): "✅", (False, False): "❌", (False, True): "💥"}
_COLOURS = {(True, True): Colour.GOLD, (True, False): Colour.GOOD}
_BESIDE_DICE = 20
"""The longest heading that shares a phone's line with its dice."""


def figures(parts: Sequence[Part], skill_first: bool) -> str:
    """A no-break space keeps each figure on its name's line."""
    shown = (
        f"{plain(str(name))}\u00a0{figure(value)}"
        if skill_first and not index
        else f"{plain(str(name))}\u00a0{figure(value, '+,')}"
        for index, (name, value) in enumerate(parts)
    )
    return " · ".join(shown)


def mark(roll: Check | StatCheck) -> str:
    return "🎲" if roll.success is None else _MARKS[roll.success, roll.critical]


def verdict(roll: Check | StatCheck) -> str:
    """A margin would mislead where the dice decide whatever the skill."""
    words = term("common.verdicts", roll.verdict)
    if isinstance(roll, StatCheck):
        return words
    return (
        tr("{verdict} by {margin:,}", verdict=words, margin=abs(roll.margin))
        if roll.success == (roll.total <= roll.skill)
        else tr("{verdict}, as {total} always is", verdict=words, total=roll.total)
    )


def _roll_lines(roll: Check | StatCheck | Throw, heading: str) -> str:
    """Short lines, so that none wraps on a phone."""
    kept = tr(", keeping {natural}", natural=roll.natural) if isinstance(roll, StatCheck) and len(roll.dice) > 1 else ""
    dice = f"🎲 {' '.join(map(str, roll.dice))}{kept} → **{figure(roll.total)}**"
    parts = figures(roll.parts, isinstance(roll, Check))
    if isinstance(roll, Throw) or roll.success is None:
        gap = "\n" if len(heading) > _BESIDE_DICE else " "
        return stack(stack(heading and bold(heading), dice, gap=gap), parts and f"*{parts}*")
    against = roll.skill if isinstance(roll, Check) else roll.difficulty
    return stack(
        f"{mark(roll)} {bold(stack(heading, verdict(roll), gap=colon() + ' '))}",
        dice if against is None else tr("{dice} vs **{against:,}**", dice=dice, against=against),
        parts and f"*{parts}*",
    )


def lines(note: Note, subject: str = "", labelled: bool = True) -> str:
    """`subject` is whoever the card's title names already."""
    heading = " · ".join(
        filter(None, (shown_name(note.name) if note.name != subject else "", note.label if labelled else ""))
    )
    words, detail = (prose if note.is_story else plain)(note.text), plain(note.detail)
    if note.roll:
        return stack(_roll_lines(note.roll, heading), stack(words, detail, gap=" "))
    if note.result is not None:
        words = f"🎲 **{figure(note.result)}**"
    progress = (
        f"{bar(*note.progress)} **{figure(note.progress[0])}/{figure(note.progress[1])}**" if note.progress else ""
    )
    heading = heading and bold(f"{heading}{colon() if words or detail else '.'}")
    return stack(stack(heading, words, gap=" "), progress, detail) if words else stack(heading, detail, gap=" ")


def story(notes: Sequence[Note], room: int = TEXT, subject: str = "", most: int = 1000, titled: bool = False) -> str:
    """The newest notes that fit. With `titled`, the first one's label is on the card already."""
    return within_bytes(lambda left: _newest(notes, left, subject, most, titled), room)


def _newest(notes: Sequence[Note], room: int, subject: str, most: int, titled: bool) -> str:
    kept: list[str] = []
    room, following = room - 32, None
    for note in reversed(notes[-most:]):
        block = lines(note, subject, not titled or len(kept) < len(notes) - 1)
        if kept and size(block) > room:
            break
        # A roll takes several lines, so it is set apart from its neighbours.
        apart = bool(kept) and bool(note.roll or following)
        kept.insert(0, clip(block, room) + "\n" * apart)
        room, following = room - size(block) - 2, note.roll
    return stack(
        tr_n("*{count:,} earlier not shown*", "*{count:,} earlier not shown*", len(notes) - len(kept))
        if len(kept) < len(notes)
        else "",
        *kept,
    )


def card_of(notes: Sequence[Note], colour: int = Colour.FLUX, **more: object) -> Card:
    names = {note.name for note in notes}
    subject = notes[0].name if len(names) == 1 else ""
    title = " · ".join(filter(None, (shown_name(subject), "" if notes[0].name != subject else notes[0].label)))
    if isinstance(roll := notes[0].roll, Check | StatCheck) and roll.success is not None:
        colour = _COLOURS.get((roll.success, roll.critical), Colour.BAD)
    return Card(title=plain(title), text=story(notes, TEXT, subject, titled=bool(title)), colour=colour, **more)


def told(
    scene: Scene,
    actor: Character | None = None,
    buttons: Sequence[Button] = (),
    fields: Sequence[Field] = (),
    colour: int = Colour.FLUX,
) -> Answer:
    """`buttons` and `fields` are about the actor, so for an NPC they go on the GM's private card."""
    public, private, secret = scene.public, scene.private, actor is not None and actor.npc
    footer = tr("Played by {caller}", caller=scene.caller.name) if scene.standing_in else ""
    own = {"buttons": tuple(buttons), "fields": tuple(fields)}
    if actor and not secret:
        # What the dice hold in store goes to a GM by DM, even when they play a character of their own.
        private = [one.note for one in scene.told if one.owner]
    return Answer(
        public=card_of(public, colour, footer=footer, **({} if secret else own)) if public else None,
        private=[card_of(private, colour, **(own if secret or not public else {}))] if private else [],
    )


def notice(text: str, title: str = "", **more: object) -> Card:
    return Card(title=plain(title), text=plain(text), colour=Colour.QUIET, **more)


def sent_by_dm() -> Card:
    return Card(text=tr("That took a long while, so the answer is in your DMs."), colour=Colour.QUIET)


def under_way(doing: str, percent: int | None) -> Card:
    """With no percentage, it has not had its turn yet."""
    if percent is None:
        state = tr("Waiting for other long work to finish.")
    else:
        state = f"{bar(percent, 100)} **{tr('{number}%', number=percent)}**" if percent else ""
    return Card(text=stack(f"⏳ {doing}…", state), footer=tr("The result will appear here."), colour=Colour.QUIET)


def overdue(answer: Card, command: str, channel: int | None) -> Card:
    """An answer that comes by DM must say what it answers."""
    asked = stack(
        tr("Your `/{command}`", command=command) if command else tr("Your request"),
        tr("in {channel}", channel=f"<#{channel}>") if channel else "",
        gap=" ",
    )
    return answer.but(content=stack(tr("{asked} took too long to answer there.", asked=asked), answer.content))
