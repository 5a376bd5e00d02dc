"""Using a Power, from the skill roll to the hit points, and a GM's own lines for them."""

from collections.abc import Sequence

from bot.play.combat import by_hand, strikes, targets, turns
from bot.play.core import completions, inbox_items, roster
from bot.play.core.scene import Scene
from bot.play.fighters import lookup, sustaining, telling
from bot.play.fighters.spell_telling import in_sight
from rules.base import Refusal
from rules.characters.character import Character
from rules.combat import harm, sums
from rules.combat.strike import Strike
from rules.dice import Check
from rules.effects import powers
from rules.effects.clauses import Targets
from rules.effects.line import read, written
from rules.effects.powers import MAX_POWERS, Power, PowerUse
from rules.effects.words import in_words
from rules.flux import channelling
from rules.flux.fluxon import MAX_PATIENTS, Channelling
from rules.notes import say
from rules.spells.arcanist import Target
from rules.spells.casting import Cause
from rules.text import match, suggestion, tidy
from rules.wording import Said, phrase

_EXAMPLE = 12
"""The Power at which a GM is shown their line."""


def require_power(character: Character) -> Channelling:
    if (drawn := character.as_fluxon().channelling) is None:
        raise Refusal(
            "{character} has no Power to use.",
            "Take a hold, then draw some with `/flux channel`.",
            character=character.name,
        )
    return drawn


def usable(scene: Scene, character: Character) -> dict[str, PowerUse]:
    """Each of their Flux-psi skills, at the Power that they are channelling."""
    power, own = require_power(character).power, scene.things.all(Power)
    skills = (name for name in character.psi if name in character.skills and channelling.can_be_copied(name))
    return {name: powers.does(name, power, own) for name in skills}


def meaning(does: PowerUse) -> Said:
    effects = [in_words(one) for one in does.effects if not (isinstance(one.what, Targets) and one.what.amount == "1")]
    if not (effects or does.dice or does.pounds):
        return phrase("powers.roll_alone")
    lasts = any(one.what.lasts and not (one.turns or one.next or one.is_edge) for one in does.effects)
    facts = {"pounds": does.pounds or None, "dice": does.dice or None, "attack": does.attacks() and not does.dice}
    return phrase("powers.does", effects=effects, own=does.own, lasts=lasts, once=does.heals, **facts)


def _chosen(scene: Scene, character: Character, skill: str) -> tuple[str, PowerUse]:
    channelling.require_copied(skill)
    known = usable(scene, character)
    if (name := match(skill, known) or match(f"Flux-{skill}", known)) is None:
        raise Refusal(
            "{character} has no Flux-psi skill called {skill}, and they have no default.{hint}",
            "Add it with `/character skill` and psi set.",
            character=character.name,
            skill=tidy(skill),
            hint=suggestion(skill, known),
        )
    return name, known[name]


def aimed(scene: Scene, character: Character, skill: str, target: str) -> tuple[Target, ...]:
    return targets.typed(scene, character, target, friendly=not _chosen(scene, character, skill)[1].attacks())


def require_target(scene: Scene, character: Character, skill: str, aims: Sequence[Target]) -> None:
    """For a form that lists whom to pick."""
    name, does = _chosen(scene, character, skill)
    if does.attacks() and not aims and len(targets.visible_to(scene, character)) > 1:
        raise Refusal("{name} needs a target, so nothing was rolled. Pick one.", name=name)


def _bearers(scene: Scene, character: Character, aims: Sequence[Target]) -> list[Character | None]:
    return [targets.found(scene, character, aim, friendly=True) for aim in aims] or [character]


def _require_fit(scene: Scene, character: Character, name: str, does: PowerUse, aims: Sequence[Target]) -> None:
    bearers = _bearers(scene, character, aims)
    if does.own and any(one is None or one.key != character.key for one in bearers):
        raise Refusal("{name} works on {character} alone. Leave the target out.", name=name, character=character.name)
    healed = require_power(character).healed
    if does.heals and (again := next((one for one in bearers if one and one.key in healed), None)):
        raise Refusal(
            "{again} has been healed once in this channelling, which is the most.",
            "Choose another patient, or `/flux release` and channel afresh.",
            again=again.name,
        )
    if does.heals and len(healed) + len(bearers) > MAX_PATIENTS:
        raise Refusal(
            "One channelling heals at most {max_patients}.",
            "Use `/flux release`, and channel afresh.",
            max_patients=MAX_PATIENTS,
        )


