"""This module draws what an attack, a spell or a turn came to: each outcome first, and its working in one line below.

Each note's `Role` says where it goes.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial

from bot.cards.core.markdown import TEXT, bold, gauge, plain, prose, size, stack, that_fit, within_bytes
from bot.cards.core.notes import roll_in_a_line, verdict
from rules.dice import Throw
from rules.language import figure, tr
from rules.notes import Note
from rules.wording import Role, Said, Value, colon, drawn, shown_name, template

_OPENINGS = (Role.TURN, Role.OPENING, Role.ATTACK, Role.FIRING)
_OUTCOMES = (Role.HIT, Role.MISS, Role.AWAITED)
_ONLY_WORKING = (Role.WORKING, Role.DICE)

_PRICE = ("cost", "cooldown")
"""These values of a spell's firing go in the working. The others say what is left to the GM, and go in the outcome."""
_LOSS = ("lost", "hp", "max_hp", "shock", "reeling")
"""These values of a wound go in the outcome. The others are its sum, and go in the working."""
_STEPS_OF_A_SUM = ("by", "burst", "parts", "ignored", "factor", "absorbed", "most")
"""A wound with none of these values was not worked out at all: the damage is simply what was lost."""
_ROOM_FOR_A_COUNT = 48


def without(values: Mapping[str, Value], *names: str) -> dict[str, Value]:
    """Return a note's values without those that have these names."""
    return {name: value for name, value in values.items() if name not in names}


def _wound(note: Note) -> Said | None:
    """Return the wound that a note works out, if it has one and its reader may see it."""
    wound = note.values.get("wound")
    return wound if isinstance(wound, Said) and not note.veil else None


def _dice_text(dice: Note) -> str:
    """Write a roll of damage or of another amount, with its total unless the working shows that already."""
    total, working = figure(dice.result or 0), dice.detail
    if not working:
        return f"{dice.label} {total}"
    if "shows_total" in dice.values:
        return f"{dice.label} {working}"
    return f"{dice.label} {working} = {total}"


