"""What an attack, a spell or a turn came to: each outcome first, and its working in one line below."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial

from bot.cards.core.markdown import TEXT, bar, bold, clip, plain, prose, size, stack, within_bytes
from bot.cards.core.notes import figures, verdict
from rules.combat.prompts import THREATENED
from rules.dice import Check, Throw
from rules.language import figure, tr, tr_in
from rules.notes import Note
from rules.wording import Said, Value, colon, drawn, shown_name, template

TURN = "combat.turn"
_ATTACKS = ("combat.attack", "combat.attacks")
_FIRES = "casting.fires"
_RECOVERS = "pace.recovers"
_PRICE = ("cost", "cooldown")
_FOR_THE_GM = ("description", "unread", "left")
_OPENS = (*_ATTACKS, _FIRES, "combat.out_of_turn", TURN)
_WORKING = ("combat.spell_attack", "combat.defence", "combat.damage", "combat.undefended")
_OUTCOMES = ("combat.hit", "combat.missed", "combat.defended", "combat.wide", THREATENED)
_LOSS = ("lost", "hp", "max_hp", "shock", "reeling")
_GAINS = ("combat.healed", "combat.refilled", "combat.tired")
"""Their detail is their outcome."""


def _wound(note: Note) -> Said | None:
    return wound if isinstance(wound := note.values.get("wound"), Said) and not note.veil else None


def without(values: Mapping[str, Value], *names: str) -> dict[str, Value]:
    return {name: value for name, value in values.items() if name not in names}


@dataclass
class _Beat:
    """One attack or spell, or what came between two."""

    notes: list[Note] = field(default_factory=list)

    @cached_property
    def attacker(self) -> str:
        return shown_name(self.notes[0].name) if self.notes[0].say in _ATTACKS else ""

    @cached_property
    def met(self) -> bool:
        """Whether it has a target's outcome, which then names the attacker too."""
        return any(note.say in _OUTCOMES and note.who != self.notes[0].who for note in self.notes)

    @cached_property
    def hit(self) -> tuple[Note, Note] | tuple[None, None]:
        """Its roll of damage and its hit, if it has one of each, which are then told as one."""
        rolls = [one for one in self.notes if one.say == "combat.damage" and one.values["roll"] in ("damage", "area")]
        hits = [one for one in self.notes if one.say == "combat.hit"]
        if len(rolls) != 1 or len(hits) != 1:
            return None, None
        wound = _wound(hits[0])
        return (None, None) if wound and wound.values["damage"] != rolls[0].result else (rolls[0], hits[0])


def _beats(notes: Sequence[Note]) -> list[_Beat]:
    beats = [_Beat()]
    for note in notes:
        if note.say in _OPENS:
            beats.append(_Beat())
        if note.say == _RECOVERS:
            beats += [_Beat([note]), _Beat()]
        elif note.say != TURN:
            beats[-1].notes.append(note)
    return [beat for beat in beats if beat.notes]


def _dice(note: Note, judged: bool = True) -> str:
    if (roll := note.roll) is None:
        return ""
    dice = f"🎲\u00a0{' '.join(map(str, roll.dice))} → {figure(roll.total)}"
    # A bare level is the figure that it is rolled against.
    bare = isinstance(roll, Check) and len(roll.parts) == 1
    parts = "" if bare or not roll.parts else f"({figures(roll.parts, isinstance(roll, Check))})"
    if isinstance(roll, Throw) or roll.success is None:
        return stack(dice, parts, gap=" ")
    against = roll.skill if isinstance(roll, Check) else roll.difficulty
    return stack(
        f"{verdict(roll)}," * judged,
        dice,
        "" if against is None else tr("vs {against:,}", against=against),
        parts,
        gap=" ",
    )


def _amount(note: Note) -> str:
    """Its total is left out where one die shows it."""
    total, working = figure(note.result or 0), note.detail
    if working in ("", total):
        return f"{note.label} {total}"
    return f"{note.label} {working}" + ("" if working.endswith(f"({total})") else f" = {total}")


