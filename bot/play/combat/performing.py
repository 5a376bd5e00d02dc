"""This module is the one way into a fight. A weapon, a spell, an item and a Power all go through `perform`."""

from abc import ABC, abstractmethod
from dataclasses import replace
from typing import ClassVar

from bot.play.combat import closing, placing, strikes, turns, walking
from bot.play.combat.closing import Course
from bot.play.combat.reach import Reach
from bot.play.combat.strikes import Deed
from bot.play.combat.targets import Chosen, Wanted, choose
from bot.play.core.questions import ask_first
from bot.play.core.scene import Audience, Scene
from bot.play.fighters import copies, fields, lookup, storing
from rules.base import Refusal
from rules.characters.character import Character
from rules.combat import actions, harm, tactics, weapons
from rules.combat.actions import SourceKind, TurnEnd
from rules.combat.resolving import StrikeResult
from rules.combat.sides import is_friend
from rules.combat.strike import Strike
from rules.combat.sums import Fighter
from rules.effects.clauses import Area, Move, Travel, singles_out_a_foe
from rules.notes import say
from rules.spells.casting import Cause
from rules.text import counted


class Source(ABC):
    """A Source is what a character strikes with. It builds its strike and pays for it, and `perform` does the rest."""

    kind: ClassVar[SourceKind]

    @abstractmethod
    def strike(self, actor: Fighter, *, on_npc: bool) -> Strike | None:
        """Build the strike, or return None if there is nothing to apply. `on_npc` makes a dispel hostile."""

    @abstractmethod
    def pay(self, scene: Scene, actor: Character, deed: Deed) -> Deed | None:
        """Spend what it costs, store the actor and announce it. Return the deed to resolve now, if there is one."""

    def require_usable(self, scene: Scene, actor: Character, deed: Deed) -> None:  # noqa: B027  (most need no check)
        """Refuse the deed for any reason that only this kind of source has."""

    def takes_effect_at_once(self, actor: Character) -> bool:
        """Return whether it lands in this action, so that it can be known beforehand to change nothing."""
        return True

    @property
    def is_new_action(self) -> bool:
        """Return whether it is an action of its own, and not more of one that has been counted already."""
        return True

    def conclude(self, scene: Scene, deed: Deed, result: StrikeResult | None) -> None:  # noqa: B027  (as above)
        """Do whatever follows once the strike has landed, or has failed to come."""


def perform(
    scene: Scene, actor: Character, source: Source, wanted: Wanted, modifier: int = 0, ending: TurnEnd = TurnEnd.NO
) -> Character:
    """Let a character use a weapon, a spell, an item or a Power, and return them as they then are."""
    kind = source.kind
    harm.require_able(actor)
    with scene.things.writing_once():
        if not kind.is_free_unless_hostile:
            # This comes before the strike is built, since a spell that was being gathered may fire as the turn begins.
            actor = turns.begin_if_first(scene, actor)
        strike, chosen = _aim(scene, actor, source, wanted)
        deed = Deed(kind, actor.key, strike, chosen.targets, modifier, scene.audience_of(actor), scene.is_gm)
        takes_an_action = deed.is_hostile or not kind.is_free_unless_hostile

        _go_to_fight(scene, actor, deed)
        if takes_an_action:
            actor = turns.take_action(scene, actor, ending, is_new=source.is_new_action)
        course = None
        if strike and lookup.is_on_map(scene, actor):
            course = closing.plan(scene, actor, strike, chosen, at_once=source.takes_effect_at_once(actor))
            deed = replace(deed, strike=course.strike, targets=course.targets)
        _require_legal(scene, actor, source, deed, insisted=chosen.insisted)
        ask_first(scene, actor, course.warnings if course else ())

        if course is None:
            _carry_out(scene, actor, source, deed)
        elif _arrives(scene, actor, course):
            # An NPC that has walked into sight strikes in the open.
            actor = scene.things.need(Character, actor.key)
            _carry_out(scene, actor, source, replace(deed, audience=scene.audience_of(actor)))
        elif takes_an_action:
            scene.tell(actor, say("maps.no_strike"))
        if takes_an_action:
            turns.after_action(scene, actor.key, TurnEnd.NO if _leaves_a_walk(deed, ending) else ending)
    return scene.things.need(Character, actor.key)


def _arrives(scene: Scene, actor: Character, course: Course) -> bool:
    """Walk the actor to where they strike from, and return whether they get there."""
    if len(course.way) > 1 and not walking.walk(scene, fields.walker(scene, actor), course.way):
        return False
    walker = fields.walker(scene, actor)
    if course.strike.is_gurps and walker.is_up:
        placing.change_board(scene, actor.encounter, stride=walker.stride_after_attack(course.strike.tactics.manoeuvre))
    return True


def _leaves_a_walk(deed: Deed, ending: TurnEnd) -> bool:
    """Return whether a deed gave metres to walk, which a turn that ended by itself would throw away."""
    effects = deed.strike.effects if deed.strike and ending is TurnEnd.WHEN_SPENT else ()
    return any(isinstance(one.what, Move) for one in effects)


def _carry_out(scene: Scene, actor: Character, source: Source, deed: Deed) -> None:
    """Pay for a legal deed, resolve it, and leave its maker in the state that its manoeuvre brings."""
    if source.kind.breaks_concentration(hostile=deed.is_hostile):
        actor = storing.store_and_tell(scene, *harm.interrupted(actor, Cause.ATTACKING))
    paid_for = source.pay(scene, actor, deed)
    result = strikes.resolve(scene, paid_for) if paid_for else None
    source.conclude(scene, deed, result)

    manoeuvre = deed.strike.tactics.manoeuvre if deed.strike else None
    if manoeuvre and actor.encounter:
        actor = scene.things.need(Character, actor.key)
        state = tactics.left_by(manoeuvre, lookup.fighter(scene, actor))
        # On the tracker, the state would show who the attacker called Someone was.
        is_secret = deed.audience is Audience.GMS and not lookup.is_hidden(scene, actor)
        storing.store_and_tell(scene, *harm.laid(actor, state.but(unseen=is_secret)))


