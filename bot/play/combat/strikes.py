"""This module resolves a strike that has been paid for. It loads who takes part, asks the rules, stores and tells."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

from bot.play.combat import landing, npc_help
from bot.play.combat.landing import Landing
from bot.play.combat.reach import Reach
from bot.play.combat.strike_notes import StrikeNotes, audience_of_effects
from bot.play.core import budgeting, roster
from bot.play.core.scene import Audience, Scene, Told
from bot.play.fighters import fields, lookup, spell_telling, storing
from rules.characters.character import Character
from rules.combat import attack_roll, harm, resolving, sources
from rules.combat.actions import SourceKind
from rules.combat.attack_roll import AttackRoll, Verdict
from rules.combat.encounter import Blow, Encounter
from rules.combat.resolving import StrikeResult
from rules.combat.running import Setting
from rules.combat.sides import is_friend
from rules.combat.strike import Strike
from rules.combat.sums import Fighter
from rules.notes import say
from rules.spells.arcanist import Concentration, Target
from rules.spells.spell import Spell
from rules.text import fingerprint


@dataclass(frozen=True)
class Deed:
    """A Deed is one character's use of a source, once its targets have been chosen."""

    kind: SourceKind
    actor_key: str
    strike: Strike | None
    """This is None if there is nothing new to apply, as for a spell that is only described or is being hurried."""
    targets: tuple[Target, ...]
    modifier: int
    audience: Audience
    """This says who sees the actor act."""
    aimed_by_gm: bool = False
    """A GM named its targets in this very action. That is never so of a spell that fires on a later turn."""
    own_roll: Callable[[Fighter, Fighter | None], AttackRoll] | None = None
    """A source that makes its attack roll in its own way gives that here, as a Power does.

    It is given the attacker, and their target if they have just one.
    """

    @property
    def is_hostile(self) -> bool:
        return self.strike is not None and self.strike.is_hostile


def _allies(scene: Scene, maker: Character | None) -> list[Fighter]:
    """Return the others on the maker's side whom they can see, and who are still in the fight."""
    if maker is None:
        return []
    friends = (one for one in Reach(scene, maker).others if is_friend(maker, one) and not harm.is_out(one))
    return [lookup.fighter(scene, scene.things.need(Character, one.key)) for one in friends]


def setting_for(scene: Scene, strike: Strike, audience: Audience, maker: Character | None = None) -> Setting:
    """Return what the rules need from the campaign to resolve a strike. `audience` says who sees its maker act."""
    return Setting(
        house=scene.house,
        die=scene.die,
        spell_called=lambda name: scene.things.get(Spell, fingerprint(name)),
        allies=partial(_allies, scene, maker),
        lays_unseen=audience_of_effects(strike, audience) is Audience.GMS,
    )


def is_aimed_at_npc(scene: Scene, actor: Character, targets: Sequence[Target]) -> bool:
    """Return whether any of the targets is an NPC other than the actor, which makes a dispel hostile."""
    found = map(Reach(scene, actor, helpful=True).find, targets)
    return any(one and one.npc and one.key != actor.key for one in found)


