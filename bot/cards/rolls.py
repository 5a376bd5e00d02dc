"""This module draws the cards of /roll: one roll, several, a contest, or a choice between names."""

from collections.abc import Mapping, Sequence

from bot.cards.core.card import Answer, Button, Card, Colour, Menu, Option, Press
from bot.cards.core.markdown import TEXT, bold, clip, fitted, plain, stack
from bot.cards.core.notes import card_of, figures, lines, mark, roll_in_a_line, story, verdict
from bot.play.core.scene import Scene
from bot.play.rolls.making import Made
from rules.base import Refusal
from rules.dice import Check, StatCheck, Throw, total_of
from rules.language import figure, tr
from rules.notes import Note
from rules.rolls.defaults import Choice
from rules.rolls.parsing import MissingSkill
from rules.rolls.request import Skill, Stat
from rules.wording import colon

_VEILED_MARKS = {
    **dict.fromkeys(("critical_success", "natural_20"), "🌟"),
    **dict.fromkeys(("critical_failure", "natural_1"), "💥"),
    "success": "✅",
    "failure": "❌",
}
_ENDS = {"rolls.won": Colour.GOOD, "rolls.lost": Colour.BAD, "rolls.tied": Colour.QUIET}


def brief(note: Note) -> str:
    """Return a roll on one line, without what it was rolled against."""
    roll = note.roll
    if isinstance(roll, Throw):
        return f"🎲 {' '.join(map(str, roll.dice))} → **{figure(roll.total)}** · {plain(note.text)}"
    if not isinstance(roll, Check | StatCheck):
        if note.result is None:
            return plain(note.text)
        working = clip(plain(str(note.values.get("working", ""))), 150)
        return stack(f"🎲 **{figure(note.result)}**", working, gap=" · ")
    return stack(f"{mark(roll)} {' '.join(map(str, roll.dice))} → **{figure(roll.total)}**", verdict(roll), gap=" · ")


def among_others(name: str, note: Note, *, with_working: bool = True) -> str:
    """Return one character's roll for a list of several: the outcome and, below it, the dice and the working."""
    roll = note.roll
    if note.veil in _VEILED_MARKS:
        return f"{_VEILED_MARKS[note.veil]} {bold(name + colon())} {plain(note.text)}"
    if not isinstance(roll, Check | StatCheck):
        return f"{bold(name + colon())} {brief(note)}"
    outcome = figure(roll.total) if roll.success is None else verdict(roll)
    dice = "3d" if isinstance(roll, Check) else "1d20"
    working = f"*{dice} {roll_in_a_line(roll, with_verdict=False, with_level=True)}*" if with_working else ""
    return stack(f"{mark(roll)} {bold(name + colon())} {outcome}", working, plain(note.detail))


def _several(notes: Sequence[Note]) -> str:
    """Return a line for each of several rolls, followed by what they share, which is said once."""
    first, last = notes[0].roll, notes[-1]
    shared = ""
    if isinstance(first, Check | StatCheck):
        wins = [note.roll.success for note in notes if isinstance(note.roll, Check | StatCheck)]
        against = first.skill if isinstance(first, Check) else first.difficulty
        parts = figures(first.parts, skill_first=isinstance(first, Check))
        tally = ""
        if against is not None:
            tally = tr(
                "**{sum} of {number}** succeed vs **{against:,}**",
                sum=sum(map(bool, wins)),
                number=len(wins),
                against=against,
            )
        shared = stack(tally, f"*{parts}*" if parts else "", plain(last.detail))
    elif isinstance(first, Throw) and first.parts:
        shared = f"*{figures(first.parts, skill_first=False)}*"
    elif last.result is not None:
        shared = tr("In all: **{sum:,}**", sum=sum(note.result or 0 for note in notes))
    return stack(fitted([brief(note) for note in notes], TEXT - 600), shared, gap="\n\n")


