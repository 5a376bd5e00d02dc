"""Telling what befalls a fighter. Of an NPC the table gets the outcome and its state of health, never the sum."""

from collections.abc import Iterable

from bot.play.combat import lookup
from bot.play.core.scene import Scene
from bot.play.spells import telling
from rules.characters.character import Character
from rules.combat import harm, turn
from rules.combat.conditions import MAX_CONDITIONS, Condition
from rules.combat.harm import Health, Wound
from rules.notes import Note, say
from rules.wording import Said, phrase


def tell(scene: Scene, character: Character, note: Note, secret: bool = False) -> None:
    scene.tell(character, note, unseen=secret or lookup.unseen(scene, character))


def state(character: Character, events: Iterable[turn.Event] = ()) -> Health | None:
    """A player's HP is shown instead, and going out has a note of its own."""
    return harm.health(character) if character.npc and harm.WentOut() not in events else None


def working(wound: Wound, after: Character) -> Said:
    through = wound.damage - wound.stopped
    scaled = {"through": through, "factor": str(wound.factor)} if wound.factor != 1 and through > 0 else {}
    figures = {"damage": wound.damage, "by": wound.by, "stopped": wound.stopped, "lost": wound.lost}
    reeling = after.hp <= 0 and not harm.is_out(after)
    return phrase("combat.wound", reeling=reeling, hp=after.hp, max_hp=after.max_hp, **figures, **scaled)


def lifted(scene: Scene, character: Character, conditions: Iterable[Condition], secret: bool = False) -> None:
    for condition in conditions:
        tell(scene, character, say("combat.lifted", conditions=condition.name), secret or condition.unseen)


def events(scene: Scene, character: Character, happened: list[turn.Event]) -> None:
    for event in happened:
        match event:
            case harm.WentOut():
                tell(scene, character, say("combat.out"))
            case harm.Laid(one):
                note = say(
                    "combat.laid", condition=one.name, turns=one.turns, control=one.control, burns=bool(one.damage)
                )
                tell(scene, character, note, one.unseen)
            case harm.NoRoom(one):
                tell(scene, character, say("combat.no_room", condition=one.name, most=MAX_CONDITIONS), one.unseen)
            case turn.Suffered(one, wound, after, turns):
                health = None if harm.is_out(after) else state(after)
                sums = {"damage": wound.damage, "wound": working(wound, after), "turns": turns}
                tell(scene, character, say("combat.suffers", condition=one.name, health=health, **sums), one.unseen)
            case turn.Endured(roll):
                tell(scene, character, say("combat.endures", up=roll.success).but(roll=roll), secret=True)
            case turn.Controlled(one):
                tell(scene, character, say("combat.controlled", condition=one.name), one.unseen)
            case harm.Lifted(conditions):
                lifted(scene, character, conditions)
            case _:
                telling.tell(scene, character, [event])