def resolve(scene: Scene, deed: Deed) -> StrikeResult | None:
    """Roll a deed's strike, apply it and tell it. Return its result, or None if it has no strike.

    The result includes help that was withheld from an NPC, so that nothing that follows can give the NPC away.
    """
    strike = deed.strike
    if strike is None:
        return None
    actor = lookup.fighter(scene, scene.things.need(Character, deed.actor_key))
    falls = _landing(scene, deed, strike, actor)
    strike, named = falls.strike, falls.targets
    if strike.teleport:
        # A copy that has come into sight may have a new number.
        actor = actor.now(scene.things.need(Character, deed.actor_key))
    if not (named or strike.is_hostile or falls.is_by_map):
        named = (roster.ref(actor.character),)
    found = _find_targets(scene, actor.character, strike, named)
    if deed.aimed_by_gm and npc_help.is_from_outside(actor.character):
        # A GM named these NPCs in the open, so the table hears what becomes of them.
        scene.shown.update(one.character.key for one in found if one and one.character.npc)
    setting = setting_for(scene, strike, deed.audience, actor.character)

    with budgeting.on_strike(strike.name, secret=actor.character.npc):
        if not strike.is_hostile:
            result = resolving.resolve_unrolled(strike, actor, found, setting, falls.first_index)
        elif deed.kind.rolls_with_no_target or any(map(_is_someone, named)) or falls.is_area:
            roll = _roll_attack(scene, deed, strike, actor, found)
            encounter = lookup.of(scene, actor.character)
            targets = found if found or falls.is_by_map else [None]
            result = resolving.resolve_attack(strike, actor, targets, roll, setting, encounter, falls.first_index)
        else:
            if not (named or falls.is_by_map):
                scene.tell(actor.character, say("casting.aimless"), Audience.GMS)
            result = resolving.resolve_unrolled(strike, actor, [], setting)

    is_for_gms_alone = npc_help.is_from_outside(actor.character) and not deed.aimed_by_gm
    applied = result.without(npc_help.withheld_from(result)) if is_for_gms_alone else result
    store(scene, applied, deed.audience)
    notes = StrikeNotes(scene, result.strike, actor.character, deed.audience)
    if result.roll:
        notes.tell_attack(named, result, announced=deed.kind.announces_itself)
    notes.tell_result(applied, named)
    if result.roll and strike.with_weapon:
        notes.tell_weapons_text(actor)
    if is_for_gms_alone:
        npc_help.tell(scene, result)
    if actor.on_map:
        _after_landing(scene, falls, result, setting, deed.audience)
    return result


def _landing(scene: Scene, deed: Deed, strike: Strike, actor: Fighter) -> Landing:
    """Return whom a deed falls on. On a map its maker first goes where it takes them, and then its area is found."""
    character = actor.character
    most = _most_targets(scene, deed, strike, character)
    if most and (spared := deed.targets[most:]):
        scene.tell(character, say("combat.too_many", most=most, targets=spared), Audience.GMS)
    named = deed.targets[:most]
    field = fields.under(scene, character) if actor.on_map else None
    if field is None:
        return Landing(strike, named)
    lost = [] if deed.aimed_by_gm else landing.lost_from_sight(scene, character, named)
    aim = landing.cell_aimed_at(field, Reach(scene, character), named[0]) if named and named[0] not in lost else None
    landing.travel(scene, character, strike, aim)
    return landing.find(scene, character, strike, named, lost, most, deed.audience)


def _after_landing(scene: Scene, falls: Landing, result: StrikeResult, setting: Setting, audience: Audience) -> None:
    """Push whoever a strike on a map pushes, and land it on the unseen NPCs in its area, of which only the GMs hear."""
    maker = result.attacker
    if falls.is_area and not falls.targets:
        note = say("maps.catches_nobody")
        scene.told.append(Told(note, note if maker and audience is Audience.TABLE else None))
    landing.after_strike(scene, result)
    if not falls.unseen:
        return
    start = len(scene.told)
    scene.confide(None, say("maps.catches_unseen", strike=result.strike.name))
    striker = lookup.fighter(scene, scene.things.need(Character, maker.key)) if maker else None
    unseen = [lookup.fighter(scene, scene.things.need(Character, one.key)) for one in falls.unseen]
    on_unseen = resolving.resolve_on_unseen(result, striker, unseen, setting)
    store(scene, on_unseen, Audience.GMS)
    StrikeNotes(scene, result.strike, maker, Audience.GMS).tell_result(on_unseen)
    # A GM who acts for a player is answered with only the notes that are addressed to them.
    reader = scene.caller.user if scene.is_gm and maker and not maker.npc else 0
    landing.keep_from_table(scene, start, reader)
    landing.after_strike(scene, on_unseen)


def _is_someone(target: Target) -> bool:
    """Return whether a target still stands for anything. One who has been erased has no key."""
    return isinstance(target, str) or bool(target.key)


