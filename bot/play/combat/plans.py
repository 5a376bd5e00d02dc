"""This module saves an encounter's enemies as a prepared fight, and starts an encounter from one."""

from collections.abc import Iterable, Sequence
from itertools import groupby

from bot.play.combat import joining
from bot.play.core import roster
from bot.play.core.completions import Choices, among
from bot.play.core.figures import some
from bot.play.core.scene import Scene
from bot.play.fighters import copies, lookup
from rules.attempts.matrix import Mood
from rules.base import Refusal
from rules.characters.character import Character
from rules.combat.encounter import Combatant, Encounter
from rules.combat.plans import MAX_PLANS, Enemies, FightPlan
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
    if not combatant.extra:
        itself = Enemies(called=character.name, npc=character.key, names=(character.name,), copied=False)
        return itself.but(hidden=combatant.hidden)
    one = Enemies(called=copies.unnumbered(character.name), hidden=combatant.hidden)
    if original := scene.things.peek(Character, combatant.original):
        hp = None if character.max_hp == original.max_hp else character.max_hp
        return one.but(npc=original.key, names=(original.name,), hp=hp)
    return one.but(sheet=copies.fresh(character).but(key=copies.UNSTORED, name=one.called, mood=Mood(), site=0))


def save(scene: Scene, name: str) -> FightPlan:
    """Save the NPCs of the encounter here as a prepared fight.

    One of the same name is replaced, but its tactics stay.
    """
    scene.require_gm()
    encounter = lookup.here(scene)
    present = lookup.present(scene, encounter)
    each = [_as_planned(scene, one, present[one.key]) for one in encounter.combatants if present[one.key].npc]
    if not each:
        raise Refusal("This encounter has no enemies to keep.", "Bring some in with `/combat add` first.")
    enemies = [one.but(count=len(list(alike))) for one, alike in groupby(sorted(each, key=each.index))]
    old = scene.things.get(FightPlan, fingerprint(name))
    tactics = old.tactics if old else ""
    plan = FightPlan(name=name, enemies=enemies, tactics=tactics)
    require_room(scene, [plan])
    scene.confide(None, say("plans.saved", name=plan.name, replaced=bool(old)))
    return scene.things.put(plan)


def remove(scene: Scene, name: str) -> None:
    """Delete the prepared fight of that name."""
    plan = named(scene, name)
    scene.things.drop(plan)
    scene.confide(None, say("plans.removed", name=plan.name))


def _model(scene: Scene, enemies: Enemies) -> Character | None:
    """Return the sheet or the NPC that these enemies are made from, or None if the campaign lacks it."""
    if enemies.sheet:
        return enemies.sheet
    candidates = [scene.things.peek(Character, enemies.npc)]
    for name in enemies.names:
        candidates += roster.called(scene, name)
    return next((one for one in candidates if one and one.npc), None)


def missing(scene: Scene, plans: Sequence[FightPlan]) -> list[str]:
    """Return the names of the NPCs that these plans need and the campaign lacks."""
    lacking = []
    for plan in plans:
        for enemies in plan.enemies:
            if not _model(scene, enemies):
                name = enemies.names[-1] if enemies.names else enemies.called
                lacking.append(name)
    return list(dict.fromkeys(lacking))


def take(scene: Scene, plans: Sequence[FightPlan]) -> None:
    """Store the plans that a file gave, and tell the GM of any NPCs that they need and the campaign lacks."""
    for plan in plans:
        scene.things.put(plan)
    scene.confide(None, say("plans.imported", count=len(plans)))
    if lacking := missing(scene, plans):
        scene.confide(None, say("plans.missing", **some("names", lacking)))


def start(scene: Scene, plan: FightPlan) -> Encounter:
    """Begin an encounter here with a plan's enemies in it. Refuse if the campaign lacks an NPC that it needs."""
    scene.require_gm()
    if lacking := missing(scene, [plan]):
        raise Refusal(
            "{plan} needs NPCs that this campaign does not have: {names}.",
            "Bring them in with `/character import` or `/character create`, under those names.",
            plan=plan.name,
            names=", ".join(lacking[:10]),
        )
    key = joining.start(scene).key
    scene.discreet = True
    # All are found first, so that none is taken for a copy that has just been given its name.
    models = [_model(scene, enemies) for enemies in plan.enemies]
    for enemies, model in zip(plan.enemies, models, strict=True):
        if model is None:
            continue
        encounter = scene.things.need(Encounter, key)
        if enemies.copied:
            model = copies.fresh(model, enemies.hp)
            joining.add_copies(scene, encounter, model, enemies.count, None, enemies.hidden, enemies.called)
        else:
            joining.join(scene, encounter, roster.take_part(scene, model, enemies.hidden), None)
    return scene.things.need(Encounter, key)
