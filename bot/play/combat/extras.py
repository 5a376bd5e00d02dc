"""Enemies by the handful, who last as long as their encounter."""

from collections.abc import Container, Iterator
from itertools import count as counting

from bot.play.characters.lifecycle import MAX_NPCS
from bot.play.combat import copies, joining, lookup
from bot.play.core import roster
from bot.play.core.scene import Scene
from rules.base import Refusal
from rules.characters.character import Character
from rules.combat.conditions import Fighting
from rules.combat.encounter import Encounter, speed_among
from rules.notes import say
from rules.text import fold, tidy


def _model(scene: Scene, encounter: Encounter, name: str, hp: int | None) -> Character:
    """Whatever the original has been through, its copies start fresh."""
    namesakes = roster.called(scene, name)
    if original := next((one for one in namesakes if one.npc), None):
        arcanist = original.arcanist and original.arcanist.renewed()
        fluxon = original.fluxon and original.fluxon.let_go().but(channelling=None)
        most = hp or original.max_hp
        idle = {"fighting": Fighting(), "known": False, "attempt": "", "encounter": "", "number": 0}
        return original.but(hp=most, max_hp=most, arcanist=arcanist, fluxon=fluxon, **idle)
    if namesakes:
        raise Refusal(
            f"{namesakes[0].name} is a player's character.", "Bring them in with `/combat join`, or name an NPC."
        )
    speed = speed_among(lookup.present(scene, encounter).values())
    plain = Character(key="n", owner=0, name=tidy(name), basic_speed=speed)
    plain = plain.with_max_hp(hp) if hp else plain
    scene.confide(None, say("combat.plain", name=plain.name, hp=plain.hp))
    return plain


def _numbered(name: str, taken: Container[str]) -> Iterator[str]:
    names = (f"{copies.stem(name)} {number}" for number in counting(1))
    return (one for one in names if fold(one) not in taken)


def add(
    scene: Scene, encounter: Encounter, name: str, count: int, hp: int | None, initiative: float | None, hidden: bool
) -> None:
    scene.require_gm()
    joining.require_room(scene, encounter, count)
    if scene.things.count(Character, 0) + count > MAX_NPCS:
        raise Refusal(f"The limit is {MAX_NPCS:,} NPCs, and copies count.", "Free some with `/character delete`.")
    scene.discreet = True
    model = _model(scene, encounter, name, hp)
    # A gap in the numbers would give hidden copies away, so they yield theirs to those that are seen.
    present = lookup.present(scene, encounter)
    lurking = {fold(present[one.key].name): one for one in encounter.combatants if one.extra and one.hidden}
    taken = {fold(one.label) for one in scene.things.listed(Character, owner=0)}
    free = _numbered(model.name, taken if hidden else taken - lurking.keys())
    names = [next(free) for _ in range(count)]
    spare = _numbered(model.name, taken | set(map(fold, names)))
    for new in names:
        if lurker := lurking.get(fold(new)):
            renamed = scene.things.put(present[lurker.key].but(name=next(spare)))
            scene.confide(renamed, say("combat.renumbered", was=new))
            if copies.is_as_made(lurker, present[lurker.key]):
                lurker = lurker.but(made_as=renamed.name)
            scene.things.put(scene.things.need(Encounter, encounter.key).with_combatant(lurker))
        copy = roster.take_part(scene, model.but(key=scene.things.new_key("n"), name=new), hidden)
        joining.join(scene, scene.things.need(Encounter, encounter.key), copy, initiative, extra=True)
