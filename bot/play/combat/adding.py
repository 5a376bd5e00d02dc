"""This module makes copies of an NPC, or plain enemies, and puts them into a fight."""

from collections.abc import Sequence
from itertools import islice

from bot.play.combat import entering, placing
from bot.play.combat.joining import join, require_room
from bot.play.combat.numbering import hidden_copies, numbered, renumber
from bot.play.core import budgeting, roster, sizes
from bot.play.core.scene import Scene
from bot.play.core.sizes import MAX_NPCS
from bot.play.fighters import copies, lookup
from rules.base import Refusal
from rules.characters.character import Character
from rules.combat.encounter import Encounter, speed_among
from rules.effects.clauses import Side
from rules.maps.cells import Cell
from rules.notes import say
from rules.text import fold, tidy


def _model(scene: Scene, encounter: Encounter, name: str, hp: int | None) -> Character:
    """Return the character to make copies from: the NPC of that name, or else a plain one made on the spot.

    Refuse the name of a player's character.
    """
    namesakes = roster.called(scene, name)
    if original := next((one for one in namesakes if one.npc), None):
        return copies.fresh(original, hp)
    if namesakes:
        raise Refusal(
            "{name} is a player's character.",
            "Bring them in with `/combat join`, or name an NPC.",
            name=namesakes[0].name,
        )
    speed = speed_among(lookup.present(scene, encounter).values())
    plain = Character(key=copies.UNSTORED, owner=0, name=tidy(name), lent_speed=speed)
    if hp:
        plain = plain.with_max_hp(hp)
    scene.confide(None, say("combat.plain", name=plain.name, hp=plain.hp))
    return plain


def add(
    scene: Scene,
    encounter: Encounter,
    name: str,
    count: int,
    hp: int | None,
    initiative: float | None,
    *,
    hidden: bool,
    called: str | None = None,
    side: Side | None = None,
    at: str | None = None,
) -> None:
    """Let a GM add copies of the NPC of that name, or plain enemies if there is no such NPC."""
    scene.require_gm()
    cells = [entering.cell_given(scene, encounter, at)] * count
    model = _model(scene, encounter, name, hp)
    add_copies(scene, encounter, model, cells, initiative, hidden=hidden, called=called, side=side)


def add_copies(
    scene: Scene,
    encounter: Encounter,
    model: Character,
    cells: Sequence[Cell | None],
    initiative: float | None,
    *,
    hidden: bool,
    called: str | None,
    side: Side | None,
) -> None:
    """Make a numbered copy of `model` for each of the `cells`, which are None where none was given.

    A single copy that is `called` by a name that nobody else has goes without a number.
    """
    count = len(cells)
    require_room(scene, encounter, count)
    if scene.things.count(Character, 0) + count > MAX_NPCS:
        raise Refusal(
            "The limit is {max_npcs:,} NPCs, and copies count.",
            "Free some with `/character delete`.",
            max_npcs=MAX_NPCS,
        )
    scene.discreet = True
    if called is not None:
        model = model.but(name=called)
    spots = entering.spots_for(scene, encounter, model, side or "enemy", cells, hidden=hidden)
    alone = called is not None and count == 1 and not roster.called(scene, model.name)
    for unseen in (False, True):
        some = [spot for spot in spots if bool(spot and spot.unseen) == unseen]
        if not some:
            continue
        names = [model.name] if alone else _names(scene, encounter.key, model.name, len(some), hidden=hidden or unseen)
        for new, spot in zip(names, some, strict=True):
            with budgeting.on_copies_of(model.name):
                copy = roster.take_part(scene, model.but(key=scene.things.new_key("n"), name=new), hidden)
                join(scene, scene.things.need(Encounter, encounter.key), copy, initiative, model.key, side, spot)
    placing.look_around(scene, encounter.key)
    sizes.require_room(scene)


def _names(scene: Scene, encounter_key: str, name: str, count: int, *, hidden: bool) -> list[str]:
    """Return the names of new copies.

    A gap in the numbers would give hidden copies away, so those yield theirs to new ones that are seen.
    """
    lurking = hidden_copies(scene, scene.things.need(Encounter, encounter_key))
    taken = {fold(one.label) for one in scene.things.listed(Character, owner=0)}
    names = list(islice(numbered(name, taken if hidden else taken - lurking.keys()), count))
    spare = numbered(name, taken | set(map(fold, names)))
    for lurker in filter(None, map(lurking.get, map(fold, names))):
        renumber(scene, lurker, next(spare))
    return names
