"""This module makes a roll, and tells it to those who may see it."""

from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, NamedTuple

from bot.play.core import inbox_items, roster
from bot.play.core.scene import Scene, Told
from bot.play.rolls.completions import rollables_of
from bot.store.journal import journal
from rules.base import Refusal
from rules.characters.character import Character
from rules.dice import Check, Reaction, StatCheck, Throw, beats, named, quick_contest, word
from rules.flux.channelling import lashes_back, require_copied
from rules.notation.parsing import MAX_DICE, dice_in, walk
from rules.notation.rolling import Rolled
from rules.notes import Note, say
from rules.rolls import contest
from rules.rolls.opponent import ORDINARY
from rules.rolls.own_roll import meant_by_roller
from rules.rolls.parsing import Unknown, read
from rules.rolls.request import Dice, Request, Skill, Stat
from rules.text import shortened, tidy
from rules.wording import Named, Said, facts, phrase


@dataclass(frozen=True)
class Order:
    """An Order holds the options of /roll. An option that is None was left out."""

    what: str
    modifier: int = 0
    visibility: str | None = None
    hidden: bool | None = None
    times: int = 1
    points: int = 0
    against: str | None = None
    opponent: Character | str | None = None
    asked: str = ""
    """This is what a GM asked for, if one did. Such a roll is made however hopeless, and cannot be repeated.

    It is also the roll's label, which so tells nothing of what an NPC's sheet lacks.
    """


class Line(NamedTuple):
    """A Line holds a note, and what is left of it for someone who may not read the sheet behind it."""

    note: Note
    veiled: Note
    reader: int = 0
    """This is the id of the player who may read that sheet, or 0 if no player may."""


class Made(NamedTuple):
    """Made holds what the cards need to know of a roll that has been made."""

    request: Request
    character: Character | None
    rolls: list[Note]
    """These are the character's own rolls, whole."""
    private: list[Note]
    """These notes are shown to the caller apart from the table."""
    again: bool
    """This is True if the roll can be repeated with Roll again."""
    unseen: bool
    """This is True if the roll is private only because an NPC is active."""


def someone(scene: Scene, name: str) -> Character | None:
    """Return the character whom the name means, or None if it cannot be resolved to one."""
    with suppress(Refusal):
        return roster.named(scene, name)
    return None


def _request(scene: Scene, character: Character | None, order: Order) -> Request:
    """Read the order's text as a request, and apply its times, points and modifier."""

    def is_someone(name: str) -> bool:
        return someone(scene, name) is not None

    try:
        sheet = rollables_of(scene, character) if character else None
        request = read(meant_by_roller(sheet, order.what) if sheet else order.what, sheet, is_someone)
    except Unknown:
        if character is None:
            # Its refusal offers a character.
            roster.actor(scene, None)
        raise
    if order.times > 1 and request.times > 1:
        raise Refusal("That says twice how many times to roll. Give times, or put the number first, not both.")
    times = order.times * request.times
    dice = times * dice_in(request.damage.terms) if isinstance(request, Dice) else 0
    if dice > MAX_DICE:
        raise Refusal("That is {dice:,} dice, and the limit is {max_dice:,}. Roll fewer.", dice=dice, max_dice=MAX_DICE)
    if order.points and not (isinstance(request, Skill) and request.flux):
        raise Refusal("Flux Points help only Flux Awareness and Flux Mastery. Leave points out, or use modifier.")
    if isinstance(request, Skill) and request.psi:
        require_copied(str(request.parts[0][0]))
    for name, value in named((word("points"), order.points), (word("modifier"), order.modifier)):
        request = request.plus(name, value)
    return request if times == request.times else replace(request, times=times)


