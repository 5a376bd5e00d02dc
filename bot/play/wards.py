"""Wards in force, and whom typed names mean."""

from collections.abc import Collection, Iterable

from bot.play import roster
from bot.play.scene import Scene, Told
from bot.store.records import Player
from rules.base import Refusal
from rules.character import Character
from rules.fluxon.wards import MAX_WARDS as MAX_WARDS
from rules.fluxon.wards import Ward, WardPlan, meant_by, names_in, resolved
from rules.notes import Note, say
from rules.text import fingerprint, fold

_OFFERED = 100
"""Autocomplete cuts a longer name short."""
_MARK = 6


def ward_mark(subject: str) -> str:
    """Stands for every ward on someone, so that undo can tell which rolls relied on there being none."""
    return f"on{fingerprint(subject)}"


def aliases(scene: Scene, public: bool = False, within: str | None = None) -> dict[str, str]:
    """From a player's folded name, or a mention of them, to their character. A character's own name comes first.

    `within` is text that the names must occur in, which spares looking up everyone else's characters.
    """
    text, found = None if within is None else fold(within), dict[str, set[str]]()
    for player in scene.things.all(Player) if text != "" else ():
        present = scene.caller.name if player.key == str(scene.caller.user) else ""
        called = map(fold, (player.name, present, f"<@{player.key}>"))
        names = [name for name in called if name and (text is None or name in text)]
        if names and (played := _played_by(scene, player)):
            for name in names:
                found.setdefault(name, set()).add(played)
    return {name: meant.pop() for name, meant in found.items() if len(meant) == 1 and not _taken(scene, name, public)}


def _played_by(scene: Scene, player: Player) -> str:
    """The name of their active character, or else of their first. A GM's active one may be an NPC."""
    if (active := scene.things.peek(Character, player.active)) and str(active.owner) == player.key:
        return active.name
    return next((one.label for one in scene.things.listed(Character) if str(one.owner) == player.key), "")


def _taken(scene: Scene, name: str, public: bool) -> bool:
    return any(one.met or not public for one in scene.things.named(Character, name))


def aimed_at(scene: Scene, target: str) -> set[str]:
    """Every folded name under which a ward would cover that target."""
    if not (target and scene.things.count(Ward)):
        return meant_by(target, {})
    players = aliases(scene)
    names = meant_by(target, players)
    return names | {player for player, character in players.items() if fold(character) in names}


def subjects_in(scene: Scene, typed: str) -> tuple[str, ...]:
    """One character's whole name, commas and all, or else a list."""
    return (typed,) if _taken(scene, typed, public=not scene.is_gm) else names_in(typed)


def plan_for(scene: Scene, rating: int, subjects: Iterable[str], maker: Character | None = None) -> WardPlan:
    players = aliases(scene, public=maker is not None and not maker.npc)
    players |= dict.fromkeys(("me", "self", "myself"), maker.name) if maker else {}
    people = {fold(name): name for typed in subjects for name in [resolved(typed, players)]}
    own = maker is not None and fold(maker.name) in people
    plan = WardPlan(rating=rating, subjects=tuple(people.values()), includes_maker=own)
    return plan.but(named=roster.meant_by(scene, plan.subjects))


def strangers(scene: Scene, plan: WardPlan, public: bool = False) -> list[str]:
    """The subjects that are no character, or with `public` none whom the table knows of."""
    known = {fold(one.label) for one in scene.things.listed(Character, public=public)}
    return [] if plan.hexes else [subject for subject in plan.subjects if fold(subject) not in known]


def require_room(scene: Scene) -> None:
    if scene.things.count(Ward) >= MAX_WARDS:
        raise Refusal(f"A campaign holds at most {MAX_WARDS:,} wards. End some with /gm wards first.")


def confide(scene: Scene, label: Note | str, ward: Ward) -> None:
    """The words are its maker's, even a deleted one's, and are erased with them."""
    note = label if isinstance(label, Note) else Note(label=label, text=ward.plan.text)
    scene.told.append(Told(note.but(who=ward.maker)))