def _attack(scene: Scene, character: Character, strike: Strike, aims: Sequence[Target], roll: Check) -> None:
    character, broken = harm.interrupted(character, Cause.ATTACKING)
    telling.events(scene, scene.things.put(character), [*broken])
    unseen = character.npc and character.key not in scene.shown
    striking = strikes.Striking(scene, strike if roll.success else strike.on_others(), character, unseen)
    striking.at(character, strikes.within_limit(striking, character, aims), roll, spell=True)


def _give(scene: Scene, character: Character, strike: Strike, aims: Sequence[Target], heals: bool) -> None:
    patients = [one for one in _bearers(scene, character, aims) if one and heals]
    strikes.resolve(scene, character, strike, aims, 0, character.key not in scene.shown)
    # Someone who gained nothing has not had their healing.
    if healed := [one.key for one in patients if scene.things.need(Character, one.key).hp > one.hp]:
        drawn = require_power(character := scene.things.need(Character, character.key))
        fluxon = character.as_fluxon().but(channelling=drawn.but(healed=(*drawn.healed, *healed)))
        scene.things.put(character.but(fluxon=fluxon))


def use(scene: Scene, character: Character, skill: str, aims: Sequence[Target], effort: bool, modifier: int) -> None:
    name, does = _chosen(scene, character, skill)
    _require_fit(scene, character, name, does, aims)
    level, on_npc = character.skills[name], strikes.aims_at_npc(scene, character, aims)
    if strike := does.strike(name, level, sustaining.source_of(character), on_npc):
        strikes.require_few_enough(strike, aims)
    at_table = strike is not None and any(targets.found(scene, character, aim) for aim in aims)
    character = roster.acted(scene, turns.about_to_act(scene, character, at_table))
    drawn, attacks = require_power(character), does.attacks(on_npc)
    parts = sums.roll(lookup.fighter(scene, character), character.based_on.get(name, "IQ"), *["attack"] * attacks)
    roll, backlash = channelling.use(drawn, (name, level), effort, modifier, scene.die, *parts)

    named = in_sight(scene, character, aims) if character.key in scene.shown else aims
    pounds = does.pounds if roll.success and does.pounds else None
    note = say("channelling.used", skill=name, targets=named, effort=effort, power=drawn.power, pounds=pounds)
    scene.tell(character, note, roll=None if attacks else roll)
    if strike and attacks:
        _attack(scene, character, strike, aims, roll)
    elif strike and roll.success:
        _give(scene, character, strike, aims, does.heals)
    if backlash:
        inbox_items.failure(scene, character, drawn.rating, character.as_fluxon().debt)


def _holders(scene: Scene, power: Power) -> list[Character]:
    return [one for one in scene.things.all(Character) if any(map(power.covers, one.psi))]


def write(scene: Scene, skill: str, line: str | None) -> None:
    """With no line, the skill goes back to the stock table."""
    scene.require_gm()
    scene.discreet = True
    channelling.require_copied(skill)
    old = scene.things.get(Power, powers.key_of(skill))
    if line is None:
        if old is None:
            hint = suggestion(skill, (one.skill for one in scene.things.all(Power)))
            raise Refusal(
                "{skill} has no line of this campaign's own to take away.{hint}",
                "To write one, give effects, such as heal Power*2: see `/help effects`.",
                skill=tidy(skill),
                hint=hint,
            )
        scene.things.drop(old)
        scene.confide(None, say("powers.stock", skill=old.skill, was=written(old.effects)))
        return
    power = Power(skill=skill, effects=read(line, power=True))
    by_hand.require_applicable(scene, [one for one in power.effects if not isinstance(one.what, Targets)], True)
    if old is None and scene.things.count(Power) >= MAX_POWERS:
        raise Refusal(
            "The limit is {max_powers} Powers.", "Free one with `/gm power` and no effects.", max_powers=MAX_POWERS
        )
    scene.things.put(power)
    example = meaning(powers.does(power.skill, _EXAMPLE, [power]))
    facts = {"line": written(power.effects) or None, "unheld": not _holders(scene, power)}
    scene.confide(None, say("powers.written", skill=power.skill, power=_EXAMPLE, does=example, **facts))


def skills(scene: Scene, typed: str, _: str | None) -> completions.Choices:
    """For a GM: those with a line already, then everyone's."""
    scene.require_gm()
    held = (name for one in scene.things.all(Character) for name in one.psi)
    return completions.among(typed, dict.fromkeys((*(one.skill for one in scene.things.all(Power)), *held)))
