"""This module lists, grants and ends wards, and works out whom typed names mean."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager

from bot.play.core import roster
from bot.play.core.completions import Choices, among, known_names
from bot.play.core.scene import Scene, Told
from bot.store.records import Player
from rules.attempts.attempt import Attempt, Request
from rules.attempts.steps import OPEN
from rules.attempts.wards import (
    MAX_WARDS,
    TargetIdentity,
    Ward,
    WardPlan,
    meant_by,
    names_in,
    resolved,
    strongest,
    with_npc,
)
from rules.base import Refusal
from rules.characters.character import Character
from rules.notes import Note, say
from rules.text import PHRASE_LENGTH, fingerprint, fold, tidy
from rules.wording import Named

_OFFERED = 100
"""Autocomplete cuts short any name that is longer than this."""
_MARK = 6
"""A button carries this many characters of a subject's fingerprint."""


def ward_mark(subject: str) -> str:
    """Return a key that stands for every ward on a subject.

    With it, undo can tell which rolls relied on there being no such ward.
    """
    return f"on{fingerprint(subject)}"


def _players(scene: Scene, public: bool = False, within: str | None = None) -> dict[str, Named]:
    """Return a map from a player's folded name, or a mention of them, to their character.

    A name is left out if a character has it too, or if it could mean several players. With `public`, only characters
    whom the caller knows of can take a name in that way. `within` is text that the names must occur in, which spares
    looking up everyone else's characters.
    """
    text = None if within is None else fold(within)
    if text == "":
        return {}
    found: dict[str, set[Named]] = {}
    for player in scene.things.all(Player):
        present = scene.caller.name if player.key == str(scene.caller.user) else ""
        called = map(fold, (player.name, present, f"<@{player.key}>"))
        names = [name for name in called if name and (text is None or name in text)]
        if names and (played := _played_by(scene, player)):
            for name in names:
                found.setdefault(name, set()).add(played)
    return {name: meant.pop() for name, meant in found.items() if len(meant) == 1 and not _taken(scene, name, public)}


def _names(players: dict[str, Named]) -> dict[str, str]:
    return {player: character.name for player, character in players.items()}


def aliases(scene: Scene) -> dict[str, str]:
    """Return a map from a player's folded name, or a mention of them, to their character's name."""
    return _names(_players(scene))


def _played_by(scene: Scene, player: Player) -> Named | None:
    """Return a player's active character, or else their first. A GM's active one may be an NPC, which is skipped."""
    active = scene.things.peek(Character, player.active)
    if active and str(active.owner) == player.key:
        return roster.ref(active)
    theirs = (one for one in scene.things.listed(Character) if str(one.owner) == player.key)
    return next((Named(key=one.key, name=one.label) for one in theirs), None)


def _taken(scene: Scene, name: str, public: bool) -> bool:
    return any(not public or roster.knows(scene, one) for one in scene.things.named(Character, name))


def aim(scene: Scene, request: Request) -> Request:
    """Return the request with its target tied to the players' characters that it names.

    A player's name means the character whom they play now, whoever they play later.
    """
    players, typed = _players(scene, not scene.is_gm, request.target), meant_by(request.target, {})
    names = _names(players)
    target = ",".join(name.replace(name.strip(), resolved(name.strip(), names)) for name in request.target.split(","))
    played = [players[name] for name in sorted(typed) if name in players]
    return request.but(
        target=target if len(target) <= PHRASE_LENGTH else request.target,
        named=tuple(dict.fromkeys((*played, *scene.things.players_called(sorted(typed))))),
        by_player=[one.key for one in played if fold(one.name) not in typed],
    )


def aimed_at(scene: Scene, target: str) -> set[str]:
    """Return every folded name under which a ward would cover that target."""
    if not (target and scene.things.count(Ward)):
        return meant_by(target, {})
    players = aliases(scene)
    names = meant_by(target, players)
    return names | {player for player, character in players.items() if fold(character) in names}


def _npc_called(scene: Scene, name: str) -> str:
    """Return the key of the NPC with that name, if there is one."""
    return next((one.key for one in scene.things.named(Character, name) if one.npc), "")


def _identity(scene: Scene, words: Iterable[str], meant: Sequence[Character]) -> TargetIdentity:
    """Return the identity of a target that means those words and characters.

    A ward holds an NPC by name, so that name stands for the NPC alone.
    """
    other_words = {word for word in words if not _npc_called(scene, word)}
    return TargetIdentity(other_words | {fold(one.name) for one in meant if one.npc}, {one.key for one in meant})