def grant(scene: Scene, subject: str | None, rating: int) -> None:
    scene.require_gm()
    require_room(scene)
    if not subject:
        raise Refusal("Say whom the ward covers: give subject as well as rating.")
    plan = plan_for(scene, rating, _subjects(scene, subject))
    scene.things.put(Ward(key=scene.things.new_key("g"), plan=plan))
    scene.confide(None, say("wards.granted", plan=plan.said, strangers=strangers(scene, plan)))


def _subjects(scene: Scene, typed: str) -> tuple[str, ...]:
    """A GM may also give a subject that is warded already, as autocomplete offered it."""
    known = [subject for ward in scene.things.all(Ward) for subject in ward.plan.subjects]
    start = fold(typed.removesuffix("…")) if len(typed.encode("utf-16-le")) // 2 >= _OFFERED - 1 else None
    whole = (one for one in known if fold(one) == fold(typed) or (start and fold(one).startswith(start)))
    return (name,) if (name := next(whole, None)) else subjects_in(scene, typed)


def _called(scene: Scene, typed: str) -> set[str]:
    players, subjects = aliases(scene), _subjects(scene, typed)
    return {fold(name) for subject in subjects for name in (subject, resolved(subject, players))}


def marks_of(scene: Scene, typed: str) -> list[str]:
    """Stand-ins for the subjects typed, short enough for a button to carry."""
    return sorted(fingerprint(name)[:_MARK] for name in _called(scene, typed))


def marked(scene: Scene, marks: Collection[str]) -> list[Ward]:
    return [ward for ward in listed(scene) if any(fingerprint(one)[:_MARK] in marks for one in ward.plan.subjects)]


def listed(scene: Scene, subject: str | None = None) -> list[Ward]:
    scene.require_gm()
    names = _called(scene, subject) if subject else None
    return [ward for ward in scene.things.all(Ward) if names is None or ward.plan.covers_any(names)]


def made_by(scene: Scene, character: Character) -> list[Ward]:
    return [ward for ward in scene.things.all(Ward) if ward.maker == character.key]


def granted_to(scene: Scene, character: Character) -> list[int]:
    """Their ratings. By key as well as name, or a player could look for wards by borrowing names."""
    plans = (ward.plan for ward in scene.things.all(Ward) if not ward.maker)
    theirs = (plan for plan in plans if character.npc or any(one.key == character.key for one in plan.named))
    return [plan.rating for plan in theirs if plan.covers_any({fold(character.name)})]


def _lift(scene: Scene, ward: Ward, left: WardPlan | None) -> None:
    lifted = ward.plan.less(set(map(fold, left.subjects if left else ()))) or ward.plan
    maker = scene.things.peek(Character, ward.maker)
    by_gm = maker is not None and maker.owner not in (0, scene.caller.user)
    note = say("wards.ended", plan=lifted.said, left=left and left.said, by_gm=by_gm)
    if left:
        scene.things.put(ward.but(plan=left))
    else:
        scene.things.drop(ward)
    if maker:
        scene.whisper(maker, note)
    else:
        confide(scene, note, ward)


def end(scene: Scene, key: str) -> None:
    ward = scene.things.get(Ward, key)
    maker = scene.things.peek(Character, ward.maker) if ward else None
    if ward is None or not scene.controls(maker.owner if maker else 0):
        raise Refusal("You have no such ward in force. See yours with /flux status.")
    _lift(scene, ward, None)


def end_on(scene: Scene, subject: str | None, rating: int | None) -> None:
    """A ward that covers others too stays on them."""
    if not subject:
        raise Refusal("Say whose wards end: give subject as well as end, or pick one from the menu of /gm wards.")
    wards = [ward for ward in listed(scene, subject) if rating in (None, ward.plan.rating)]
    if not wards:
        raise Refusal("No such ward is in force. List them with /gm wards.")
    names = _called(scene, subject)
    for ward in wards:
        _lift(scene, ward, ward.plan.less(names))
