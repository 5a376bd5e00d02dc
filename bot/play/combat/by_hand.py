"""This module changes hit points and conditions that are set rather than rolled, and applies a GM's lines."""

from collections.abc import Sequence

from bot.play.combat import changing, landing, placing, strikes
from bot.play.core import entries, roster
from bot.play.core.scene import Scene
from bot.play.fighters import copies, fields, lookup, storing, telling
from rules.base import Refusal
from rules.characters.character import Character
from rules.combat import harm, injury, sources
from rules.combat.harm import Wound
from rules.combat.strike import Strike
from rules.effects.clauses import (
    Burst,
    Clause,
    Control,
    Drain,
    Mark,
    Push,
    Spatial,
    Targets,
    Travel,
)
from rules.effects.conditions import MAX_CONDITIONS, Condition, ConditionPart
from rules.effects.line import read
from rules.maps.cells import cell_called
from rules.notes import say
from rules.spells.arcanist import MAX_TARGETS
from rules.text import split_names, suggestion, tidy


def _target(scene: Scene, name: str) -> Character:
    """Return the caller's own character of that name, or anyone's for a GM. A combatant is changed where they fight."""
    if not scene.is_gm and not any(one.owner == scene.caller.user for one in roster.called(scene, name)):
        raise Refusal(
            "That is not your own character, and only a GM changes anyone else by hand.",
            "Pick yours from the list, use `/attack` or `/cast`, or ask a GM.",
        )
    target = roster.take_part(scene, roster.named(scene, copies.meant(scene, name)))
    if target.encounter:
        lookup.on_card(scene, target.encounter)
    return target


def change_hp(scene: Scene, name: str, change: int) -> None:
    """Heal a character, or deal them damage that meets no armour. Their shields still absorb it."""
    before = _target(scene, name)
    if change >= 0:
        storing.store_and_tell(scene, *harm.mended(before, change, by_gm=scene.is_gm))
        return
    after, (wounded, *events) = harm.wounded(before, Wound(damage=-change, by="", stopped=0, lost=-change))
    assert isinstance(wounded, harm.Wounded)
    note = say(
        "combat.damaged",
        health=telling.health_to_tell(after, events),
        change=after.hp - before.hp,
        absorbed=wounded.wound.absorbed or None,
        hp=after.hp,
        max_hp=after.max_hp,
    )
    telling.tell(scene, after, note)
    unhurt = lookup.fighter(scene, before)
    after, death_checks = injury.death_checks(unhurt, after, scene.die)
    after, aim = injury.keeping_aim(unhurt, after, scene.die)
    storing.store_and_tell(scene, after, [*events, *death_checks, *aim])


def require_applicable(scene: Scene, effects: Sequence[Clause]) -> None:
    """Refuse a GM's line if it needs a caster, limits its targets, or inflicts a spell that the codex lacks."""
    for clause in effects:
        needs_a_place = isinstance(clause.what, Spatial) and not clause.what.lasts
        if needs_a_place or not clause.is_on_targets or isinstance(clause.what, Targets | Drain):
            raise Refusal(
                '"{clause}" is for a spell or an item, and here nobody casts. Leave it out, or reword it.',
                clause=clause,
            )
    entries.require_inflictable(scene, effects)


def _named_bearers(scene: Scene, typed: str) -> list[Character]:
    """Return the characters whom a GM named, with commas between them."""
    names = split_names(typed, lambda name: bool(roster.called(scene, name)))
    named = (roster.named(scene, copies.meant(scene, name)) for name in names)
    bearers = {one.key: one for one in named}
    if not 1 <= len(bearers) <= MAX_TARGETS:
        raise Refusal("Name 1 to {max_targets} targets, with commas between them.", max_targets=MAX_TARGETS)
    return [roster.take_part(scene, one) for one in bearers.values()]


def apply(scene: Scene, line: str, typed_targets: str, name: str) -> None:
    """Let a GM apply a line of effects with no roll. `name` is what its condition is called, and may be blank."""
    scene.require_gm()
    effects = read(line)
    if not effects:
        raise Refusal("There is nothing to apply.", "Give effects, such as hurt 3d cr: see `/help effects`.")
    if any(isinstance(one.what, Burst | Travel) for one in effects):
        _apply_on_map(scene, effects, typed_targets, name)
        return
    bearers = _named_bearers(scene, typed_targets)
    require_applicable(scene, effects)
    fights = {one.encounter for one in bearers if one.encounter}
    if len(fights) > 1:
        raise Refusal("Those are in different encounters. Apply it to one encounter at a time.")
    for key in fights:
        lookup.on_card(scene, key)

    strike = sources.of_gm(name or sources.UNNAMED, effects)
    _tell_name(scene, strike, name, bearers)
    strikes.apply(scene, strike, bearers)


def _tell_name(scene: Scene, strike: Strike, name: str, bearers: Sequence[Character]) -> None:
    """Tell the name that a GM gave to a line, if no condition will bear it."""
    if not name or any(map(strike.lays, strike.effects)):
        return
    if all(lookup.is_hidden(scene, one) for one in bearers):
        scene.confide(None, say("combat.applied", name=name))
    else:
        scene.tell(None, say("combat.applied", name=name))