def mark_of(scene: Scene, request: Request) -> TargetIdentity:
    """Return whom a request's target means.

    A bare name means the NPC of that name too, or a player could borrow the name to lift the NPC's ward.
    """
    by_player = {fold(one.name) for one in request.named if one.key in request.by_player}
    words, known = aimed_at(scene, request.target) - by_player, {fold(one.name) for one in request.named}
    others = [one for word in words for one in roster.called(scene, word) if word not in known or one.npc]
    target = _identity(scene, words, others)
    return TargetIdentity(target.words, target.keys | {one.key for one in request.named})


def on_target(scene: Scene, request: Request) -> list[Ward]:
    """Return the wards that cover a request's target."""
    wards = scene.things.all(Ward) if request.target else []
    if not wards:
        return []
    target = mark_of(scene, request)
    return [ward for ward in wards if ward.covers(target)]


def ratings_on(scene: Scene, characters: Iterable[Character]) -> dict[str, int]:
    """Return a map from each character's key to the rating of the strongest ward on them, or 0."""
    wards = scene.things.all(Ward)
    players = _players(scene) if wards else {}

    def rating(one: Character) -> int:
        aliases = (name for name, played in players.items() if played.key == one.key)
        target = _identity(scene, (fold(one.name), *aliases), [one])
        return strongest(ward for ward in wards if ward.covers(target))

    return {one.key: rating(one) for one in characters}


def as_called(scene: Scene, ward: Ward, npcs: bool = True) -> Ward:
    """Return the ward with its subjects under their present names.

    A player may not read an NPC's new name, so NPCs are renamed only with `npcs`.
    """
    found = (scene.things.peek(Character, key) for key in ward.bearers if key)
    return ward.calling({one.key: one.name for one in found if one and (npcs or not one.npc)})


def in_force(scene: Scene) -> list[Ward]:
    """Return every ward under its subjects' present names, which only GMs may read."""
    return [as_called(scene, ward) for ward in scene.things.all(Ward)]


@contextmanager
def following(scene: Scene, character: Character, name: str) -> Iterator[None]:
    """Wrap the renaming of a character to `name`, so that every ward stays on whom it covered.

    Each ward also stays on the open attempts that it applied to.
    """
    things, old = scene.things, roster.ref(character)
    unmarked = [one for one in things.live(Attempt) if one.step in OPEN and one.secrets.wards is None]
    before = {one.key: [ward.key for ward in on_target(scene, one.request)] for one in unmarked}
    for ward in things.all(Ward):
        # Only GMs name NPCs, so theirs is the one name that may be taken at its word.
        ward = ward.but(npcs=with_npc(ward.plan, ward.npcs, old)) if character.npc else ward
        own = ward.maker == character.key
        things.put(ward.calling({character.key: name}).but(maker_name=name) if own else ward)
    if character.npc:
        for attempt in things.live(Attempt):
            if plan := attempt.request.ward:
                things.put(attempt.with_secrets(npcs=with_npc(plan, attempt.secrets.npcs, old)))
    yield
    for attempt in unmarked:
        if [ward.key for ward in on_target(scene, attempt.request)] != before[attempt.key]:
            things.put(things.need(Attempt, attempt.key).with_secrets(wards=before[attempt.key]))


def subjects_in(scene: Scene, typed: str) -> tuple[str, ...]:
    """Return the subjects that were typed: one character's whole name, commas and all, or else a list of names."""
    return (typed,) if any(roster.knows(scene, one) for one in roster.called(scene, typed)) else names_in(typed)


def _bearer(scene: Scene, typed: str, maker: Character | None, players: dict[str, Named]) -> Named:
    """Return whom one typed subject means, with a key only if that is a player's character.

    Namesakes must be told apart, or one could take the other's ward.
    """
    if maker and fold(typed) in ("me", "self", "myself", fold(maker.name)):
        one = maker
    elif fold(typed) in players:
        return players[fold(typed)]
    elif any(roster.knows(scene, one) for one in roster.called(scene, typed)):
        one = roster.named(scene, typed)
    else:
        return Named(key="", name=resolved(typed, _names(players)))
    return Named(key="" if one.npc else one.key, name=typed if fold(typed) == fold(one.name) else one.name)


def plan_for(scene: Scene, rating: int, subjects: Iterable[str], maker: Character | None = None) -> WardPlan:
    """Return the plan of a ward on those typed subjects, each tied to the player's character that it means."""
    players = _players(scene, public=maker is not None and not maker.npc)
    typed = WardPlan(rating=rating, subjects=tuple(subjects)).subjects
    meant = (_bearer(scene, name, maker, players) for name in typed)
    people = {(one.key, fold(one.name)): one for one in meant}
    return WardPlan(
        rating=rating,
        subjects=tuple(one.name for one in people.values()),
        includes_maker=maker is not None and ("" if maker.npc else maker.key, fold(maker.name)) in people,
        named=tuple(one for one in people.values() if one.key),
    )


