"""The menus behind a turn card's buttons, and behind a defence's Other."""

from itertools import islice
from typing import get_args

from bot.cards.core.card import Blank, Form, Option
from bot.cards.core.markdown import stack
from bot.cards.spells import A_MENU, effect, price
from bot.play.combat import attacks, completions, lookup, targets, volley
from bot.play.core.scene import Scene
from rules.base import Refusal
from rules.characters.character import Character
from rules.characters.gear import Attack
from rules.combat import gurps, tactics
from rules.combat.encounter import Blow, Encounter
from rules.combat.harm import health, is_out
from rules.combat.wounds import LOCATIONS
from rules.spells.spell import Spell
from rules.text import counted, fingerprint, shortened
from rules.wording import term

TARGET_MENUS = ("target", "more_targets")
TACTICS_MENUS = ("manoeuvre", "location")
_MODIFIER = Blank("modifier", "Modifier, with its sign", placeholder="-2 for range or cover")


def target_option(name: str, one: Character) -> Option:
    return Option(name, targets.handle(one), health(one).capitalize() if one.npc else f"HP {one.hp:,}/{one.max_hp:,}")


def target_menus(options: list[Option], many: bool) -> list[Blank]:
    first, rest = options[:A_MENU], options[A_MENU : 2 * A_MENU]
    # One choice needs no choosing, but a spell may be meant for nobody.
    first = [first[0]._replace(chosen=True)] if len(first) == 1 and not many else first
    menus = zip(
        TARGET_MENUS,
        ("Targets" if many else "Target", "More targets" if many else "Or one of these"),
        (first, rest),
        strict=True,
    )
    return [
        Blank(name, label, required=not (many or rest), options=tuple(some), many=many)
        for name, label, some in menus
        if some
    ]


def _attack(one: Attack, chosen: bool) -> Option:
    roll = one.stat.capitalize() if one.stat else f"Skill {one.level}"
    return Option(one.name, fingerprint(one.name), stack(roll, one.damage, "ranged" * one.ranged, gap=" · "), chosen)


def _manoeuvre(name: str, chosen: bool = False) -> Option:
    return Option(term("gurps.manoeuvres", name), name, term("gurps.choices", name), chosen)


def _tactics_blanks(one_menu: bool) -> list[Blank]:
    """A form has five fields, so the numbers share one, and so do the menus if the targets take two."""
    manoeuvres = tuple(map(_manoeuvre, get_args(tactics.Manoeuvre)))
    locations = tuple(
        Option(term("gurps.locations", name), name, f"{LOCATIONS[name].to_hit if name in LOCATIONS else 0} to hit")
        for name in get_args(tactics.Aimed)
    )
    numbers = Blank("modifier", "Modifier, range, shots, deceptive", placeholder="-2, range 20, shots 3", length=80)
    if one_menu:
        return [Blank("manoeuvre", "Manoeuvre and location", options=manoeuvres + locations, many=True), numbers]
    return [
        Blank("manoeuvre", "Manoeuvre", options=manoeuvres),
        Blank("location", "Location", options=locations),
        numbers,
    ]


def manoeuvre_form(scene: Scene, character: Character) -> Form:
    stances = tactics.stances(lookup.fighter(scene, character))
    options = tuple(_manoeuvre(name, len(stances) == 1) for name in stances)
    blank = Blank("name", "In place of an attack. It ends the turn", required=True, options=options)
    return Form(f"{shortened(character.name, 33)} manoeuvres", (blank,))


def defence_form(scene: Scene, target: Character, blow: Blow) -> Form:
    if not (levels := gurps.defences(lookup.fighter(scene, target), blow.strike)):
        raise Refusal(f"{target.name} has no defence left against that. Press No defence.")
    best = max(levels, key=levels.__getitem__)
    options = tuple(Option(f"{name} {level}", name, "", name == best) for name, level in levels.items())
    retreat = Blank("retreat", "Retreat", options=(Option("Retreat", "yes", "+3 to Dodge, or +1 to Parry or Block"),))
    return Form(
        f"{shortened(target.name, 36)} defends",
        (
            Blank("defence", "Defence", required=True, options=options),
            *([retreat] if gurps.can_retreat(target, blow.strike) else ()),
            _MODIFIER._replace(placeholder="-2 from the side"),
        ),
    )


def attack_form(scene: Scene, attacker: Character) -> Form:
    weapons = {fingerprint(one.name): one for one in attacks.ready(scene, attacker)}
    options = tuple(_attack(one, not place) for place, one in enumerate(islice(weapons.values(), A_MENU)))
    others = [
        target_option(name, one)
        for name, one in completions.in_reach(scene, attacker).items()
        if one.key != attacker.key
    ]
    using = Blank(
        "using", "With" if len(weapons) <= A_MENU else "With (/attack has the rest)", required=True, options=options
    )
    menus = target_menus(others, False)
    rest = [_MODIFIER] if all(one.stat for one in weapons.values()) else _tactics_blanks(len(menus) > 1)
    return Form(f"{shortened(attacker.name, 36)} attacks", (*menus, using, *rest))


def volley_form(scene: Scene, encounter: Encounter) -> Form:
    npc = volley.leader(scene, encounter)
    run = {one.key for one in volley.run_from(scene, encounter, npc)}
    options = [
        target_option(name, one)._replace(chosen=not one.npc)
        for name, one in completions.in_reach(scene, npc).items()
        if one.key not in run and not is_out(one)
    ]
    if not options:
        raise Refusal("Nobody is left for them to attack.", "End the turn, or the fight with `/combat end`.")
    blank = Blank("targets", "Targets, taken in turn", options=tuple(options[:A_MENU]), many=True)
    others = f" and {len(run) - 1} more attack" if len(run) > 1 else " attacks"
    return Form(f"{shortened(npc.name, 24)}{others}", (blank,))


def _spell(caster: Character, spell: Spell) -> Option:
    arcanist = caster.as_arcanist()
    warnings, turns = completions.warnings(arcanist, spell), arcanist.casting_time(spell)
    facts = (
        f"⚠ {', '.join(warnings)}" if warnings else "",
        price(spell),
        counted(turns, "turn") if turns > 1 else "",
        effect(spell),
    )
    return Option(spell.name, spell.key, stack(*facts, gap=" · "))


def cast_form(scene: Scene, caster: Character) -> Form:
    arcanist = caster.as_arcanist()
    options = [_spell(caster, spell) for spell in islice(completions.castable(scene, caster), A_MENU - 1)]
    if (casting := arcanist.concentration) and arcanist.push_left:
        progress = f"Gathering, {casting.gathered}/{casting.spell.cost}: give a push to hurry it"
        options.append(Option(casting.spell.name, casting.spell.key, progress))
    if not options:
        raise Refusal(
            f"{caster.name} has no spell ready: none is prepared, off cooldown and within their Flux Reserve. "
            "Attack, or end the turn to recover."
        )
    options = [options[0]._replace(chosen=True)] if len(options) == 1 else options
    influx = f"{arcanist.influx_left} Influx left" if arcanist.influx_left else "this turn's Influx is used up"
    reach = [target_option(name, one) for name, one in completions.in_reach(scene, caster).items()]
    return Form(
        f"{shortened(caster.name, 38)} casts",
        (
            Blank("spell", f"Spell ({influx})", required=True, options=tuple(options)),
            *target_menus(reach, True),
            Blank("push", "Push past Influx, which overloads", placeholder="0"),
            _MODIFIER,
        ),
    )