def _audience(
    scene: Scene, character: Character | None, order: Order, request: Request
) -> tuple[Character | None, str]:
    """Return whose roll it is, and who sees it: "table", "me" or "gm"."""
    if order.visibility and order.hidden is (order.visibility == "table"):
        raise Refusal("visibility and hidden disagree about whether the table sees this. Give just one of them.")
    if order.visibility in ("me", "gm") or order.hidden is not None:
        return character, order.visibility or ("me" if order.hidden else "table")
    if character is None or not character.npc:
        return character, "table"
    if order.visibility is None:
        return character, "me"
    if not request.from_sheet:
        return None, "table"
    if not roster.table_knows(scene, character):
        raise Refusal(
            "The table has not met {character}. To bring them into view with this roll, set hidden to False.",
            character=character.name,
        )
    return character, "table"


def rolled(
    scene: Scene, request: Request, by: Named | None, *, secret: bool, template: str = "rolls.rolled", **values: Any
) -> Note:
    """Roll the request once and return its note, without telling anyone. A secret roll is made however hopeless."""
    outcome = request.roll(scene.die, secret)
    fields: dict[str, Any] = {"who": by.key, "name": by.name} if by else {}
    if isinstance(outcome, Rolled):
        fields["result"], values["working"] = outcome.total, outcome.working
    else:
        fields["roll"] = outcome
    values["label"] = request.label or phrase("rolls.plain")
    if isinstance(request, Skill) and isinstance(outcome, Check) and (fright := request.fright(outcome, scene.die)):
        values["fright"] = phrase("rolls.fright", dice=sum(fright.dice), margin=-outcome.margin, total=fright.total)
    if isinstance(outcome, Throw):
        values |= {"label": phrase("rolls.reaction", label=request.label), "band": Reaction.of(outcome.total)}
    return Note(say=template, values=facts(template, values), **fields)


def _veiled(note: Note, request: Request) -> Note:
    """Return what the table sees of an NPC's roll. It sees the damage that is rolled, but not how that is made up."""
    if isinstance(request, Dice) and not any(term.name and not term.inner for term in walk(request.damage.terms)):
        return note.but(values={"label": note.values["label"]})
    return note.veiled().but(veil="rolled") if note.roll and not getattr(note.roll, "verdict", "") else note.veiled()


def _other_side(scene: Scene, own: Skill | Stat, order: Order) -> contest.Side:
    """Return what the opponent rolls: a level that was typed, or a figure from their sheet."""
    # As for the roller, a name on the sheet comes before dice, but only for those who may know that it is there.
    listed = None
    if isinstance(order.opponent, Character) and scene.controls(order.opponent.owner):
        listed = rollables_of(scene, order.opponent).exactly(order.against or "")
    if order.against and not listed and (side := contest.at_level(own, order.against)):
        return side
    typed = order.against or contest.mirrored(own, order.what)
    if not typed:
        raise Refusal("Say what the opponent rolls: give against a level, or one of their skills or stats.")
    if order.opponent is None:
        raise Refusal(
            "Whose {typed}? Name them with opponent, or give against their level, such as 12.", typed=tidy(typed)
        )
    other = roster.named(scene, order.opponent) if isinstance(order.opponent, str) else order.opponent
    side = contest.on_sheet(own, typed, rollables_of(scene, other), is_listed=bool(listed))
    # A refusal would tell a player what is on an NPC's sheet.
    if side.lacking and (scene.is_gm or not other.npc):
        raise Refusal(
            "{other} has no {lacking} to roll. Give against a default, such as Per-5, or a level.",
            other=other.name,
            lacking=side.lacking,
        )
    return side


def _as_shown(scene: Scene, side: contest.Side, order: Order) -> contest.Side:
    """Label a side with all that a player typed for it. Its working is hidden, and the table must see any modifier."""
    if scene.is_gm or not order.against:
        return side
    return side._replace(request=replace(side.request, label=tidy(order.against)))


