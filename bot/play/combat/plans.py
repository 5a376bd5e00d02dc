"""This module keeps prepared fights, and finds the NPCs that their enemies are made from."""

from collections.abc import Iterable, Sequence

from bot.play.core import roster
from bot.play.core.completions import Choices, among
from bot.play.core.figures import some
from bot.play.core.scene import Scene
from bot.play.fighters import copies, lookup
from rules.attempts.matrix import Mood
from rules.base import Refusal
from rules.characters.character import Character
from rules.combat.encounter import Combatant
from rules.combat.plans import MAX_GROUPS, MAX_IN_PLAN, MAX_PLANS, Enemies, FightPlan
from rules.combat.sides import own_side
from rules.notes import say
from rules.text import fingerprint, suggestion, tidy


def names(scene: Scene, typed: str, _: str | None) -> Choices:
    """Suggest the names of prepared fights to a GM who is typing one."""
    scene.require_gm()
    return among(typed, (one.label for one in scene.things.listed(FightPlan)))


def named(scene: Scene, name: str) -> FightPlan:
    """Return the prepared fight of that name to a GM. Refuse if there is none."""
    scene.require_gm()
    plan = scene.things.get(FightPlan, fingerprint(name))
    if plan is None:
        hint = suggestion(name, (one.label for one in scene.things.listed(FightPlan)))
        raise Refusal(
            "No prepared fight is called {name}.{hint}",
            "Keep one with `/combat save`, or give the game's scenarios to `/gm codex`.",
            name=tidy(name),
            hint=hint,
        )
    return plan


def require_room(scene: Scene, plans: Iterable[FightPlan]) -> None:
    """Refuse these plans if the new ones among them would take the campaign over its limit."""
    new = sum(scene.things.peek(FightPlan, one.key) is None for one in plans)
    if scene.things.count(FightPlan) + new > MAX_PLANS:
        raise Refusal(
            "A campaign keeps at most {max_plans} prepared fights.",
            "Free some with `/combat save` and remove.",
            max_plans=MAX_PLANS,
        )


def _as_planned(scene: Scene, combatant: Combatant, character: Character) -> Enemies:
    """Describe one NPC of an encounter as a line of a plan.

    It is an NPC in person, a copy of an NPC, or else a copy with no original, whose sheet the plan keeps.
    """
    side = None if own_side(character) == "enemy" else own_side(character)
    # One that is hidden only by where it stands will be so again.
    hidden = combatant.hidden and not combatant.until_seen
    if not combatant.extra:
        itself = Enemies(called=character.name, npc=character.key, names=(character.name,), copied=False)
        return itself.but(hidden=hidden, side=side)
    one = Enemies(called=copies.unnumbered(character.name), hidden=hidden, side=side)
    if original := scene.things.peek(Character, combatant.original):
        hp = None if character.max_hp == original.max_hp else character.max_hp
        return one.but(npc=original.key, names=(original.name,), hp=hp)
    return one.but(sheet=copies.fresh(character).but(key=copies.UNSTORED, name=one.called, mood=Mood(), site=0))


def save(scene: Scene, name: str) -> FightPlan:
    """Save the NPCs of the encounter here as a prepared fight.

    Those who have yet to come in are kept too. One of the same name is replaced, but what it tells the GM stays.
    """
    scene.require_gm()
    encounter = lookup.here(scene)
    present = lookup.present(scene, encounter)
    npcs = [one for one in encounter.combatants if present[one.key].npc]
    if not npcs:
        raise Refusal("This encounter has no enemies to keep.", "Bring some in with `/combat add` first.")
    board, enemies = encounter.board, []
    alike: list[tuple[Enemies, list[str]]] = []
    for combatant in npcs:
        line = _as_planned(scene, combatant, present[combatant.key])
        if keys := next((keys for other, keys in alike if other == line), None):
            keys.append(combatant.key)
        else:
            alike.append((line, [combatant.key]))
    for line, keys in alike:
        enemies.append(line.but(count=len(keys), cells=[board.cells[key] for key in keys] if board else ()))
    enemies = [*enemies, *encounter.waiting]
    if len(enemies) > MAX_GROUPS or sum(one.count for one in enemies) > MAX_IN_PLAN:
        raise Refusal(
            "A prepared fight holds at most {npcs} NPCs in {groups} groups, counting those who have yet to come in.",
            "Take some out with `/combat leave` first.",
            npcs=MAX_IN_PLAN,
            groups=MAX_GROUPS,
        )
    old = scene.things.get(FightPlan, fingerprint(name))
    plan = old.but(name=name, enemies=enemies) if old else FightPlan(name=name, enemies=enemies)
    plan = plan.but(layout=board.layout if board else None)
    require_room(scene, [plan])
    scene.confide(None, say("plans.saved", name=plan.name, replaced=bool(old)))
    if board:
        scene.confide(None, say("maps.saved"))
    return scene.things.put(plan)


def remove(scene: Scene, name: str) -> None:
    """Delete the prepared fight of that name."""
    plan = named(scene, name)
    scene.things.drop(plan)
    scene.confide(None, say("plans.removed", name=plan.name))


def model_of(scene: Scene, enemies: Enemies) -> Character | None:
    """Return the sheet or the NPC that these enemies are made from, or None if the campaign lacks it."""
    if enemies.sheet:
        return enemies.sheet
    candidates = [scene.things.peek(Character, enemies.npc)]
    for name in enemies.names:
        candidates += roster.called(scene, name)
    return next((one for one in candidates if one and one.npc), None)


def missing(scene: Scene, groups: Iterable[Enemies]) -> list[str]:
    """Return the names of the NPCs that these enemies are made from and the campaign lacks."""
    lacking = (group.names[-1] if group.names else group.called for group in groups if not model_of(scene, group))
    return list(dict.fromkeys(lacking))


def take(scene: Scene, plans: Sequence[FightPlan]) -> None:
    """Store the plans that a file gave, and tell the GM of any NPCs that they need and the campaign lacks."""
    for plan in plans:
        old = scene.things.peek(FightPlan, plan.key)
        scene.things.put(plan.on_map_of(old) if old else plan)
    scene.confide(None, say("plans.imported", count=len(plans)))
    if lacking := missing(scene, (group for plan in plans for group in plan.enemies)):
        scene.confide(None, say("plans.missing", **some("names", lacking)))