def _contest(notes: Sequence[Note]) -> str:
    *rolls, end = notes
    return stack(*map(lines, rolls), stack(f"🏁 {bold(end.text)}", plain(end.detail), gap=" "), gap="\n\n")


def _split(notes: Sequence[Note]) -> tuple[list[Note], list[Note]]:
    """Split the notes into the rolls with any contest's outcome, and whatever else came with them."""
    rolls = [note for note in notes if note.say == "rolls.rolled" or note.say in _ENDS]
    return rolls, [note for note in notes if note not in rolls]


def rolls_text(notes: Sequence[Note]) -> str:
    """Return the rolls as text with its own heading, for a card whose title is about something else."""
    if notes[-1].say in _ENDS:
        return _contest(notes)
    if len(notes) == 1:
        return lines(notes[0])
    return stack(bold(stack(notes[0].name, notes[0].label, gap=" · ")), _several(notes))


def rolls_card(notes: Sequence[Note], **more: object) -> Card:
    """Return the card for one roll, several rolls or a contest. `more` gives other fields of the card."""
    rolls, others = _split(notes)
    if len(rolls) < 2:
        return card_of(notes, **more)  # type: ignore[arg-type]
    if rolls[-1].say in _ENDS:
        title, text, colour = rolls[-1].label, _contest(rolls), _ENDS[rolls[-1].say]
    else:
        title = f"{stack(rolls[0].name, rolls[0].label, gap=' · ')} × {len(rolls)}"
        text, colour = _several(rolls), Colour.FLUX
    return Card(title=plain(title), text=stack(text, story(others, 400), gap="\n\n"), colour=colour, **more)


def answer(scene: Scene, made: Made, steps: Sequence[Button] = ()) -> Answer:
    """Return the public and private cards for a roll. An NPC's buttons go on the GM's private card, if there is one."""
    buttons = tuple(steps)
    if made.again:
        buttons = (Button(tr("Roll again"), Press("again", step=scene.caller.interaction)), *steps)
    npc = made.character is not None and made.character.npc
    in_private = not scene.public or (npc and bool(made.private))
    footer = tr("Played by {caller}", caller=scene.caller.name) if scene.standing_in else ""
    hint = ""
    if made.unseen:
        hint = tr("Only GMs see this, since an NPC is active. For the open, set visibility to table.")
    public, private = None, []
    if scene.public:
        public = rolls_card(scene.public, footer=footer, buttons=() if in_private else buttons)
    if made.private:
        private.append(rolls_card(made.private, footer=hint, buttons=buttons if in_private else ()))
    return Answer(public=public, private=private)


def _option(choice: Choice, value: str) -> Option:
    request = choice.request
    if isinstance(request, Skill):
        return Option(choice.label, value, tr("3d, at or under {level:,}", level=total_of(request.parts)))
    return Option(choice.label, value, f"1d20{total_of(request.parts):+}" if isinstance(request, Stat) else "")


def choice_card(refusal: Refusal, choices: Mapping[str, Choice], press: Press) -> Card:
    """Return a card with a menu of what could be rolled for a name that is unclear, or that the sheet lacks.

    `choices` has each by the value of its option.
    """
    options = tuple(_option(choice, value) for value, choice in choices.items())
    if not isinstance(refusal, MissingSkill):
        menu = Menu(press, tr("Roll…"), options)
        return Card(title=tr("Which one?"), text=plain(str(refusal)), colour=Colour.QUIET, menu=menu)
    advice, hint = tr("Pick a default below, or add the skill with `/character skill`."), ""
    if any(isinstance(choice.request, Skill) for choice in choices.values()):
        hint = tr("An easy skill usually defaults at -4, an average one at -5 and a hard one at -6.")
    return Card(
        text=stack("⚠️", plain(refusal.missing), advice, gap=" "),
        footer=hint,
        colour=Colour.QUIET,
        menu=Menu(press, tr("Roll it by default…"), options),
    )