def _aim(scene: Scene, actor: Character, source: Source, wanted: Wanted) -> tuple[Strike | None, Chosen]:
    """Build the strike and choose its targets. Each depends on the other, since a dispel is hostile only to an NPC."""
    fighter = lookup.fighter(scene, actor)
    strike = source.strike(fighter, on_npc=False)
    helpful = strike is not None and not strike.is_hostile
    only_one = strike is not None and strike.takes_one_target
    chosen = choose(Reach(scene, actor, helpful=helpful), wanted, only_one=only_one)
    if strike and strike.is_hostile_only_to_npcs and strikes.is_aimed_at_npc(scene, actor, chosen.targets):
        strike = source.strike(fighter, on_npc=True)
    return strike, chosen


def _go_to_fight(scene: Scene, actor: Character, deed: Deed) -> None:
    """Tell a deed in its fight's channel, wherever it was typed. Only a spell or a Power for oneself stays put."""
    if not actor.encounter:
        return
    changes_map = deed.strike is not None and any(isinstance(one.what, Area | Travel) for one in deed.strike.effects)
    if (
        changes_map
        or deed.kind.is_told_at_fight(hostile=deed.is_hostile)
        or any(map(Reach(scene, actor).find, deed.targets))
    ):
        lookup.on_card(scene, actor.encounter)


def _require_legal(scene: Scene, actor: Character, source: Source, deed: Deed, *, insisted: bool) -> None:
    """Refuse a deed that cannot be done, or that would be spent in vain."""
    source.require_usable(scene, actor, deed)
    strike = deed.strike
    if strike is None:
        return
    _require_few_enough(strike, len(deed.targets))
    if strike.attack and strike.with_weapon:
        weapons.require_ready(actor, strike.attack, scene.house)
    if strike.dice and strike.is_gurps:
        raise Refusal("Advantage and disadvantage are for 1d20, and this is a GURPS attack. Give a modifier instead.")
    if strike.shape or strike.teleport:
        # Whom it reaches depends on who is there, seen or not, so it is never known to be in vain.
        return
    if strike.is_hostile:
        if not deed.targets:
            _ask_for_a_target(scene, actor, source.kind, strike)
    elif not insisted:
        _require_worthwhile(scene, actor, source, deed, strike)


def _require_few_enough(strike: Strike, count: int) -> None:
    """Refuse more targets than a strike's fixed limit. A limit in dice is rolled only as it lands."""
    most = strike.fixed_target_limit
    if most and count > most:
        raise Refusal(
            "{strike} takes at most {targets}. Nothing was spent: name fewer.",
            strike=strike.name,
            targets=counted(most, "target"),
        )


def _ask_for_a_target(scene: Scene, actor: Character, kind: SourceKind, strike: Strike) -> None:
    """Refuse a hostile strike that names no target, unless its kind may be rolled at nobody."""
    others = Reach(scene, actor).others
    if not kind.must_name_a_target(anyone_in_sight=bool(others)):
        return
    if others:
        raise Refusal(
            "{name} needs a target: {either}? Nothing was spent.",
            "Try again with one. For anything else, type the command with any other words as its target.",
            name=strike.name,
            either=copies.either(one.name for one in others),
        )
    raise Refusal("{name} needs a target. Nothing was spent.", "Try again with one.", name=strike.name)


def _require_worthwhile(scene: Scene, actor: Character, source: Source, deed: Deed, strike: Strike) -> None:
    """Refuse help that would reach nobody, would miss the friend whom it is for, or would change nothing."""
    reach = Reach(scene, actor, helpful=True)
    found = list(map(reach.find, deed.targets)) or [actor]
    if actions.is_only_for_targets(strike) and not any(found):
        first = deed.targets[0]
        raise Refusal(
            '{name} would reach nobody, since "{target}" is no character within reach. Nothing was spent.',
            "Pick a target from the list as you type. To go ahead for the GM to apply, type the target in quotes.",
            name=strike.name,
            target=first if isinstance(first, str) else first.name,
        )
    if singles_out_a_foe(strike.effects) and found[0] and is_friend(actor, found[0]):
        raise Refusal("{name} helps against one foe. Nothing was spent: give that foe as its target.", name=strike.name)
    names_a_friend = any(one and one.key != actor.key and is_friend(actor, one) for one in found)
    if names_a_friend and actions.is_only_for_maker(strike):
        raise Refusal(
            "{name} works on {character} alone. Leave the target out.",
            "To go ahead anyway, type the command with their name in quotes as its target.",
            name=strike.name,
            character=actor.name,
        )
    unchanged = actions.wasted_on(strike, actor, found, knows_figures=scene.is_gm)
    if unchanged and source.takes_effect_at_once(actor):
        if dead := next((one for one in unchanged if harm.is_dead(one) and not one.npc), None):
            raise Refusal("{name} is past such help, so nothing was spent. Ask a GM.", name=dead.name)
        raise Refusal(
            "{name} would change nothing for {targets}, so nothing was spent.",
            "To go ahead anyway, type the command with their name in quotes as its target.",
            name=strike.name,
            targets=", ".join(one.name for one in unchanged),
        )
