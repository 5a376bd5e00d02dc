"""This module draws the forms that are opened by a turn card's buttons, and by a defence's Other button."""

from itertools import islice
from typing import get_args

from bot.cards.core.card import A_MENU, Blank, Form, Option
from bot.cards.core.markdown import stack
from bot.cards.fighters import TARGET_MENUS, TYPED_TARGET, aim_blanks, target_menus, target_options
from bot.cards.spells import effect, price
from bot.play.combat import attacks, completions, defending, manoeuvres, volley
from bot.play.core.scene import Scene
from bot.play.fighters import fields, lookup
from bot.play.spells import slots
from rules.base import Refusal
from rules.characters.character import Character
from rules.combat import gurps, tactics
from rules.combat.encounter import Blow, Encounter
from rules.combat.harm import is_out
from rules.combat.sources import compile_spell, of_weapon
from rules.combat.volley import attackers, foes_of
from rules.combat.weapons import is_ready
from rules.combat.wounds import LOCATIONS
from rules.dice import word
from rules.effects.gear import Attack
from rules.language import tr, tr_in
from rules.spells.spell import Spell
from rules.text import counted, fingerprint, shortened
from rules.wording import term

TACTICS_MENUS = ("manoeuvre", "location")


def _modifier() -> Blank:
    return Blank("modifier", tr("Modifier, with its sign"), placeholder=tr("-2 for range or cover"))


def _attack(one: Attack, chosen: bool) -> Option:
    roll = str(word(one.stat)) if one.stat else tr("Skill {level}", level=one.level)
    ranged = tr("ranged") if one.ranged else ""
    return Option(one.name, fingerprint(one.name), stack(roll, one.damage, ranged, gap=" · "), chosen)


def _manoeuvre(name: str) -> Option:
    return Option(term("gurps.manoeuvres", name), name, term("gurps.choices", name))


def _two_dice() -> Blank:
    options = Option(tr("Advantage"), "advantage"), Option(tr("Disadvantage"), "disadvantage")
    return Blank("dice", tr("Roll 1d20 twice"), options=options)


def _location(name: tactics.HitLocation) -> Option:
    to_hit = 0 if name == "random" else LOCATIONS[name].to_hit
    return Option(term("gurps.locations", name), name, tr("{value} to hit", value=to_hit))


def _tactics_blanks(one_menu: bool) -> list[Blank]:
    """Draw the fields for the choices of a GURPS attack.

    A form has only five fields, so the numbers share one. With `one_menu`, which is for when the targets take two
    fields, the manoeuvre and the location share one too.
    """
    manoeuvres = tuple(map(_manoeuvre, get_args(tactics.Manoeuvre)))
    locations = tuple(map(_location, get_args(tactics.HitLocation)))
    numbers = Blank(
        "modifier", tr("Modifier, range, shots, deceptive"), placeholder=tr("-2, range 20, shots 3"), length=80
    )
    if one_menu:
        return [Blank("manoeuvre", tr("Manoeuvre and location"), options=manoeuvres + locations, many=True), numbers]
    return [
        Blank("manoeuvre", tr("Manoeuvre"), options=manoeuvres),
        Blank("location", tr_in("body", "Location"), options=locations),
        numbers,
    ]


def manoeuvre_form(scene: Scene, character: Character) -> Form:
    """Draw the form for choosing a stance in place of an attack."""
    stances = manoeuvres.open_to(scene, character)
    options = tuple(map(_manoeuvre, stances))
    blank = Blank("name", tr("In place of an attack. It ends the turn"), required=True, options=options)
    return Form(tr("{character} manoeuvres", character=shortened(character.name, 33)), (blank,))


def defence_form(scene: Scene, target: Character, blow: Blow) -> Form:
    """Draw the form for choosing a defence, a retreat and a modifier. Refuse if the target has no defence left."""
    levels = gurps.defences(lookup.fighter(scene, target), blow.strike)
    if not levels:
        raise Refusal("{target} has no defence left against that. Press No defence.", target=target.name)
    best = max(levels, key=levels.__getitem__)
    options = tuple(
        Option(f"{gurps.called(name)} {level}", name, chosen=name == best) for name, level in levels.items()
    )
    retreat = Blank(
        "retreat",
        tr("Retreat"),
        options=(Option(tr("Retreat"), "yes", tr("+3 to Dodge and to a fencing or martial Parry, or else +1")),),
    )
    title = tr("{target} defends", target=shortened(target.name, 36))
    blanks = [Blank("defence", tr_in("active", "Defence"), required=True, options=options)]
    if defending.can_retreat(scene, blow):
        blanks.append(retreat)
    blanks.append(_modifier()._replace(placeholder=tr("-2 from the side")))
    return Form(title, tuple(blanks))