@dataclass
class _Beat:
    """A Beat is one paragraph of the story: an attack, a spell, or whatever came between two."""

    notes: list[Note] = field(default_factory=list)

    @property
    def first(self) -> Note:
        return self.notes[0]

    def _is_outcome_of_attack(self, note: Note) -> bool:
        return self.first.role is Role.ATTACK and note.role in _OUTCOMES and note.who != self.first.who

    @cached_property
    def _has_outcome_of_attack(self) -> bool:
        """Return whether a target's outcome names the attacker, so that the attack needs no line of its own."""
        return any(map(self._is_outcome_of_attack, self.notes))

    @cached_property
    def _only_hit(self) -> Note | None:
        hits = [note for note in self.notes if note.role is Role.HIT]
        return hits[0] if len(hits) == 1 else None

    @cached_property
    def _damage_of_only_hit(self) -> Note | None:
        """Return the roll of damage that is told together with the beat's only hit, if the strike marked one."""
        if self._only_hit is None:
            return None
        return next((note for note in self.notes if note.role is Role.DICE and "of_hit" in note.values), None)

    def _damage_of(self, note: Note) -> Note | None:
        return self._damage_of_only_hit if note is self._only_hit else None

    @cached_property
    def outcomes(self) -> str:
        """Return a line for each outcome."""
        lines = []
        for note in self.notes:
            is_folded_in = note.role is Role.ATTACK and self._has_outcome_of_attack
            if note.role not in _ONLY_WORKING and not is_folded_in:
                lines.append(self._outcome(note))
        return stack(*lines)

    def _outcome(self, note: Note) -> str:
        if self._is_outcome_of_attack(note):
            heading = f"{shown_name(self.first.name)} → {shown_name(note.name)}"
            text = note.text_with(without(note.values, "attacker"))
        else:
            heading = stack(shown_name(note.name), note.label, gap=" · ")
            text = note.text
        escaped = prose(text) if note.is_story else plain(text)
        said = stack(escaped, plain(self._main_figure(note)), gap=" ")
        if heading:
            heading = bold(heading + (colon() if said else "."))
        line = stack(heading, said, gap=" ")
        if note.role is Role.FIRING:
            left_to_gm = drawn(template(note.say).detail, without(note.values, *_PRICE))
            return stack(line, plain(left_to_gm))
        return line

    def _main_figure(self, note: Note) -> str:
        """Return the one figure that belongs beside a note's outcome."""
        if wound := _wound(note):
            return drawn(template("pace.loss").text, wound.values)
        if damage := self._damage_of(note):
            return tr("{result:,} damage.", result=damage.result)
        if note.progress:
            return gauge(*note.progress)
        if note.roll and not note.text and note.role is not Role.ATTACK:
            return figure(note.roll.total) if isinstance(note.roll, Throw) else f"{verdict(note.roll)}."
        if note.result is not None:
            return f"🎲 {figure(note.result)}"
        return note.detail if note.role is Role.GAIN else ""

    @cached_property
    def working(self) -> str:
        """Return the one line of all the beat's rolls and sums."""
        return stack(*(piece for note in self.notes for piece in self._working_of(note)), gap=" · ")

    def _working_of(self, note: Note) -> Iterator[str]:
        if note.role is Role.DICE:
            if not self._is_told_with_its_hit(note):
                yield plain(_dice_text(note))
        elif note.role is Role.WORKING and note.roll is None:
            yield plain(note.text.removesuffix("."))
        else:
            yield self._roll(note)
            yield plain(" ".join(self._detail(note).splitlines()).removesuffix("."))

    def _is_told_with_its_hit(self, dice: Note) -> bool:
        """Return whether the hit's sum shows these dice, or its outcome shows all that the reader may know of them."""
        if self._only_hit is None or dice is not self._damage_of_only_hit:
            return False
        return _wound(self._only_hit) is not None or not dice.detail

    def _roll(self, note: Note) -> str:
        """Write a note's roll, with its name and its verdict unless a line of outcome gives those."""
        if note.roll is None:
            return ""
        if note.role is Role.ATTACK:
            weapon = plain(str(note.values["attack"])) if self._has_outcome_of_attack else ""
            return stack(weapon, roll_in_a_line(note.roll), gap=f"{colon()} ")
        if note.role is Role.WORKING:
            return f"{plain(note.label)}{colon()} {roll_in_a_line(note.roll)}"
        return roll_in_a_line(note.roll, with_verdict=bool(note.text))

    def _detail(self, note: Note) -> str:
        """Write a note's detail, without the figures that its outcome gives."""
        if note.veil or note.role is Role.GAIN:
            return ""
        words = template(note.say).detail
        if note.role is Role.FIRING:
            return drawn(words, {name: note.values[name] for name in _PRICE if name in note.values})
        wound = _wound(note)
        if wound is None:
            return note.detail
        values = without(wound.values, *_LOSS)
        if damage := self._damage_of(note):
            values["damage"] = _dice_text(damage)
        elif values.keys().isdisjoint(_STEPS_OF_A_SUM):
            return drawn(words, without(note.values, "wound"))
        return drawn(words, {**note.values, "wound": drawn(template(wound.say).text, values)})

    def drawn(self, *, with_working: bool) -> str:
        """Return the beat as markdown. One that has no outcome keeps its working in any case."""
        if self.first.role is Role.ASIDE:
            return f"*{plain(self.first.gist)}*"
        if self.outcomes and not with_working:
            return self.outcomes
        return stack(self.outcomes, f"*{self.working}*" if self.working else "")


def _beats(notes: Sequence[Note]) -> list[_Beat]:
    beats = [_Beat()]
    for note in notes:
        if note.role in _OPENINGS:
            beats.append(_Beat())
        if note.role is Role.ASIDE:
            beats += [_Beat([note]), _Beat()]
        elif note.role is not Role.TURN:
            beats[-1].notes.append(note)
    return [beat for beat in beats if beat.notes]


def _in_full(beats: Sequence[_Beat]) -> str:
    blocks = []
    for beat in beats:
        gap = "" if beat.first.role is Role.ASIDE else "\n"
        blocks.append(gap + beat.drawn(with_working=True))
    return stack(*blocks).lstrip("\n")


def _fitted(beats: Sequence[_Beat], room: int) -> str:
    """Fit the story into `room`, by leaving out the working and then the oldest outcomes."""
    text = _in_full(beats)
    if size(text) > room:
        text = stack(*(beat.drawn(with_working=False) for beat in beats))
    if size(text) <= room:
        return text
    lines = text.splitlines()
    kept = that_fit(reversed(lines), room - _ROOM_FOR_A_COUNT)
    left_out = len(lines) - len(kept)
    count = tr("*{number:,} earlier lines are in `/history`*", number=left_out) if left_out else ""
    return stack(count, *reversed(kept))


def initiative_line(note: Note) -> str:
    """Write how someone who joins came by their initiative."""
    roll = roll_in_a_line(note.roll) if note.roll else ""
    return stack(bold(shown_name(note.name) + colon()), roll, plain(note.detail), gap=" ")


def fight_story(notes: Sequence[Note], room: int = TEXT) -> str:
    """Draw the notes of a fight as markdown that fits in `room`."""
    return within_bytes(partial(_fitted, _beats(notes)), room, 2 * room)