def _detail(note: Note, beat: _Beat) -> str:
    """Without what is in its outcome."""
    words, (damage, hit) = template(note.say).detail, beat.hit
    if note.veil or note.say in _GAINS:
        return ""
    if note.say == _FIRES:
        return drawn(words, without(note.values, *_FOR_THE_GM))
    if (wound := _wound(note)) is None:
        return note.detail
    rolled = {"damage": _amount(damage)} if damage and note is hit else {}
    sums = drawn(template(wound.say).text, {**without(wound.values, *_LOSS), **rolled})
    bare = sums.replace(tr_in("thousands", ","), "").isdecimal()
    return drawn(words, without(note.values, "wound") if bare else {**note.values, "wound": sums})


def _roll(note: Note, beat: _Beat) -> str:
    """With its name and verdict, unless a line of its own gives them."""
    if note.say == "combat.attack":
        return stack(plain(str(note.values["attack"])) * beat.met, _dice(note), gap=f"{colon()} ")
    if note.say in _WORKING:
        return f"{plain(note.label)}{colon()} {_dice(note)}"
    return _dice(note, judged=bool(note.text))


def _working(beat: _Beat) -> Iterator[str]:
    damage, hit = beat.hit
    for note in beat.notes:
        if note.say == "combat.damage":
            told = note is damage and hit and (_wound(hit) or not note.detail)
            yield "" if told else plain(_amount(note))
        elif note.say == "combat.undefended":
            yield plain(note.text.removesuffix("."))
        else:
            yield _roll(note, beat) if note.roll else ""
            yield plain(" ".join(_detail(note, beat).splitlines()).removesuffix("."))


def _figure(note: Note, beat: _Beat) -> str:
    """The one figure that belongs beside the outcome."""
    damage, hit = beat.hit
    if wound := _wound(note):
        return drawn(template("pace.loss").text, wound.values)
    if damage and note is hit:
        return tr("{result:,} damage.", result=damage.result)
    if note.progress:
        return f"{bar(*note.progress)} {figure(note.progress[0])}/{figure(note.progress[1])}"
    if note.roll and not note.text:
        return figure(note.roll.total) if isinstance(note.roll, Throw) else f"{verdict(note.roll)}."
    return f"🎲 {figure(note.result)}" if note.result is not None else note.detail if note.say in _GAINS else ""


def _outcome(note: Note, beat: _Beat) -> str:
    heading, text = stack(shown_name(note.name), note.label, gap=" · "), note.text
    if beat.attacker and note.say in _OUTCOMES and note.who != beat.notes[0].who:
        heading, text = (
            f"{beat.attacker} → {shown_name(note.name)}",
            note.but(values=without(note.values, "attacker")).text,
        )
    said = stack((prose if note.is_story else plain)(text), plain(_figure(note, beat)), gap=" ")
    line = stack(heading and bold(f"{heading}{colon() if said else '.'}"), said, gap=" ")
    left = drawn(template(_FIRES).detail, without(note.values, *_PRICE)) if note.say == _FIRES else ""
    return stack(line, plain(left))


def _block(beat: _Beat, worked: bool) -> str:
    if (first := beat.notes[0]).say == _RECOVERS:
        return f"*{plain(first.gist)}*"
    lines = [
        _outcome(note.but(roll=None) if note.say in _ATTACKS else note, beat)
        for note in beat.notes
        if note.say not in _WORKING and not (beat.met and note.say in _ATTACKS)
    ]
    working = stack(*_working(beat), gap=" · ") if worked or not lines else ""
    return stack(*lines, working and f"*{working}*")


def _fitted(beats: list[_Beat], room: int) -> str:
    """The working goes first, and then the oldest outcomes."""
    for worked in (True, False):
        apart = (worked and beat.notes[0].say != _RECOVERS for beat in beats)
        blocks = ("\n" * gap + _block(beat, worked) for gap, beat in zip(apart, beats, strict=True))
        if size(whole := stack(*blocks).lstrip("\n")) <= room:
            return whole
    lines, kept = whole.splitlines(), list[str]()
    room -= 48
    for line in reversed(lines):
        if kept and size(line) > room:
            break
        kept.insert(0, clip(line, room))
        room -= size(line) + 1
    return stack(
        tr("*{number:,} earlier lines are in `/history`*", number=len(lines) - len(kept)) * (len(kept) < len(lines)),
        *kept,
    )


def initiative_line(note: Note) -> str:
    return f"{bold(f'{shown_name(note.name)}{colon()}')} {stack(_dice(note), plain(note.detail), gap=' ')}"


def fight_story(notes: Sequence[Note], room: int = TEXT) -> str:
    return within_bytes(partial(_fitted, _beats(notes)), room, 2 * room)
