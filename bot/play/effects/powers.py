"""This module makes a Power a source of strikes, and lets a GM write a campaign's own Powers."""

from dataclasses import dataclass, field, replace
from functools import partial

from bot.play.combat.completions import aims
from bot.play.combat.performing import Source, perform
from bot.play.combat.reach import Reach
from bot.play.combat.strikes import Deed
from bot.play.combat.targets import Wanted
from bot.play.core import completions, entries, inbox_items, roster
from bot.play.core.scene import Scene
from bot.play.fighters import lookup, sustaining, telling
from bot.play.fighters.spell_telling import to_announce
from rules.base import Refusal
from rules.characters.character import Character
from rules.combat import sources, sums, tactics
from rules.combat.actions import SourceKind, TurnEnd
from rules.combat.resolving import StrikeResult
from rules.combat.strike import Strike
from rules.combat.sums import Fighter
from rules.dice import Check
from rules.effects import powers
from rules.effects.clauses import ONE_TARGET, as_played
from rules.effects.line import read, written
from rules.effects.powers import Power, PowerUse
from rules.effects.words import in_words
from rules.flux import channelling
from rules.flux.fluxon import Channelling
from rules.notes import say
from rules.text import match, suggestion, tidy
from rules.wording import Said, phrase

_EXAMPLE_POWER = 12
"""A GM who writes a line is shown what it does at this Power."""


def require_power(character: Character) -> Channelling:
    """Return what a fluxon is channelling, or refuse if that is nothing."""
    drawn = character.as_fluxon().channelling
    if drawn is None:
        raise Refusal(
            "{character} has no Power to use.",
            "Take a hold, then draw some with `/flux channel`.",
            character=character.name,
        )
    return drawn


def usable(scene: Scene, character: Character) -> dict[str, PowerUse]:
    """Return what each of a fluxon's Flux-psi skills does at the Power that they are channelling."""
    power, own = require_power(character).power, scene.things.all(Power)
    skills = (name for name in character.psi if name in character.skills and channelling.can_be_copied(name))
    return {name: powers.does(name, power, own) for name in skills}


def meaning(use: PowerUse) -> Said:
    """Describe in plain words what a success with a skill does."""
    effects = [in_words(one) for one in use.effects if one != ONE_TARGET]
    if not (effects or use.dice or use.pounds):
        return phrase("powers.roll_alone")
    return phrase(
        "powers.does",
        effects=effects,
        pounds=use.pounds or None,
        dice=use.dice or None,
        attack=use.attacks() and not use.dice,
        own=use.own,
        lasts=any(one.what.lasts and not (one.turns or one.next or one.is_edge) for one in use.effects),
        once=use.heals,
    )


@dataclass
class PowerInUse(Source):
    """A Power is paid for with its skill roll, which is also its attack roll and may bring on a backlash."""

    kind = SourceKind.POWER

    skill: str
    use: PowerUse
    drawn: Channelling
    effort: bool
    _backlash: bool = field(default=False, init=False)

    def strike(self, actor: Fighter, *, on_npc: bool) -> Strike | None:
        fluxon = actor.character
        level, sustained_by = fluxon.skills[self.skill], sustaining.source_of(fluxon)
        use = self.use._replace(effects=as_played(self.use.effects, on_map=actor.on_map))
        return sources.of_power(use, self.skill, level, sustained_by, on_npc=on_npc)

    def require_usable(self, scene: Scene, actor: Character, deed: Deed) -> None:
        bearers = list(map(Reach(scene, actor, helpful=True).find, deed.targets)) or [actor]
        if self.use.own and any(one is None or one.key != actor.key for one in bearers):
            raise Refusal(
                "{name} works on {character} alone. Leave the target out.", name=self.skill, character=actor.name
            )
        if self.use.heals:
            channelling.require_new_patients(self.drawn, [roster.ref(one) for one in bearers if one])

    def _roll(self, scene: Scene, deed: Deed, fluxon: Fighter, target: Fighter | None = None) -> Check:
        """Roll the skill under the modifiers on its attribute, and under those on an attack if it is one."""
        character = fluxon.character
        skill, base = (self.skill, character.skills[self.skill]), character.based_on.get(self.skill, "IQ")
        attack = deed.strike.attack if deed.strike else None
        parts = sums.roll(fluxon, base, "attack") if attack else sums.roll(fluxon, base)
        if attack and target:
            parts += sums.against_target(character, attack, target.character)
        if attack and deed.strike:
            parts += tactics.for_moving_and_range(attack, deed.strike.tactics)
        roll, self._backlash = channelling.use(self.drawn, skill, self.effort, deed.modifier, scene.die, *parts)
        return roll

    def pay(self, scene: Scene, actor: Character, deed: Deed) -> Deed | None:
        actor = roster.acted(scene, actor)
        targets = to_announce(scene, actor, deed.targets, deed.audience)
        used = partial(
            say, "channelling.used", skill=self.skill, targets=targets, effort=self.effort, power=self.drawn.power
        )
        if deed.strike and deed.strike.is_hostile:
            scene.tell(actor, used())
            return replace(deed, own_roll=partial(self._roll, scene, deed))
        roll = self._roll(scene, deed, lookup.fighter(scene, actor))
        if not roll.success:
            scene.tell(actor, used(), roll=roll)
            return None
        scene.tell(actor, used(pounds=self.use.pounds or None), roll=roll)
        return deed

    def conclude(self, scene: Scene, deed: Deed, result: StrikeResult | None) -> None:
        actor = scene.things.need(Character, deed.actor_key)
        fluxon = actor.as_fluxon()
        healed = result.healed if result and self.use.heals else []
        if healed:
            drawn = self.drawn.but(healed=(*self.drawn.healed, *healed))
            scene.things.put(actor.but(fluxon=fluxon.but(channelling=drawn)))
        telling.movement_left(scene, actor, self.use.effects)
        if self._backlash:
            inbox_items.failure(scene, actor, self.drawn.rating, fluxon.debt)


