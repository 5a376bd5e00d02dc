"""Keeping an encounter's enemies as a plan, and starting an encounter from one."""

from collections.abc import Iterable, Sequence
from itertools import groupby

from bot.play.characters.telling import some
from bot.play.combat import copies, joining, lookup
from bot.play.core import roster
from bot.play.core.completions import Choices, among
from bot.play.core.scene import Scene
from rules.attempts.matrix import Mood
from rules.base import Refusal
from rules.characters.character import Character
from rules.combat.encounter import Combatant, Encounter
from rules.combat.plans import MAX_PLANS, Enemies, FightPlan
from rules.notes import say
from rules.text import fingerprint, suggestion, tidy


def names(scene: Scene, typed: str, _: str | None) -> Choices:
    scene.require_gm()
    return among(typed, (one.label for one in scene.things.listed(FightPlan)))


def named(scene: Scene, name: str) -> FightPlan:
    scene.require_gm()
    if (plan := scene.things.get(FightPlan, fingerprint(name))) is None:
        hint = suggestion(name, (one.label for one in scene.things.listed(FightPlan)))
        raise Refusal(
            "No prepared fight is called {name}.{hint}",
            "Keep one with `/combat save`, or give the game's scenarios to `/gm codex`.",
            name=tidy(name),
            hint=hint,
        )
    return plan


def require_room(scene: Scene, plans: Iterable[FightPlan]) -> None:
    new = sum(scene.things.peek(FightPlan, one.key) is None for one in plans)
    if scene.things.count(FightPlan) + new > MAX_PLANS:
        raise Refusal(
            "A campaign keeps at most {max_plans} prepared fights.",
            "Free some with `/combat save` and remove.",
            max_plans=MAX_PLANS,
        )


def _as_planned(scene: Scene, combatant: Combatant, character: Character) -> Enemies:
    if not combatant.extra:
        itself = Enemies(called=character.name, npc=character.key, names=(character.name,), copied=False)
        return itself.but(hidden=combatant.hidden)
    one = Enemies(called=copies.unnumbered(character.name), hidden=combatant.hidden)
    if original := scene.things.peek(Character, combatant.original):
        hp = None if character.max_hp == original.max_hp else character.max_hp
        return one.but(npc=original.key, names=(original.name,), hp=hp)
    return one.but(sheet=copies.fresh(character).but(key=copies.UNSTORED, name=one.called, mood=Mood(), site=0))


def save(scene: Scene, name: str) -> FightPlan:
    """One of that name is replaced, but for its tactics."""
    scene.require_gm()
    encounter = lookup.here(scene)
    present = lookup.present(scene, encounter)
    each = [_as_planned(scene, one, present[one.key]) for one in encounter.combatants if present[one.key].npc]
    if not each:
        raise Refusal("This encounter has no enemies to keep.", "Bring some in with `/combat add` first.")
    enemies = [one.but(count=len(list(alike))) for one, alike in groupby(sorted(each, key=each.index))]
    old = scene.things.get(FightPlan, fingerprint(name))
    plan = FightPlan(name=name, enemies=enemies, tactics=old.tactics if old else "")
    require_room(scene, [plan])
    scene.confide(None, say("plans.saved", name=plan.name, replaced=bool(old)))
    return scene.things.put(plan)


def remove(scene: Scene, name: str) -> None:
    scene.things.drop(plan := named(scene, name))
    scene.confide(None, say("plans.removed", name=plan.name))


def _model(scene: Scene, enemies: Enemies) -> Character | None:
    if enemies.sheet:
        return enemies.sheet
    found = scene.things.peek(Character, enemies.npc), *(one for n in enemies.names for one in roster.called(scene, n))
    return next((one for one in found if one and one.npc), None)


def missing(scene: Scene, plans: Sequence[FightPlan]) -> list[str]:
    """The NPCs that these need and the campaign lacks."""
    lacking = (one for plan in plans for one in plan.enemies if not _model(scene, one))
    return list(dict.fromkeys(one.names[-1] if one.names else one.called for one in lacking))


def take(scene: Scene, plans: Sequence[FightPlan]) -> None:
    """From a file."""
    for plan in plans:
        scene.things.put(plan)
    scene.confide(None, say("plans.imported", count=len(plans)))
    if lacking := missing(scene, plans):
        scene.confide(None, say("plans.missing", **some("names", lacking)))


def start(scene: Scene, plan: FightPlan) -> Encounter:
    scene.require_gm()
    if lacking := missing(scene, [plan]):
        raise Refusal(
            "{plan} needs NPCs that this campaign does not have: {names}.",
            "Bring them in with `/character import` or `/character create`, under those names.",
            plan=plan.name,
            names=", ".join(lacking[:10]),
        )
    key, scene.discreet = joining.start(scene).key, True
    # All are found first, so that none is taken for a copy that has just been given its name.
    for enemies, model in [(one, model) for one in plan.enemies if (model := _model(scene, one))]:
        encounter = scene.things.need(Encounter, key)
        if enemies.copied:
            model = copies.fresh(model, enemies.hp)
            joining.add_copies(scene, encounter, model, enemies.count, None, enemies.hidden, enemies.called)
        else:
            joining.join(scene, encounter, roster.take_part(scene, model, enemies.hidden), None)
    return scene.things.need(Encounter, key)
