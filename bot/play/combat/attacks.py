"""This module chooses who attacks and with which weapon, and makes that weapon a source of strikes."""

from dataclasses import dataclass

from bot.play.combat.performing import Source, perform
from bot.play.combat.strikes import Deed
from bot.play.combat.targets import Wanted
from bot.play.core import roster
from bot.play.core.scene import Audience, Scene
from bot.play.fighters import copies, lookup
from rules import text
from rules.base import Refusal
from rules.characters.character import Character
from rules.combat import harm, sources, tactics, weapons
from rules.combat.actions import SourceKind, TurnEnd
from rules.combat.choosing import best_first
from rules.combat.strike import Strike
from rules.combat.sums import Fighter
from rules.combat.tactics import PLAIN, Tactics
from rules.dice import TwoDice
from rules.effects.gear import Attack
from rules.notes import say
from rules.text import by_fingerprint, match, suggestion, tidy


def attacker(scene: Scene, name: str | None, hidden: bool | None) -> Character:
    """Return who attacks: the one named, or for a GM the NPC that is up, or else the caller's active character."""
    npc_up = None if name else lookup.npc_up(scene)
    return lookup.taking_part(scene, npc_up or copies.acting(scene, name, hidden), hidden=hidden)


def who_casts(scene: Scene, name: str | None, hidden: bool | None) -> Character:
    """Return who casts or uses an item.

    A GM acts as the NPC that is up, unless they are playing a player's character.
    """
    if not name and lookup.npc_up(scene):
        active = roster.active(scene)
        if active is None or active.npc:
            return attacker(scene, None, hidden)
    return copies.acting(scene, name, hidden)


def ready(scene: Scene, character: Character, how: Tactics = PLAIN) -> list[Attack]:
    """Return a character's attacks with the default first, or refuse if they cannot attack.

    Those that suit the tactics, or an aim that has been taken, come first. Among them the last one used leads, and then
    the most damaging.
    """
    harm.require_able(character)
    loadout = roster.loadout(scene, character)
    if not loadout.attacks:
        raise why_unarmed(scene, character)
    last_used = [character.fighting.last_attack]
    is_aiming = character.fighting.state("aiming") is not None
    return sorted(
        best_first(character, loadout.attacks),
        key=lambda one: (not tactics.suits(one, how, is_aiming), not match(one.name, last_used)),
    )


def why_unarmed(scene: Scene, character: Character) -> Refusal:
    """Return the refusal that says why a character has no attack."""
    unknown = roster.loadout(scene, character).unknown
    unknown_weapons = [name for name in character.weapons if name in unknown]
    if unknown_weapons:
        return Refusal(
            "{character} has no attacks, since the codex has no figures for {lacking}.",
            "A GM can add them with `/gm codex`. Or give them one with `/character attack`.",
            character=character.name,
            lacking=unknown_weapons[0],
        )
    return Refusal("{character} has no attacks.", "Give them one with `/character attack`.", character=character.name)


def weapon_called(scene: Scene, character: Character, using: str, how: Tactics = PLAIN) -> Attack:
    """Return the attack that `using` names, or the default if it is blank. A weapon's name means its likeliest use."""
    attacks = {one.name: one for one in ready(scene, character, how)}
    meant = text.called(using, attacks) if using else list(attacks)
    if not meant:
        raise Refusal(
            "{character} has no attack called {using}.{hint}",
            "Pick one from the list as you type, or add it with `/character attack`.",
            character=character.name,
            using=tidy(using),
            hint=suggestion(using, attacks),
        )
    return attacks[meant[0]]


def on_menu(scene: Scene, character: Character, key: str) -> str:
    """Return the name of the attack that was picked from a menu."""
    name = by_fingerprint(key, (one.name for one in ready(scene, character)))
    if name is None:
        raise Refusal(
            "{character} no longer has that attack. Press Attack again to see what they have.", character=character.name
        )
    return name


@dataclass(frozen=True)
class WeaponAttack(Source):
    """An attack with a weapon costs the action, its shots, and whatever its manoeuvre leaves its maker open to."""

    kind = SourceKind.WEAPON

    weapon: Attack
    how: Tactics
    dice: TwoDice | None = None
    longest_burst: int | None = None
    """This is None if the weapon's shots are not counted."""
    keeps_default: bool = False
    """With this, the weapon does not become the default, since it only stands in for one that is recharging."""

    @property
    def _is_cut_short(self) -> bool:
        return bool(self.longest_burst) and (self.longest_burst or 0) < self.how.shots

    def strike(self, actor: Fighter, *, on_npc: bool) -> Strike:
        how = self.how.but(shots=self.longest_burst) if self._is_cut_short else self.how
        return sources.of_weapon(actor, self.weapon, how, self.dice)

    def require_usable(self, scene: Scene, actor: Character, deed: Deed) -> None:
        assert deed.strike
        if len(deed.targets) > 1:
            raise Refusal("An attack has one target. Choose one, then attack again for the next.")
        tactics.require_possible(self.weapon, deed.strike.weapon_damage, self.how)
        if self.how.manoeuvre == "move" and (rooted := actor.fighting.rooted):
            raise Refusal(
                "{rooted} keeps {character} from moving. Leave manoeuvre out.", rooted=rooted.name, character=actor.name
            )

    def pay(self, scene: Scene, actor: Character, deed: Deed) -> Deed:
        fighting = actor.fighting if self.keeps_default else actor.fighting.having_used(self.weapon.name)
        roster.acted(scene, actor, fighting=fighting)
        if self._is_cut_short:
            note = say("weapons.cut_short", weapon=self.weapon.name, shots=self.longest_burst)
            scene.tell(actor, note, Audience.GMS)
        return deed


def attack(
    scene: Scene,
    character: Character,
    wanted: Wanted,
    using: str = "",
    modifier: int = 0,
    how: Tactics = PLAIN,
    ending: TurnEnd = TurnEnd.NO,
    dice: TwoDice | None = None,
) -> Character:
    """Make one attack with the weapon that `using` names, or with the default one, and return the attacker."""
    weapon = weapon_called(scene, character, using, how)
    source = WeaponAttack(weapon, how, dice, weapons.longest_burst(character, weapon, scene.house))
    return perform(scene, character, source, wanted, modifier, ending)