def _apply_on_map(scene: Scene, effects: Sequence[Clause], typed: str, name: str) -> None:
    """Apply a line that bursts on a combatant or a cell, or that moves a combatant, who may be followed by a cell."""
    field = fields.need(scene, lookup.here(scene).key)
    strike = sources.of_gm(name or sources.UNNAMED, effects)
    placed = Burst | Push if strike.shape else Travel
    require_applicable(scene, [one for one in effects if one.on == "self" or not isinstance(one.what, placed)])
    if strike.shape and strike.shape.foes:
        raise Refusal("Nobody casts here, so nobody has foes. Leave foes out.")

    names = split_names(typed, lambda name: bool(roster.called(scene, name)))
    cells = [cell for one in names if not roster.called(scene, one) and (cell := cell_called(one))]
    others = [one for one in names if roster.called(scene, one) or not cell_called(one)]
    bearers = [changing.combatant_called(scene, field.encounter, one)[1] for one in others]
    aim = next((placing.require_floor(scene, field, cell) for cell in cells), None)

    if strike.shape:
        if len(names) != 1:
            raise Refusal("A burst falls on one combatant or one cell, and finds the rest. Give one.")
        named = next(iter(bearers), None)
        falls = landing.in_area(scene, field, None, strike, aim or field.cell_of(bearers[0]), named, None)
        _tell_name(
            scene, strike, name, [field.fight.characters[one.key] for one in falls.targets if not isinstance(one, str)]
        )
        strikes.apply_to(scene, falls)
        return
    if len(bearers) != 1 or len(cells) != bool(strike.teleport):
        raise Refusal("Give the one combatant who goes and, for a teleport, then the cell: Goblin, C3.")
    _tell_name(scene, strike, name, bearers)
    landing.travel(scene, bearers[0], strike, aim)
    strikes.apply(scene, strike, bearers)


def _lay_with_effects(scene: Scene, bearer: Character, condition: Condition, line: str) -> None:
    if not scene.is_gm:
        raise Refusal("Only a GM can lay a condition with effects. Ask one, or leave effects out.")
    effects = read(line)
    for clause in effects:
        if not clause.what.lasts:
            raise Refusal(
                '"{instant}" happens at once, so a condition cannot hold it.',
                "Use `/gm apply` for that.",
                instant=clause,
            )
    require_applicable(scene, effects)
    if condition.control:
        effects = (Clause(what=Control()), *effects)
    elif all(isinstance(one.what, Mark) for one in effects):
        effects = (Clause(what=Mark(name=condition.name)), *effects)
    if condition.turns:
        # Its turns are the most that any part lasts, even one that waits for an attack.
        effects = tuple(one.but(turns=one.turns or str(condition.turns)) for one in effects)
    strikes.apply(scene, sources.of_gm(condition.name, effects), [bearer])


def _require_player_may_lay(bearer: Character, condition: Condition) -> None:
    if condition.control:
        raise Refusal("Only a GM can lay a condition that controls. Ask one, or leave control out.")
    held = bearer.fighting.condition(condition.name)
    if held and not held.player_lifts:
        raise Refusal(
            "Only a GM can change {held}, since you did not lay it. Ask one, or use another name.", held=held.name
        )


def lay(scene: Scene, name: str, called: str, turns: int | None, *, control: bool, line: str = "") -> None:
    """Lay a condition by hand on the character of that name. Only a GM's may control, or hold a line of effects."""
    bearer = _target(scene, name)
    condition = Condition(given=called, parts=(ConditionPart(what=Control() if control else None, turns=turns),))
    if line:
        _lay_with_effects(scene, bearer, condition, line)
        return
    if not scene.is_gm:
        _require_player_may_lay(bearer, condition)
        condition = condition.but(own=True)
    after, events = harm.laid(bearer, condition)
    if harm.NoRoom(condition) in events:
        raise Refusal(
            "{bearer} has {max_conditions} conditions, which is the most. Lift one with remove first.",
            bearer=bearer.name,
            max_conditions=MAX_CONDITIONS,
        )
    storing.store_and_tell(scene, after, events)


def lift(scene: Scene, name: str, called: str) -> None:
    """Lift a condition by hand from the character of that name."""
    bearer = _target(scene, name)
    held = bearer.fighting.condition(called)
    if held is None:
        raise Refusal(
            "{bearer} has no condition called {called}.{hint}",
            "See theirs with `/flux status`.",
            bearer=bearer.name,
            called=tidy(called),
            hint=suggestion(called, (one.name for one in bearer.fighting.conditions)),
        )
    if not scene.is_gm and not held.player_lifts:
        raise Refusal("Only a GM can lift {held}, since you did not lay it. Ask one.", held=held.name)
    # Unlike the rules' own ending of a passing state, this is always told.
    telling.tell(scene, bearer, say("combat.lifted", conditions=held.called), telling.audience_of(held))
    after, _ = harm.lifted(bearer, held)
    storing.store(scene, after)
