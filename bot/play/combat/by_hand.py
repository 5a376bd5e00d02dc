"""Hit points and conditions that are set rather than rolled."""

from collections.abc import Sequence

from bot.play.combat import strikes
from bot.play.core import roster
from bot.play.core.scene import Scene
from bot.play.fighters import copies, lookup, telling
from rules.base import Refusal
from rules.characters.character import Character
from rules.combat import harm, injury
from rules.combat.harm import Wound
from rules.combat.running import UNNAMED
from rules.combat.strike import applied
from rules.effects.clauses import Clause, Control, Drain, Inflict, Mark, Targets
from rules.effects.conditions import MAX_CONDITIONS, Condition, ConditionPart
from rules.effects.line import read
from rules.notes import say
from rules.spells.arcanist import MAX_TARGETS
from rules.spells.spell import Spell
from rules.text import fingerprint, suggestion, tidy


def _target(scene: Scene, name: str) -> Character:
    """The caller's own, or anyone's for a GM. What is done to a combatant is told where they fight."""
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
    before = _target(scene, name)
    if change >= 0:
        strikes.play_out(scene, *harm.mended(before, change))
        return
    after, (wounded, *events) = harm.wounded(before, Wound(-change, "", 0, -change))
    absorbed = wounded.wound.absorbed if isinstance(wounded, harm.Wounded) else 0
    figures = {"change": after.hp - before.hp, "hp": after.hp, "max_hp": after.max_hp, "absorbed": absorbed or None}
    telling.tell(scene, after, say("combat.damaged", health=telling.state(after, events), **figures))
    after, checks = injury.death_checks(lookup.fighter(scene, before), after, scene.die)
    strikes.play_out(scene, after, [*events, *checks])


def require_applicable(scene: Scene, effects: Sequence[Clause], has_maker: bool = False) -> None:
    """For a line that is applied with no roll, and perhaps by nobody."""
    for clause in effects:
        what = clause.what
        if isinstance(what, Targets) or (not has_maker and (clause.on == "self" or isinstance(what, Drain))):
            raise Refusal(
                '"{clause}" is for a spell or an item, and here nobody casts. Leave it out, or reword it.',
                clause=clause,
            )
        if isinstance(what, Inflict) and not scene.things.peek(Spell, fingerprint(what.spell)):
            raise Refusal(
                "The codex has no spell called {spell} to inflict.", "See them with `/spell list`.", spell=what.spell
            )


def apply_to(scene: Scene, effects: Sequence[Clause], bearers: Sequence[Character], name: str = "") -> None:
    require_applicable(scene, effects)
    if len(fights := {one.encounter for one in bearers} - {""}) > 1:
        raise Refusal("Those are in different encounters. Apply it to one encounter at a time.")
    for key in fights:
        lookup.on_card(scene, key)
    strike = applied(name or UNNAMED, effects)
    if name and not any(map(strike.lays, effects)):
        seen = not all(lookup.unseen(scene, one) for one in bearers)
        (scene.tell if seen else scene.confide)(None, say("combat.applied", name=name))
    strikes.apply(scene, strike, bearers)


def named_targets(scene: Scene, typed: str) -> list[Character]:
    """A name may hold commas of its own, so the longest run of parts that is someone's wins."""
    parts, found = typed.split(","), {}
    while parts:
        size = next((n for n in range(len(parts), 1, -1) if roster.called(scene, tidy(",".join(parts[:n])))), 1)
        if name := tidy(",".join(parts[:size])):
            one = roster.named(scene, copies.meant(scene, name))
            found[one.key] = one
        parts = parts[size:]
    if not 1 <= len(found) <= MAX_TARGETS:
        raise Refusal("Name 1 to {max_targets} targets, with commas between them.", max_targets=MAX_TARGETS)
    return [roster.take_part(scene, one) for one in found.values()]


def apply(scene: Scene, line: str, typed: str, name: str) -> None:
    scene.require_gm()
    if not (effects := read(line)):
        raise Refusal("There is nothing to apply.", "Give effects, such as hurt 3d cr: see `/help effects`.")
    apply_to(scene, effects, named_targets(scene, typed), name)


def _lay_effects(scene: Scene, bearer: Character, condition: Condition, line: str) -> None:
    if not scene.is_gm:
        raise Refusal("Only a GM can lay a condition with effects. Ask one, or leave effects out.")
    effects = read(line)
    if instant := next((one for one in effects if not one.what.lasts), None):
        raise Refusal(
            '"{instant}" happens at once, so a condition cannot hold it.', "Use `/gm apply` for that.", instant=instant
        )
    require_applicable(scene, effects)
    if condition.control:
        effects = (Clause(what=Control()), *effects)
    elif all(isinstance(one.what, Mark) for one in effects):
        effects = (Clause(what=Mark(name=condition.name)), *effects)
    # Its turns are the most that any part lasts, even one that waits for an attack.
    timed = (one.but(turns=str(condition.turns)) if condition.turns and not one.turns else one for one in effects)
    strikes.apply(scene, applied(condition.name, timed), [bearer])


def lay(scene: Scene, name: str, called: str, turns: int | None, control: bool, line: str = "") -> None:
    bearer = _target(scene, name)
    held = bearer.fighting.condition(called)
    condition = Condition(given=called, parts=(ConditionPart(what=Control() if control else None, turns=turns),))
    if line:
        _lay_effects(scene, bearer, condition, line)
        return
    if not scene.is_gm:
        if control:
            raise Refusal("Only a GM can lay a condition that controls. Ask one, or leave control out.")
        if held and not held.player_lifts:
            raise Refusal(
                "Only a GM can change {held}, since you did not lay it. Ask one, or use another name.", held=held.name
            )
        condition = condition.but(own=True)
    after, events = harm.laid(bearer, condition)
    if harm.NoRoom(condition) in events:
        raise Refusal(
            "{bearer} has {max_conditions} conditions, which is the most. Lift one with remove first.",
            bearer=bearer.name,
            max_conditions=MAX_CONDITIONS,
        )
    strikes.play_out(scene, after, [*events])


def lift(scene: Scene, name: str, called: str) -> None:
    bearer = _target(scene, name)
    if (held := bearer.fighting.condition(called)) is None:
        hint = suggestion(called, (one.name for one in bearer.fighting.conditions))
        raise Refusal(
            "{bearer} has no condition called {called}.{hint}",
            "See theirs with `/flux status`.",
            bearer=bearer.name,
            called=tidy(called),
            hint=hint,
        )
    if not scene.is_gm and not held.player_lifts:
        raise Refusal("Only a GM can lift {held}, since you did not lay it. Ask one.", held=held.name)
    telling.tell(scene, bearer, say("combat.lifted", conditions=held.called), held.unseen)
    strikes.store(scene, harm.lifted(bearer, held)[0])