def strangers(scene: Scene, plan: WardPlan, public: bool = False) -> list[str]:
    """Return the subjects that are not characters, or with `public` not characters whom the table knows of."""
    listed = roster.known(scene) if public and not scene.is_gm else scene.things.listed(Character, public=public)
    known = {fold(one.label) for one in listed}
    return [] if plan.hexes else [subject for subject in plan.subjects if fold(subject) not in known]


def require_room(scene: Scene) -> None:
    """Refuse if the campaign already has as many wards as it may."""
    if scene.things.count(Ward) >= MAX_WARDS:
        raise Refusal(
            "A campaign holds at most {max_wards:,} wards.", "End some with `/gm wards` first.", max_wards=MAX_WARDS
        )


def confide(scene: Scene, note: Note, ward: Ward) -> None:
    """Tell the GMs a note about a ward.

    The note is filed under the ward's maker, even a deleted one, so that their words are erased with them.
    """
    scene.told.append(Told(note.but(who=ward.maker)))


def grant(scene: Scene, subject: str | None, rating: int) -> None:
    """Store a ward that a GM grants, with no roll and no maker."""
    scene.require_gm()
    require_room(scene)
    if not subject:
        raise Refusal("Say whom the ward covers: give subject as well as rating.")
    plan = plan_for(scene, rating, _subjects(scene, subject))
    scene.things.put(Ward(key=scene.things.new_key("g"), plan=plan))
    scene.confide(None, say("wards.granted", plan=plan.said, strangers=strangers(scene, plan)))


def _subjects(scene: Scene, typed: str) -> tuple[str, ...]:
    """Return the subjects that a GM typed.

    They may also give one that is warded already, as autocomplete offered it, which may be cut short.
    """
    known = [subject for ward in in_force(scene) for subject in ward.plan.subjects]
    start = fold(typed.removesuffix("…")) if len(typed.encode("utf-16-le")) // 2 >= _OFFERED - 1 else None
    whole = (one for one in known if fold(one) == fold(typed) or (start and fold(one).startswith(start)))
    name = next(whole, None)
    return (name,) if name else subjects_in(scene, typed)


def _called(scene: Scene, subjects: Sequence[str]) -> set[str]:
    """Return every folded name that those typed subjects may stand for."""
    players = aliases(scene)
    labelled = {fold(one.name) for subject in subjects for one in roster.called(scene, subject)}
    return labelled | {fold(name) for subject in subjects for name in (subject, resolved(subject, players))}


def marks_of(scene: Scene, typed: str) -> list[str]:
    """Return stand-ins for the typed subjects, which are short enough for a button to carry."""
    return sorted(fingerprint(name)[:_MARK] for name in _called(scene, _subjects(scene, typed)))


def marked(scene: Scene, marks: Collection[str]) -> list[Ward]:
    """Return for a GM the wards that have a subject with one of those stand-ins, which come from `marks_of`."""
    return [ward for ward in listed(scene) if any(fingerprint(one)[:_MARK] in marks for one in ward.plan.subjects)]


def _bearers(scene: Scene, ward: Ward) -> list[str]:
    """Return the key of each subject's character. A ward holds an NPC only by name until they are renamed."""
    return [key or _npc_called(scene, name) for name, key in zip(ward.plan.subjects, ward.bearers, strict=True)]


def told_apart(scene: Scene, wards: Sequence[Ward]) -> list[Ward]:
    """Return copies of the wards, for a GM alone to read, in which a subject with a namesake says whose they are."""
    if not wards:
        return []
    characters = {one.key: one for one in scene.things.listed(Character)}
    uses = Counter(fold(one.label) for one in characters.values())

    def labelled(name: str, key: str) -> str:
        if uses[fold(name)] < 2:
            return name
        one = characters.get(key or _npc_called(scene, name))
        if one is None:
            return name
        return roster.label(scene, one.label, one.key, one.owner)

    def relabelled(ward: Ward) -> Ward:
        subjects = tuple(map(labelled, ward.plan.subjects, ward.bearers))
        return ward if subjects == ward.plan.subjects else ward.but(plan=ward.plan.but(subjects=subjects))

    return list(map(relabelled, wards))


