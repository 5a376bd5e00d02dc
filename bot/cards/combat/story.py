"""What an attack, a spell or a turn came to: each outcome first, and its working in one line below."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial

from bot.cards.core.markdown import TEXT, bar, bold, clip, plain, prose, size, stack, within_bytes
from bot.cards.core.notes import figures, verdict
from rules.combat.volley import THREATENED
from rules.dice import Check, Throw
from rules.notes import Note
from rules.wording import Said, drawn, template

TURN = "combat.turn"
_ATTACKS = ("combat.attack", "combat.attacks")
_OPENS = (*_ATTACKS, "casting.fires", "combat.out_of_turn", TURN)
_WORKING = ("combat.spell_attack", "combat.defence", "combat.damage", "combat.undefended")
_OUTCOMES = ("combat.hit", "combat.missed", "combat.defended", "combat.wide", THREATENED)
_LOSS = ("lost", "hp", "max_hp", "reeling")
_HEALTH = ("combat.healed", "combat.refilled", "combat.tired")
"""Their detail is their outcome."""


@dataclass
class _Beat:
    """One attack or spell, or what came between two."""

    notes: list[Note] = field(default_factory=list)

    @property
    def attacker(self) -> str:
        return self.notes[0].name if self.notes[0].say in _ATTACKS else ""

    @property
    def damage(self) -> Note | None:
        """Its one roll of damage, if that can be given beside a hit whose wound is not told."""
        rolls = [one for one in self.notes if one.say == "combat.damage" and one.values["roll"] in ("damage", "area")]
        hits = [one for one in self.notes if one.say == "combat.hit"]
        return rolls[0] if len(rolls) == 1 and hits and not any("wound" in one.values for one in hits) else None


def _beats(notes: Sequence[Note]) -> list[_Beat]:
    beats = [_Beat()]
    for note in notes:
        if note.say in _OPENS:
            beats.append(_Beat())
        if note.say != TURN:
            beats[-1].notes.append(note)
    return [beat for beat in beats if beat.notes]


def _dice(note: Note) -> str:
    if (roll := note.roll) is None:
        return ""
    dice = f"🎲\u00a0{' '.join(map(str, roll.dice))} → {roll.total:,}"
    parts = figures(roll.parts, isinstance(roll, Check))
    if isinstance(roll, Throw) or roll.success is None:
        return stack(dice, parts and f"({parts})", gap=" ")
    against = roll.skill if isinstance(roll, Check) else roll.difficulty
    # A bare level is the figure that it is rolled against.
    parts = "" if isinstance(roll, Check) and len(roll.parts) == 1 else parts
    return stack(f"{verdict(roll)}, {dice}", "" if against is None else f"vs {against:,}", parts and f"({parts})", gap=" ")


def _wound(note: Note) -> Said | None:
    return wound if isinstance(wound := note.values.get("wound"), Said) and not note.veil else None


def _detail(note: Note) -> str:
    """Without the HP lost, which is in the outcome."""
    if (wound := _wound(note)) is None:
        return "" if note.say in _HEALTH else note.detail
    sums = drawn(template(wound.say).text, {name: one for name, one in wound.values.items() if name not in _LOSS})
    rest = {name: one for name, one in note.values.items() if name != "wound"}
    return drawn(template(note.say).detail, rest if sums.replace(",", "").isdecimal() else {**rest, "wound": sums})


def _amount(note: Note, total_told: bool) -> str:
    total, working = f"{note.result:,}", note.detail
    if not working or working == total:
        return "" if total_told else f"{note.label} {total}"
    return f"{note.label} {working}" + ("" if total_told or working.endswith(f"({total})") else f" = {total}")


def _working(beat: _Beat) -> Iterator[str]:
    for note in beat.notes:
        if note.result is not None and note.say == "combat.damage":
            yield plain(_amount(note, note is beat.damage))
        elif note.say == "combat.undefended":
            yield plain(note.text.removesuffix("."))
        else:
            label = str(note.values["attack"]) if note.say == "combat.attack" else note.label
            yield stack(plain(label), _dice(note), gap=": ") if note.roll else ""
            yield plain(" ".join(_detail(note).split("\n")).removesuffix("."))


def _outcome(note: Note, beat: _Beat) -> str:
    by = beat.attacker if note.say in _OUTCOMES else ""
    if by:
        note = note.model_copy(update={"values": {name: one for name, one in note.values.items() if name != "attacker"}})
    heading = f"{by} → {note.name}" if by and note.who != beat.notes[0].who else stack(note.name, note.label, gap=" · ")
    words = [(prose if note.is_story else plain)(note.text), plain(note.detail) if note.say in _HEALTH else ""]
    if wound := _wound(note):
        words.append(plain(drawn(template("pace.loss").text, wound.values)))
    elif note.say == "combat.hit" and (damage := beat.damage):
        words.append(f"{damage.result:,} damage.")
    if note.roll and not note.text:
        words.append(f"{verdict(note.roll)}." if not isinstance(note.roll, Throw) else f"{note.roll.total:,}")
    if note.result is not None:
        words.append(f"🎲 {note.result:,}")
    if note.progress:
        words.append(f"{bar(*note.progress)} {note.progress[0]:,}/{note.progress[1]:,}")
    said = stack(*words, gap=" ")
    return stack(heading and bold(f"{heading}{':' if said else '.'}"), said, gap=" ")


def _block(beat: _Beat, worked: bool) -> str:
    met = any(note.say in _OUTCOMES and note.who != beat.notes[0].who for note in beat.notes)
    lines = []
    for note in beat.notes:
        if note.say in _ATTACKS and not met:
            lines.append(_outcome(note.but(roll=None), beat))
        elif note.say not in (*_WORKING, *_ATTACKS):
            lines.append(_outcome(note, beat))
    working = stack(*_working(beat), gap=" · ") if worked or not lines else ""
    return stack(*lines, working and f"*{working}*")


def _fitted(beats: list[_Beat], room: int) -> str:
    """The working goes first, and then the oldest outcomes."""
    for worked in (True, False):
        blocks = [_block(beat, worked) for beat in beats]
        if size(whole := stack(*blocks, gap="\n\n" if worked else "\n")) <= room:
            return whole
    lines, kept = whole.splitlines(), list[str]()
    room -= 48
    for line in reversed(lines):
        if kept and size(line) > room:
            break
        kept.insert(0, clip(line, room))
        room -= size(line) + 1
    return stack(f"*{len(lines) - len(kept):,} earlier lines are in `/history`*" * (len(kept) < len(lines)), *kept)


def fight_story(notes: Sequence[Note], room: int = TEXT) -> str:
    return within_bytes(partial(_fitted, _beats(notes)), room, 2 * room)
