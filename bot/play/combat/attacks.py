"""Attacking with a weapon, and the manoeuvres that take the place of that."""

from bot.play.combat import strikes, targets, turns
from bot.play.core import roster
from bot.play.core.scene import Scene
from bot.play.fighters import copies, lookup, telling
from rules import text
from rules.base import Refusal
from rules.characters.character import Character
from rules.combat import engine, harm, tactics
from rules.combat.choosing import best_first
from rules.combat.encounter import Encounter
from rules.combat.strike import of_weapon
from rules.combat.tactics import PLAIN, Stance, Tactics
from rules.effects.gear import Attack
from rules.language import tr
from rules.spells.arcanist import Target
from rules.spells.casting import Cause
from rules.text import fingerprint, match, suggestion, tidy


def attacker(scene: Scene, name: str | None, hidden: bool | None) -> Character:
    """Unless `hidden` says otherwise, an NPC on the public tracker acts in public."""
    return lookup.taking_part(
        scene, (None if name else lookup.npc_up(scene)) or copies.acting(scene, name, hidden), hidden
    )


def ready(scene: Scene, character: Character, how: Tactics = PLAIN) -> list[Attack]:
    """Of those that suit the choices or an aim, the last one used comes first, and then the best."""
    harm.require_able(character)
    loadout = roster.loadout(scene, character)
    if not loadout.attacks:
        lacking = [name for name in character.weapons if name in loadout.unknown]
        if lacking:
            raise Refusal(
                "{character} has no attacks, since the codex has no figures for {lacking}.",
                "A GM can add them with `/gm codex`. Or give them one with `/character attack`.",
                character=character.name,
                lacking=lacking[0],
            )
        raise Refusal(
            "{character} has no attacks.", "Give them one with `/character attack`.", character=character.name
        )
    last, aiming = [character.fighting.last_attack], character.fighting.state("aiming") is not None
    return sorted(
        best_first(character, loadout.attacks),
        key=lambda one: (not tactics.suits(one, how, aiming), not match(one.name, last)),
    )


def _chosen(scene: Scene, character: Character, using: str, how: Tactics) -> Attack:
    """Of one weapon's several uses, as of all attacks, the last one used is the default, or else the best."""
    attacks = {one.name: one for one in ready(scene, character, how)}
    if not (meant := text.called(using, attacks) if using else list(attacks)):
        raise Refusal(
            "{character} has no attack called {using}.{hint}",
            "Pick one from the list as you type, or add it with `/character attack`.",
            character=character.name,
            using=tidy(using),
            hint=suggestion(using, attacks),
        )
    return attacks[meant[0]]


def on_menu(scene: Scene, character: Character, key: str) -> str:
    if (name := next((one.name for one in ready(scene, character) if fingerprint(one.name) == key), None)) is None:
        raise Refusal(
            "{character} no longer has that attack. Press Attack again to see what they have.", character=character.name
        )
    return name


def attack_at(
    scene: Scene, character: Character, aims: tuple[Target, ...], using: str, modifier: int, how: Tactics = PLAIN
) -> Character:
    if len(aims) > 1:
        raise Refusal("An attack has one target. Choose one, then attack again for the next.")
    chosen = _chosen(scene, character, using, how)
    character = turns.about_to_act(scene, character, at_table=True)
    fighter = lookup.fighter(scene, character)
    strike = of_weapon(fighter, chosen, how)
    tactics.require_possible(chosen, strike.weapon, how)
    roll = engine.roll_attack(fighter, chosen, modifier, scene.die, chosen=True, how=how)
    # An attack is a major action.
    character, broken = harm.interrupted(character, Cause.ATTACKING)
    telling.events(scene, character, [*broken])
    character = roster.acted(scene, character, fighting=character.fighting.but(last_attack=chosen.name))
    unseen = character.npc and character.key not in scene.shown
    strikes.Striking(scene, strike, character, unseen).at(character, aims, roll)
    character = scene.things.need(Character, character.key)
    if how.manoeuvre and character.encounter:
        left = tactics.left_by(how.manoeuvre, fighter).but(unseen=unseen and not lookup.unseen(scene, character))
        character = strikes.play_out(scene, *harm.laid(character, left))
    return character


def attack(
    scene: Scene, character: Character, target: str, using: str, modifier: int, how: Tactics = PLAIN
) -> Character:
    aims = targets.typed(scene, character, target)
    if len(aims) > 1 and not any(targets.found(scene, character, aim) for aim in aims):
        # Words with a comma in them, rather than a list.
        aims = (tidy(target),)
    return attack_at(scene, character, aims, using, modifier, how)


def free_to_manoeuvre(scene: Scene, character: Character) -> Encounter:
    if not character.encounter:
        raise Refusal(
            "{character} is in no encounter, and a manoeuvre takes a turn.",
            "Use `/combat join`.",
            character=character.name,
        )
    encounter = lookup.on_card(scene, character.encounter)
    if encounter.current != character.key:
        raise Refusal(
            "A manoeuvre takes {character}'s own turn. Wait for that.",
            character=character.name,
            offer="encounter",
            key=encounter.key,
        )
    if encounter.used:
        raise Refusal(
            "{character} has acted in this turn, and a manoeuvre takes all of one. End the turn.",
            character=character.name,
        )
    return encounter


def manoeuvre(scene: Scene, character: Character, stance: Stance) -> Encounter:
    """It is the turn's action, and ends it."""
    harm.require_able(character)
    encounter = free_to_manoeuvre(scene, character := turns.begin_if_first(scene, character))
    if stance not in tactics.stances(fighter := lookup.fighter(scene, character)):
        raise Refusal.worded(
            tr("{name} has no GURPS ranged attack to aim. Take cover instead, or end the turn.", name=character.name)
            if stance == "aim"
            else tr(
                "{name} has no Dodge, Parry or Block to improve. Take cover instead, or end the turn.",
                name=character.name,
            )
        )
    strikes.play_out(scene, *harm.laid(roster.acted(scene, character), tactics.left_by(stance, fighter)))
    return turns.advance(scene, scene.things.need(Encounter, encounter.key), None)


def get_up(scene: Scene, character: Character) -> Character:
    if (prone := character.fighting.state("prone")) is None:
        raise Refusal("{character} is on their feet already. Attack, or end the turn.", character=character.name)
    return strikes.play_out(scene, *harm.lifted(character, prone))


def who_casts(scene: Scene, name: str | None, hidden: bool | None) -> Character:
    """A GM casts as the NPC whose turn it is, unless they are playing a player's character."""
    stands_in = not name and lookup.npc_up(scene) and ((active := roster.active(scene)) is None or active.npc)
    return attacker(scene, None, hidden) if stands_in else copies.acting(scene, name, hidden)