def attack_form(scene: Scene, attacker: Character) -> Form:
    """Draw the form for an attack's target, weapon and modifier.

    It also offers tactics if any of the attacker's attacks is a GURPS one.
    """
    ready = [one for one in attacks.ready(scene, attacker) if is_ready(attacker, one, scene.house)]
    if not ready:
        raise Refusal(
            "{attacker} has no weapon that is loaded and ready.",
            "Reload with `/combat manoeuvre`, or end the turn.",
            attacker=attacker.name,
        )
    weapons = {fingerprint(one.name): one for one in ready}
    options = tuple(_attack(one, chosen=place == 0) for place, one in enumerate(islice(weapons.values(), A_MENU)))
    targets = {name: one for name, one in completions.in_reach(scene, attacker).items() if one.key != attacker.key}
    usual = of_weapon(lookup.fighter(scene, attacker), ready[0])
    others = target_options(scene, attacker, targets, scene.callers_view, usual)
    label = tr("With") if len(weapons) <= A_MENU else tr("With (/attack has the rest)")
    using = Blank("using", label, required=True, options=options)
    menus = target_menus(others, many=False)
    only_arcanotech = all(one.stat for one in weapons.values())
    rest = [_modifier(), _two_dice()] if only_arcanotech else _tactics_blanks(one_menu=len(menus) > 1)
    return Form(tr("{attacker} attacks", attacker=shortened(attacker.name, 36)), (*menus, using, *rest))


def volley_form(scene: Scene, encounter: Encounter) -> Form:
    """Draw the form for choosing whom a run of NPCs attacks. Their foes in view are picked to begin with."""
    npc = volley.leader(scene, encounter)
    fight = lookup.fight(scene, encounter)
    run = attackers(fight, npc)
    foes = foes_of(fight, run)
    only_attacking = {one.key for one in run} - foes
    reach = completions.in_reach(scene, npc).items()
    offered = {name: one for name, one in reach if one.key not in only_attacking and not is_out(one)}
    # Only so many fit, and the players' characters are the likeliest to be wanted.
    in_order = sorted(offered.items(), key=lambda pair: (pair[1].key not in foes, pair[1].npc))
    drawn = target_options(scene, npc, dict(in_order), scene.callers_view)
    options = [option._replace(chosen=one.key in foes) for option, (_, one) in zip(drawn, in_order, strict=True)]
    if not options:
        raise Refusal("Nobody is left for them to attack.", "End the turn, or the fight with `/combat end`.")
    blank = Blank("targets", tr("Targets, taken in turn"), options=tuple(options[:A_MENU]), many=True)
    name, more = shortened(npc.name, 24), len(run) - 1
    if more:
        title = tr("{name} and {more} more attack", name=name, more=more)
    else:
        title = tr("{attacker} attacks", attacker=name)
    return Form(title, (blank,))


def _spell(caster: Character, spell: Spell) -> Option:
    arcanist = caster.as_arcanist()
    warnings, turns = slots.warnings(arcanist, spell), arcanist.casting_time(spell)
    warning = f"⚠ {', '.join(warnings)}" if warnings else ""
    time = counted(turns, "turn") if turns > 1 else ""
    return Option(spell.name, spell.key, stack(warning, price(spell), time, effect(spell), gap=" · "))


def cast_form(scene: Scene, caster: Character) -> Form:
    """Draw the form for casting a spell, or for pushing the one that is being gathered. Refuse if there is neither."""
    arcanist = caster.as_arcanist()
    spells = list(islice(slots.castable(scene, caster), A_MENU - 1))
    options = [_spell(caster, spell) for spell in spells]
    casting = arcanist.concentration
    if casting and arcanist.push_left:
        progress = tr(
            "Gathering, {gathered}/{cost}: give a push to hurry it", gathered=casting.gathered, cost=casting.spell.cost
        )
        options.append(Option(casting.spell.name, casting.spell.key, progress))
    if not options:
        raise Refusal(
            "{caster} has no spell ready: none is prepared, off cooldown and within their Flux "
            "Reserve. Attack, or end the turn to recover.",
            caster=caster.name,
        )
    if len(options) == 1:
        options = [options[0]._replace(chosen=True)]
    if arcanist.influx_left:
        influx = tr("{influx_left} Influx left", influx_left=arcanist.influx_left)
    else:
        influx = tr("this turn's Influx is used up")
    helping = all(compile_spell(spell).is_for_friends for spell in spells)
    return Form(
        tr("{caster} casts", caster=shortened(caster.name, 38)),
        (
            Blank("spell", tr("Spell ({influx})", influx=influx), required=True, options=tuple(options)),
            *aim_blanks(scene, caster, completions.in_reach(scene, caster, helping=helping)),
            Blank("push", tr("Push past Influx, which overloads"), placeholder="0"),
            _modifier(),
        ),
    )


def move_form(scene: Scene, character: Character) -> Form:
    """Draw the form for a cell to go to, or a combatant to go toward."""
    walker = fields.walker(scene, character)
    label = tr("To a cell: {left} m left, from {cell}", left=walker.metres_left, cell=walker.cell.name)
    blanks = [Blank(TYPED_TARGET, label, placeholder="C3", length=200)]
    others = completions.in_reach(scene, character).items()
    shown = {
        name: one for name, one in others if one.key != character.key and (scene.is_gm or walker.field.is_seen(one))
    }
    if options := target_options(scene, character, shown, scene.callers_view)[:A_MENU]:
        blanks.append(Blank(TARGET_MENUS[0], tr("Or toward"), options=tuple(options)))
    return Form(tr("{character} moves", character=shortened(character.name, 33)), tuple(blanks))
