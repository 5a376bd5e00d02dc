"""Telling what became of a spell."""

from collections.abc import Iterable
from typing import Any

from bot.play.core import inbox_items
from bot.play.core.scene import Scene, Told
from bot.play.fighters import lookup
from rules.characters.character import Character
from rules.combat.encounter import Encounter
from rules.combat.strike import of_spell, unread
from rules.effects.words import left_in_words
from rules.notes import say
from rules.spells.arcanist import Concentration, Target
from rules.spells.casting import Broken, Cause, Effect, Event, Fired, Gathered, Overloaded


def in_sight(scene: Scene, npc: Character, aims: Iterable[Target], *, unseen: bool = False) -> tuple[Target, ...]:
    """Return those of an NPC's targets that the table may hear of. With `unseen`, the NPC is acting in secret."""
    encounter = scene.things.peek(Encounter, npc.encounter)
    seen = set(encounter.in_view if encounter else ())
    if not unseen:
        seen.add(npc.key)

    def is_secret(aim: Target) -> bool:
        if isinstance(aim, str):
            # A name is left as text when its bearer is out of reach.
            return any(not one.met for one in scene.things.named(Character, aim))
        return aim.key not in seen and not getattr(scene.things.peek(Character, aim.key), "owner", 0)

    return tuple(aim for aim in aims if not is_secret(aim))


def _aimed(
    scene: Scene, caster: Character, casting: Concentration, what: str, values: dict[str, Any], **more: Any
) -> Told:
    aims = in_sight(scene, caster, casting.targets) if caster.npc and not casting.unseen else casting.targets
    return scene.tell(
        caster, say(what, spell=casting.spell.name, targets=aims, **values), unseen=casting.unseen, **more
    )


def _overloaded(scene: Scene, caster: Character, event: Overloaded) -> None:
    cost = {} if event.effect is Effect.PULSE else {event.effect.name.lower(): event.amount}
    cause = "pushed" if event.pushed else "chained"
    told = scene.tell(caster, say("casting.overload", effect=event.effect, cause=cause, **cost))
    if event.effect is Effect.PULSE:
        inbox_items.leave(scene, "pulse", told.note, told.public is None)


def _fired(scene: Scene, caster: Character, casting: Concentration) -> None:
    spell = casting.spell
    price = {"cost": spell.cost or None, "cooldown": spell.cooldown or None}
    left = {"unread": unread(spell), "left": left_in_words(spell.left, bool(spell.description))}
    # Where the bot applies the spell, its outcome says what it does, unless the description may promise more.
    described = left["unread"] or spell.left is None or of_spell(lookup.fighter(scene, caster), spell) is None
    description = spell.description if described else ""
    told = _aimed(scene, caster, casting, "casting.fires", {**price, "description": description, **left})
    # A player's Next began the turn, so no GM is there to be answered.
    if not told.public and not scene.is_gm:
        inbox_items.leave(scene, "spell", told.note, True)


def tell(scene: Scene, caster: Character, events: Iterable[Event], cause: str = "") -> None:
    """`cause` is what someone typed as their reason for stopping."""
    for event in events:
        match event:
            case Overloaded():
                _overloaded(scene, caster, event)
            case Gathered(casting, spent):
                progress = (casting.gathered, casting.spell.cost)
                _aimed(scene, caster, casting, "casting.gathering", {"spent": spent}, progress=progress)
            case Fired(casting):
                _fired(scene, caster, casting)
            case Broken(casting, lost, returned, why):
                reason = {"typed": cause} if why is Cause.CHOICE else {"cause": why}
                note = say("casting.broken", spell=casting.spell.name, lost=lost, returned=returned, **reason)
                scene.tell(caster, note, unseen=casting.unseen)