def use(
    scene: Scene,
    fluxon: Character,
    skill: str,
    wanted: Wanted,
    *,
    effort: bool = False,
    modifier: int = 0,
    ending: TurnEnd = TurnEnd.NO,
) -> Character:
    """Roll one of a fluxon's Flux-psi skills and apply what it does, and return the fluxon."""
    channelling.require_copied(skill)
    known = usable(scene, fluxon)
    name = match(skill, known) or match(f"Flux-{skill}", known)
    if name is None:
        raise Refusal(
            "{character} has no Flux-psi skill called {skill}, and they have no default.{hint}",
            "Add it with `/character skill` and psi set.",
            character=fluxon.name,
            skill=tidy(skill),
            hint=suggestion(skill, known),
        )
    source = PowerInUse(name, known[name], require_power(fluxon), effort)
    return perform(scene, fluxon, source, wanted, modifier, ending)


def _back_to_stock(scene: Scene, skill: str) -> None:
    own = scene.things.get(Power, powers.key_of(skill))
    if own is None:
        raise Refusal(
            "{skill} has no line of this campaign's own to take away.{hint}",
            "To write one, give effects, such as heal Power*2: see `/help effects`.",
            skill=tidy(skill),
            hint=suggestion(skill, (one.skill for one in scene.things.all(Power))),
        )
    scene.things.drop(own)
    scene.confide(None, say("powers.stock", skill=own.skill, was=written(own.effects)))


def write(scene: Scene, skill: str, line: str | None) -> None:
    """Let a GM say what a Flux-psi skill does. With no line, the skill goes back to the stock table."""
    scene.require_gm()
    scene.discreet = True
    channelling.require_copied(skill)
    if line is None:
        _back_to_stock(scene, skill)
        return
    power = Power(skill=skill, effects=read(line, power=True))
    entries.write(scene, power, power.effects)
    is_held = any(power.covers(name) for one in scene.things.all(Character) for name in one.psi)
    note = say(
        "powers.written",
        skill=power.skill,
        line=written(power.effects),
        power=_EXAMPLE_POWER,
        does=meaning(powers.does(power.skill, _EXAMPLE_POWER, [power])),
        unheld=not is_held,
    )
    scene.confide(None, note)


def skills(scene: Scene, typed: str, _: str | None) -> completions.Choices:
    """Suggest to a GM the skills that have a line already, and then everyone's Flux-psi skills."""
    scene.require_gm()
    held = (name for one in scene.things.all(Character) for name in one.psi)
    return completions.among(typed, dict.fromkeys((*(one.skill for one in scene.things.all(Power)), *held)))


def targets(scene: Scene, typed: str, character: str | None) -> completions.Choices:
    """Complete the last name in a list of targets, with friends first if the skill that was chosen is no attack."""

    def is_help(fluxon: Character) -> bool:
        known = usable(scene, fluxon) if fluxon.fluxon and fluxon.fluxon.channelling else {}
        name = match(str(scene.caller.filled_in.get("skill", "")), known)
        return name is not None and not known[name].attacks()

    return aims(scene, typed, character, is_help)
