"""Autocomplete and menus for fights and spells. They offer only what their command takes."""

from collections import Counter
from collections.abc import Collection, Iterator
from functools import partial
from itertools import islice

from bot.play.combat import attacks, lookup, moving, targets
from bot.play.core import completions, roster
from bot.play.core.completions import LONGEST, MOST, Choices, after_comma, among, narrowed, requirements
from bot.play.core.scene import Scene
from bot.play.spells import casting
from rules.base import Refusal
from rules.characters.character import Character
from rules.combat import harm
from rules.language import tr
from rules.spells.arcanist import Arcanist
from rules.spells.casting import require_castable
from rules.spells.spell import Spell
from rules.text import fingerprint, fold, match, shortened


def labelled(scene: Scene, characters: Collection[Character]) -> dict[str, Character]:
    namesakes = Counter(fold(one.name) for one in characters)
    return {
        roster.label(scene, one.name, one.key, one.owner) if namesakes[fold(one.name)] > 1 else one.name: one
        for one in characters
    }


def in_reach(scene: Scene, attacker: Character) -> dict[str, Character]:
    """Likely targets first: the other side, then their own, then whoever is out, then themselves."""
    lookup.require_sight(scene, attacker)
    reach = labelled(scene, targets.visible_to(scene, attacker).values())
    order = sorted(
        reach.items(), key=lambda pair: (pair[1].key == attacker.key, harm.is_out(pair[1]), pair[1].npc == attacker.npc)
    )
    return dict(order)


def opponents(scene: Scene, typed: str, character: str | None) -> Choices:
    attacker = attacks.attacker(scene, character, None)
    return among(typed, (name for name, one in in_reach(scene, attacker).items() if one.key != attacker.key))


def _out_of_fights(scene: Scene, typed: str) -> list[str]:
    """Return the names that the caller knows of, less those that would be refused as being in a fight."""
    names = [label for label, _ in completions.known(scene, typed, None)]
    return names if scene.is_gm else [name for name in names if not targets.seen_fighting(scene, name)]


def aims(scene: Scene, typed: str, character: str | None) -> Choices:
    """Completes the last name of a list."""
    try:
        caster = casting.who_casts(scene, character, None)
    except Refusal:
        caster = None
    if caster is None or not caster.encounter:
        return completions.after_comma(typed, partial(_out_of_fights, scene))
    reach = in_reach(scene, caster)
    return completions.after_comma(typed, lambda last: (name for name, _ in among(last, reach)))


def weapons(scene: Scene, typed: str, character: str | None) -> Choices:
    return among(typed, (one.name for one in attacks.ready(scene, attacks.attacker(scene, character, None))))


def castable(scene: Scene, caster: Character, typed: str = "") -> Iterator[Spell]:
    """What can be begun at this moment."""
    harm.require_able(caster)
    arcanist, house = caster.as_arcanist(), scene.house
    for name in arcanist.swappable:
        if fold(typed) in fold(name) and (spell := scene.things.peek(Spell, fingerprint(name))):
            try:
                require_castable(arcanist, spell, house)
            except Refusal:
                continue
            yield spell


def can_attack(scene: Scene, character: Character) -> bool:
    return harm.can_act(character) and bool(lookup.fighter(scene, character).attacks)


def can_cast(scene: Scene, character: Character) -> bool:
    """Whether they could begin a spell now, or hurry the one under way."""
    if (arcanist := character.arcanist) is None or not harm.can_act(character):
        return False
    return bool(arcanist.concentration and arcanist.push_left) or any(castable(scene, character))


def warnings(arcanist: Arcanist, spell: Spell) -> list[str]:
    found = (
        [tr("drops {spell}", spell=shortened(arcanist.concentration.spell.name, 24))] if arcanist.concentration else []
    )
    found += [tr("no Influx left this turn")] if spell.cost and not arcanist.influx_left else []
    return found + ([tr("overloads")] if arcanist.would_overload(spell) else [])


def ready_spells(scene: Scene, typed: str, character: str | None) -> Choices:
    caster = casting.who_casts(scene, character, None)

    def label(spell: Spell) -> str:
        found = warnings(caster.as_arcanist(), spell)
        return shortened(f"{spell.name}{casting.WARNING}{', '.join(found)}", LONGEST) if found else spell.name

    return [(label(spell), spell.name) for spell in islice(castable(scene, caster, typed), MOST)]


def preparable(scene: Scene, typed: str, character: str | None) -> Choices:
    caster = roster.actor(scene, character)
    casting.require_safety(scene, caster)
    arcanist, access = caster.as_arcanist(), scene.house.access
    listed = scene.things.listed(Spell, typed)
    names = (one.label for one in listed if requirements(one.brief).met_by(arcanist.affinities, access))
    spells = (scene.things.need(Spell, fingerprint(name)) for name in names if not match(name, arcanist.prepared))
    return among("", (spell.name for spell in spells if spell.player_castable))


def removable(scene: Scene, typed: str, character: str | None) -> Choices:
    caster = roster.actor(scene, character)
    casting.require_safety(scene, caster)
    return among(typed, caster.as_arcanist().swappable)


def _here_first(scene: Scene, typed: str, keys: Collection[str], others: Choices) -> Choices:
    near = [one for key in keys if (one := scene.things.peek(Character, key))]
    names = [_label(scene, one) for one in near]
    found = among(typed, names)
    return [*found, *(choice for choice in others if choice[0] not in names)][:MOST]


def _label(scene: Scene, one: Character) -> str:
    """For a command that looks among all whom the caller knows of, not only the combatants."""
    known = [other for other in scene.things.named(Character, one.name) if roster.knows(scene, other)]
    return roster.label(scene, one.name, one.key, one.owner) if len(known) > 1 else one.name


def by_hand(scene: Scene, typed: str, _: str | None) -> Choices:
    encounter = lookup.at_site(scene)
    return _here_first(scene, typed, encounter.keys if encounter and scene.is_gm else (), _own(scene, typed))


def bearers(scene: Scene, typed: str, _: str | None) -> Choices:
    scene.require_gm()
    return after_comma(typed, lambda last: (label for label, _ in by_hand(scene, last.strip(), None)))


def _own(scene: Scene, typed: str) -> Choices:
    found = scene.things.listed(Character, typed, owner=None if scene.is_gm else scene.caller.user, limit=MOST)
    return among("", (_label(scene, scene.things.need(Character, one.key)) for one in found))


def encounters(scene: Scene, typed: str, _: str | None) -> Choices:
    return narrowed(typed, ((one.label, one.encounter.key) for one in moving.elsewhere(scene)))


def combatants(scene: Scene, typed: str, _: str | None) -> Choices:
    scene.require_gm()
    return _here_first(scene, typed, lookup.here(scene).keys, [])


def conditions(scene: Scene, typed: str, _: str | None) -> Choices:
    """Those in play that the caller could lay or lift."""
    encounter = lookup.at_site(scene)
    near = [*(lookup.present(scene, encounter).values() if encounter else ()), roster.active(scene)]
    held = (held for one in near if one and scene.controls(one.owner) for held in one.fighting.conditions)
    return among(typed, dict.fromkeys(one.name for one in held if scene.is_gm or one.player_lifts))


def enemies(scene: Scene, typed: str, _: str | None) -> Choices:
    scene.require_gm()
    copies = {one.key for one in lookup.here(scene).combatants if one.extra}
    return among("", (one.label for one in scene.things.listed(Character, typed, owner=0) if one.key not in copies))