def _outcome(first: Note, second: Note, names: tuple[Named, Named | Said | str], order: Said | None) -> Note:
    """Return the note that says who won a contest between these two rolls, and by how much."""
    if isinstance(first.roll, Check) and isinstance(second.roll, Check):
        kind, by = "quick", quick_contest(first.roll, second.roll)
        if not by:
            return say("rolls.tied", contest=kind, order=order)
        won = by > 0
    else:
        assert isinstance(first.roll, StatCheck) and isinstance(second.roll, StatCheck)
        kind, won, by = "opposed", beats(first.roll, second.roll), first.roll.total - second.roll.total
    # A natural 20 or 1 can win with the lower total, and then there is no margin to give.
    margin = abs(by) if by and (by > 0) == won else None
    return say(
        "rolls.won" if won else "rolls.lost",
        contest=kind,
        winner=names[0] if won else names[1],
        by=margin,
        tie=not (by or won),
        order=order,
    )


def _contest(scene: Scene, order: Order, first: Line, side: contest.Side, again: Said | None) -> list[Line]:
    """Roll for the opponent, and return the lines for the caller's roll, the opponent's roll and the outcome."""
    other = order.opponent if isinstance(order.opponent, Character) else None
    nobody, roller = phrase("rolls.opponent"), Named(key=first.note.who, name=first.note.name)
    called = roster.ref(other) if other else shortened(tidy(str(order.opponent or "")), 64) or nobody
    stand_in = ORDINARY if side.lacking else None
    second = rolled(scene, side.request, roster.ref(other) if other else None, secret=True, lacking=stand_in)
    if other is None:
        label = phrase("rolls.their", opponent=called, label=side.request.label)
        second = second.but(values={"label": label})
    # The name and the level that someone typed are their words, though the roll is not theirs.
    typist = f"u{scene.caller.user}" if order.against or other is None else ""
    second = second.but(quoting=typist)
    unmet = other is not None and not roster.table_knows(scene, other) and other.key not in scene.shown
    # Whomever a GM sets against the roller is an NPC, whether or not they have a sheet.
    is_npc = other.npc if other else scene.is_gm
    secret = is_npc or (other is not None and side.request.from_sheet)
    scene.discreet |= is_npc and scene.is_gm
    # Not even a verdict is left of either roll: with the other's margin it would narrow the level down.
    shown = say("rolls.rolled", label=nobody).but(quoting=typist) if unmet else second
    theirs = Line(second, shown.veiled().but(veil="rolled") if secret else second, other.owner if other else 0)
    mine = first if first.veiled is first.note else first._replace(veiled=first.veiled.but(veil="rolled"))
    whose = {"who": roller.key, "quoting": typist}
    end = _outcome(first.note, second, (roller, called), again).but(**whose)
    bare = _outcome(first.note, second, (roller, nobody if unmet else called), None).but(**whose).veiled()
    return [mine, theirs, Line(end, bare if secret or mine.veiled is not mine.note else end)]


def _tell(scene: Scene, lines: list[Line], visibility: str, owner: int) -> list[Note]:
    """Tell the lines to those whom the visibility allows, and return the notes that the caller is shown in private."""
    whole = [line.note for line in lines]
    if visibility != "table" and owner != scene.caller.user:
        # What a GM rolls in secret for a player's character is kept from that player too.
        owner = 0
    if visibility == "gm":
        first = whole[0]
        receipt = say("rolls.blind", label=first.values["label"]).but(who=first.who, name=first.name)
        scene.told += [Told(receipt, owner=owner), *map(Told, whole)]
        posts = [line.veiled for line in lines]
        inbox_items.leave(scene, "blind", first, hidden=True, more=whole[1:], posts=() if posts == whole else posts)
        return [receipt, *whole] if scene.is_gm else [receipt]
    if visibility == "table":
        scene.told += [Told(note, veiled, 0 if veiled is note else reader) for note, veiled, reader in lines]
        if all(line.veiled is line.note for line in lines):
            return []
        if scene.is_gm:
            return whole
        return [note for note, veiled, reader in lines if veiled is not note and reader == owner]
    for note, veiled, reader in lines:
        readable = veiled is note or owner in (0, reader)
        if readable:
            scene.told.append(Told(note, owner=owner))
        else:
            scene.told += [Told(veiled, owner=owner), Told(note)]
    return whole if scene.is_gm else [told.note for told in scene.told if told.owner]


