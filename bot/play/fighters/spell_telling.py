"""This module tells what became of a spell, and chooses which of an NPC's targets the table may hear of."""

from collections.abc import Iterable

from bot.play.core import inbox_items
from bot.play.core.scene import Audience, Scene, Told
from bot.play.fighters import fields, lookup
from rules.characters.character import Character
from rules.combat.sources import compile_spell
from rules.effects.clauses import movement_in
from rules.effects.words import in_words, left_in_words
from rules.maps.cells import cell_called
from rules.notes import Note, say
from rules.spells.arcanist import Concentration, Target
from rules.spells.casting import Broken, Cause, Effect, Event, Fired, Gathered, Overloaded


def in_sight(scene: Scene, npc: Character, targets: Iterable[Target], audience: Audience) -> tuple[Target, ...]:
    """Return those of an NPC's targets that the table may hear of. `audience` says who sees the NPC act."""
    encounter = lookup.of(scene, npc)
    seen = set(encounter.in_view if encounter else ())
    if audience is Audience.TABLE:
        seen.add(npc.key)

    def is_secret(target: Target) -> bool:
        if isinstance(target, str) and (cell := cell_called(target)) and (field := fields.of(scene, encounter)):
            return cell not in field.in_sight
        if isinstance(target, str):
            # A name is left as text when its bearer is out of reach.
            return any(not one.met for one in scene.things.named(Character, target))
        return target.key not in seen and not lookup.owner(scene, target.key)

    return tuple(target for target in targets if not is_secret(target))


def to_announce(scene: Scene, actor: Character, targets: Iterable[Target], audience: Audience) -> tuple[Target, ...]:
    """Return the targets to name in the note that announces an act. An NPC's public note leaves out the secret ones."""
    if actor.npc and audience is Audience.TABLE:
        return in_sight(scene, actor, targets, audience)
    return tuple(targets)


def audience_of(casting: Concentration) -> Audience:
    """Return who hears of this spell if its caster is an NPC."""
    return Audience.of(hidden=casting.unseen)


def _tell_of_spell(scene: Scene, caster: Character, casting: Concentration, note: Note) -> Told:
    return scene.tell(caster, note, audience_of(casting))


def _targets_of(scene: Scene, caster: Character, casting: Concentration) -> tuple[Target, ...]:
    return to_announce(scene, caster, casting.targets, audience_of(casting))


def _overloaded(scene: Scene, caster: Character, event: Overloaded) -> None:
    cost = {} if event.effect is Effect.PULSE else {event.effect.name.lower(): event.amount}
    cause = "pushed" if event.pushed else "chained"
    told = scene.tell(caster, say("casting.overload", effect=event.effect, cause=cause, **cost))
    if event.effect is Effect.PULSE:
        inbox_items.leave(scene, "pulse", told.note, hidden=told.public is None)


def _gathered(scene: Scene, caster: Character, casting: Concentration, *, influx_spent: bool) -> None:
    targets = _targets_of(scene, caster, casting)
    note = say("casting.gathering", spell=casting.spell.name, targets=targets, spent=influx_spent)
    _tell_of_spell(scene, caster, casting, note.but(progress=(casting.gathered, casting.spell.cost)))


def _fired(scene: Scene, caster: Character, casting: Concentration) -> None:
    spell = casting.spell
    fighter = lookup.fighter(scene, caster)
    compiled = compile_spell(spell, on_map=fighter.on_map)
    movement = () if fighter.on_map else map(in_words, movement_in(spell.effects))
    # Where the bot applies the spell, its outcome says what it does, unless the description may promise more.
    may_promise_more = bool(compiled.unread) or spell.left is None
    is_described = may_promise_more or not compiled.is_applied_by(fighter)
    note = say(
        "casting.fires",
        spell=spell.name,
        targets=_targets_of(scene, caster, casting),
        cost=spell.cost or None,
        cooldown=spell.cooldown or None,
        description=spell.description if is_described else "",
        unread=(*compiled.unread, *movement),
        left=left_in_words(spell.left, described=bool(spell.description)),
    )
    told = _tell_of_spell(scene, caster, casting, note)
    # A player's Next began the turn, so no GM is there to be answered.
    if not told.public and not scene.is_gm:
        inbox_items.leave(scene, "spell", told.note, hidden=True)


def tell(scene: Scene, caster: Character, events: Iterable[Event], typed_cause: str = "") -> None:
    """Tell each of a spell's events. `typed_cause` is the reason that someone gave for stopping."""
    for event in events:
        match event:
            case Overloaded():
                _overloaded(scene, caster, event)
            case Gathered(casting, influx_spent):
                _gathered(scene, caster, casting, influx_spent=influx_spent)
            case Fired(casting):
                _fired(scene, caster, casting)
            case Broken(casting, lost, returned, cause):
                reason = {"typed": typed_cause} if cause is Cause.CHOICE else {"cause": cause}
                note = say("casting.broken", spell=casting.spell.name, lost=lost, returned=returned, **reason)
                _tell_of_spell(scene, caster, casting, note)