def _most_targets(scene: Scene, deed: Deed, strike: Strike, actor: Character) -> int | None:
    """Return how many targets the strike takes, rolling for that if need be, or None if it has no limit."""
    limit = resolving.roll_target_limit(strike, scene.die) if deed.targets or strike.shape else None
    if limit and limit.dice:
        StrikeNotes(scene, strike, actor, deed.audience).tell_dice(limit.dice)
    return limit.most if limit else None


def _find_targets(scene: Scene, actor: Character, strike: Strike, named: Sequence[Target]) -> list[Fighter | None]:
    """Return the fighter that each target means now, or None for one that means nobody within reach."""
    found = list(map(Reach(scene, actor, helpful=not strike.is_hostile).find, named))
    return [lookup.fighter(scene, one) if one else None for one in found]


def _roll_attack(
    scene: Scene, deed: Deed, strike: Strike, attacker: Fighter, targets: Sequence[Fighter | None]
) -> AttackRoll:
    attacker = attack_roll.attacking_with(attacker, strike, targets)
    only_target = targets[0] if len(targets) == 1 and not strike.shape else None
    if deed.own_roll:
        return deed.own_roll(attacker, only_target)
    return attack_roll.roll_attack(attacker, strike, deed.modifier, only_target, scene.die)


def store(scene: Scene, result: StrikeResult, audience: Audience) -> None:
    """Store everyone who took part in a strike, and a blow for each target whose defence it awaits."""
    for character in result.characters:
        storing.store(scene, character)
    has_several_targets = len(result.targets) > 1
    first_number = 0
    for target in result.targets:
        if target.character is None or target.meeting.verdict is not Verdict.AWAITED:
            continue
        # Undo does not wind a counter back, so an old prompt never answers a new attack.
        number = scene.things.count_up("blow")
        first_number = first_number or number
        blow = Blow(
            number=number,
            target=target.character.key,
            strike=result.strike.on_others(),
            target_index=target.index,
            attacker=result.attacker.key if result.attacker else "",
            unseen=audience is Audience.GMS,
            first_of_strike=first_number if has_several_targets else 0,
            shared=result.shared,
        )
        encounter = scene.things.need(Encounter, target.character.encounter)
        scene.things.put(encounter.but(blows=(*encounter.blows, blow)))


def deed_of_gathered(scene: Scene, caster: Character, casting: Concentration) -> Deed:
    """Return the deed of a spell that has all its Flux, against the targets that it was begun with."""
    fighter, spell = lookup.fighter(scene, caster), casting.spell
    on_npc = is_aimed_at_npc(scene, caster, casting.targets)
    strike = sources.of_spell(fighter, spell, casting.using, casting.dice, on_npc=on_npc)
    if strike is None and sources.compile_spell(spell).adds_to_weapon:
        scene.tell(caster, say("casting.weaponless"), Audience.GMS)
    audience = spell_telling.audience_of(casting) if caster.npc else Audience.TABLE
    return Deed(SourceKind.SPELL, caster.key, strike, casting.targets, casting.modifier, audience)


def apply(scene: Scene, strike: Strike, bearers: Sequence[Character]) -> None:
    """Resolve a GM's strike, which nobody makes and which needs no roll, on characters who are chosen already."""
    apply_to(scene, Landing(strike, tuple(map(roster.ref, bearers))))


def apply_to(scene: Scene, falls: Landing) -> None:
    """Resolve a GM's strike on those whom it falls on."""
    strike = falls.strike
    keys = (one.key for one in falls.targets if not isinstance(one, str))
    fighters = [lookup.fighter(scene, scene.things.need(Character, key)) for key in keys]
    setting = setting_for(scene, strike, Audience.TABLE)
    with budgeting.on_strike(strike.name, secret=True):
        result = resolving.resolve_unrolled(strike, None, fighters, setting, falls.first_index)
    store(scene, result, Audience.TABLE)
    StrikeNotes(scene, strike, None, Audience.TABLE).tell_result(result)
    _after_landing(scene, falls, result, setting, Audience.TABLE)