def _meant(scene: Scene, typed: Sequence[str], among: Iterable[Ward]) -> list[tuple[Ward, set[int]]]:
    """Return each ward on someone whom a GM typed, with their places among its subjects. Namesakes are left out."""
    names, players = _called(scene, typed), _players(scene)
    meant = {one.key for name in typed for one in roster.called(scene, name)}
    meant |= {players[fold(name)].key for name in typed if fold(name) in players}
    spared = {one.key for name in names for one in scene.things.named(Character, name)} - meant
    found = []
    for ward in among:
        called = [place for place, name in enumerate(ward.plan.subjects) if fold(name) in names]
        bearers = _bearers(scene, ward) if called else []
        if places := {place for place in called if bearers[place] not in spared}:
            found.append((ward, places))
    return found


def listed(scene: Scene, subject: str | None = None) -> list[Ward]:
    """Return for a GM every ward in force, or only those on the typed subjects."""
    scene.require_gm()
    if not subject:
        return in_force(scene)
    return [ward for ward, _ in _meant(scene, _subjects(scene, subject), in_force(scene))]


def made_by(scene: Scene, character: Character) -> list[Ward]:
    """Return the wards that a character raised, under the names that their player may read."""
    return [as_called(scene, ward, character.npc) for ward in scene.things.all(Ward) if ward.maker == character.key]


def granted_to(scene: Scene, character: Character) -> list[int]:
    """Return the ratings of the wards that GMs have granted to a character.

    A player's character is matched by key alone, or a player could look for wards by borrowing names.
    """
    target = TargetIdentity({fold(character.name)} if character.npc else set(), {character.key})
    return [ward.plan.rating for ward in scene.things.all(Ward) if not ward.maker and ward.covers(target)]


def _lift(scene: Scene, key: str, places: Collection[int] | None = None) -> None:
    """Lift a ward from the subjects at those places in its list, or else from all."""
    stored = scene.things.need(Ward, key)
    maker = scene.things.peek(Character, stored.maker)
    ward = as_called(scene, stored, npcs=not (maker and maker.owner))
    everywhere = set(range(len(ward.plan.subjects)))
    staying = everywhere.difference(places) if places else set()
    left = ward.only_on(staying) if staying else None
    by_gm = maker is not None and maker.owner not in (0, scene.caller.user)
    lifted = ward.only_on(everywhere - staying)
    note = say("wards.ended", plan=lifted.plan.said, left=left.plan.said if left else None, by_gm=by_gm)
    if left:
        scene.things.put(left)
    else:
        scene.things.drop(ward)
    if maker:
        scene.whisper(maker, note)
    else:
        confide(scene, note, ward)


def end(scene: Scene, key: str) -> None:
    """End the ward with that key. Refuse unless the caller is its maker's player or a GM."""
    ward = scene.things.get(Ward, key)
    maker = scene.things.peek(Character, ward.maker) if ward else None
    if ward is None or not scene.controls(maker.owner if maker else 0):
        raise Refusal("You have no such ward in force.", "See yours with `/flux status`.")
    _lift(scene, key)


def end_on(scene: Scene, subject: str | None, rating: int | None) -> None:
    """Lift, for a GM, the wards on the typed subjects, or only those of that rating.

    A ward that covers others too stays on them.
    """
    if not subject:
        raise Refusal("Say whose wards end.", "Give subject as well as end, or pick one from the menu of `/gm wards`.")
    scene.require_gm()
    names = _subjects(scene, subject)
    meant = _meant(scene, names, (ward for ward in in_force(scene) if rating in (None, ward.plan.rating)))
    if not meant:
        raise Refusal("No such ward is in force.", "List them with `/gm wards`.")
    ending = [ward for ward, _ in meant]
    warded = {key for ward in ending for key in _bearers(scene, ward)}
    for name in names:
        if not _meant(scene, [name], ending):
            raise Refusal(
                "No such ward is on {name}, so none was ended.", "List them with `/gm wards`.", name=tidy(name)
            )
        # One name must not end the wards of several namesakes.
        roster.require_one(scene, [one for one in roster.called(scene, name) if one.key in warded])
    for ward, places in meant:
        _lift(scene, ward.key, places)


def warded(scene: Scene, typed: str, _: str | None) -> Choices:
    """Suggest the subjects of wards that are not characters, and then the characters, with the warded ones first."""
    names = [subject for ward in listed(scene) for subject in ward.plan.subjects]
    words = (name for name in names if not scene.things.named(Character, name))
    theirs = sorted(known_names(scene, typed), key=lambda name: name not in names)
    return among(typed, dict.fromkeys((*words, *theirs)))