def make(scene: Scene, character: Character | None, order: Order) -> Made:
    """Carry out an order for the character, or for the caller if there is none, and tell the result."""
    request = _request(scene, character, order)
    character, visibility = _audience(scene, character, order, request)
    if visibility == "gm" and not order.asked:
        inbox_items.require_room(scene)
    if isinstance(order.opponent, str):
        order = replace(order, opponent=someone(scene, order.opponent) or order.opponent)
    side = None
    if order.against or order.opponent:
        if request.times > 1:
            raise Refusal("A contest is rolled once. Leave times out, and use Roll again for the next.")
        request = contest.as_contender(request)
        side = _as_shown(scene, _other_side(scene, request, order), order)
    values: dict[str, Any] = {}
    if character and order.points:
        character = scene.things.put(character.but(fluxon=character.as_fluxon().spending(order.points * request.times)))
        values["left"] = character.as_fluxon().points
    drawn = character.as_fluxon().channelling if character and isinstance(request, Skill) and request.psi else None
    values["power"] = drawn.power if drawn else None

    owner = character.owner if character else scene.caller.user
    by = roster.ref(character) if character else Named(key=f"u{owner}", name=scene.caller.name)
    again = None if order.points or order.asked or visibility == "gm" else _kept(order, visibility)
    template, is_forced = "rolls.rolled", visibility == "gm"
    if order.asked:
        template, is_forced, request = "asks.rolled", True, replace(request, label=order.asked)
    roll = partial(rolled, scene, request, by, secret=is_forced, template=template, **values)
    notes = [roll() for _ in range(request.times - 1)]
    # Only the last note keeps the order for Roll again, and in a contest that note is the outcome.
    notes.append(roll(order=again) if again and not side else roll())
    lines = [Line(note, _veiled(note, request) if request.from_sheet and not owner else note, owner) for note in notes]
    if side:
        lines = _contest(scene, order, lines[0], side, again)
    if character and visibility == "table":
        scene.shown.add(character.key)
    private = _tell(scene, lines, visibility, owner)
    for note in notes:
        if character and drawn and isinstance(note.roll, Check) and lashes_back(drawn, note.roll):
            inbox_items.failure(scene, character, drawn.rating, character.as_fluxon().debt, visibility != "table")
    unseen = visibility == "me" and order.visibility is None and order.hidden is None
    return Made(request, character, notes, private, again is not None, unseen)


def _kept(order: Order, visibility: str) -> Said:
    """Return the order as facts to store in a note, from which Roll again can repeat it."""
    return phrase(
        "rolls.order",
        what=order.what,
        modifier=order.modifier or None,
        times=order.times if order.times > 1 else None,
        against=order.against,
        opponent=roster.ref(order.opponent) if isinstance(order.opponent, Character) else order.opponent,
        private=visibility == "me",
    )


def again(scene: Scene, interaction: int) -> Made:
    """Repeat the roll that an earlier interaction made. Only the person who made it may do so."""
    entry = journal.made_by(scene.things, interaction)
    note = next((note for note in entry.story if "order" in note.values), None) if entry else None
    kept = note.values["order"] if note else None
    if entry is None or note is None or not isinstance(kept, Said):
        raise Refusal("I no longer have that roll.", "Make it again with `/roll`.")
    if entry.head.actor != scene.caller.user:
        raise Refusal("Only whoever made a roll can repeat it.", "Make your own with `/roll`.")
    options: dict[str, Any] = dict(kept.values)
    hidden = bool(options.pop("private", False))
    opponent = options.get("opponent")
    if isinstance(opponent, Named):
        options["opponent"] = scene.things.need(Character, opponent.key)
    alone = note.who == f"u{scene.caller.user}"
    character = None if alone else roster.take_part(scene, scene.things.need(Character, note.who), hidden)
    return make(scene, character, Order(hidden=hidden, **options))
