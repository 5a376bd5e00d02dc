"""This module turns a strike's typed result into the notes from which its card and its journal entry are drawn."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any

from bot.play.core import roster
from bot.play.core.scene import Audience, Scene, Told
from bot.play.fighters import lookup, telling
from bot.play.fighters.spell_telling import in_sight
from rules.characters.character import Character
from rules.combat import sources
from rules.combat.attack_roll import Verdict
from rules.combat.resolving import StrikeResult, TargetResult
from rules.combat.running import DiceRolled, Tested
from rules.combat.strike import Strike
from rules.combat.sums import Fighter, Sum
from rules.effects.words import effect_in_words, left_in_words
from rules.notes import Note, say
from rules.spells.arcanist import Target
from rules.wording import SOMEONE

_TOTALS_FOR_THE_TABLE = ("damage", "area", "duration")
"""Of an NPC's dice, the table hears only the totals of these."""


def audience_of_effects(strike: Strike, audience: Audience) -> Audience:
    """Return who hears what a strike does to an NPC.

    With no attack for the table to see, it is as secret as its maker.
    """
    return Audience.TABLE if strike.is_hostile else audience


def _defence_values(defence: Sum | None) -> dict[str, Any]:
    if defence is None:
        return {}
    return {"defence": defence.total, "parts": telling.parts(defence.modifiers)}


@dataclass(frozen=True)
class StrikeNotes:
    """This tells one strike. It has no attacker if a GM applied it, or if its attacker has left the fight since."""

    scene: Scene
    strike: Strike
    attacker: Character | None
    audience: Audience
    """This says who sees the attacker act. If only the GMs do, the table knows the attacker as Someone."""

    @property
    def _audience_of_effects(self) -> Audience:
        return audience_of_effects(self.strike, self.audience)

    @property
    def _is_by_player(self) -> bool:
        return self.attacker is not None and not self.attacker.npc

    def _table_sees_any(self, targets: Iterable[Character | None]) -> bool:
        """Return whether the table sees any of these. None stands for text, which it sees if it sees the attacker."""
        for target in targets:
            is_seen = not lookup.is_hidden(self.scene, target) if target else self.audience is Audience.TABLE
            if is_seen:
                return True
        return False

    def _tell(self, note: Note, for_table: Note | None) -> None:
        """Tell a note of the attacker's. The table gets all of a player's, and `for_table` in place of any other."""
        if self.attacker:
            note = note.but(who=self.attacker.key)
        self.scene.told.append(Told(note, note if self._is_by_player else for_table))

    def _tell_if_seen(self, note: Note, targets: Iterable[Character | None]) -> None:
        self._tell(note, note if self._table_sees_any(targets) else None)

    def tell_attack(self, named: Sequence[Target], result: StrikeResult, *, announced: bool) -> None:
        """Tell the attack roll. If its source has `announced` it already, the note does not name it again."""
        attacker, roll = self.attacker, result.roll
        assert attacker and roll
        note = say("combat.spell_attack") if announced else say("combat.attack", attack=self.strike.name, targets=named)
        self._tell(note.but(name=attacker.name, roll=roll), self._attack_for_table(named, result, announced=announced))

    def _attack_for_table(self, named: Sequence[Target], result: StrikeResult, *, announced: bool) -> Note | None:
        """Return what the table hears of an NPC's attack, which is at most who attacks whom."""
        attacker = self.attacker
        assert attacker
        if self._is_by_player:
            return None
        note = say("combat.attacks", targets=in_sight(self.scene, attacker, named, self.audience))
        if self.audience is Audience.TABLE:
            return None if announced else note.but(who=attacker.key, name=attacker.name)
        if self._table_sees_any(target.character for target in result.targets):
            return note.but(name=SOMEONE)
        return None

    def tell_result(self, result: StrikeResult, named: Sequence[Target] = ()) -> None:
        """Tell the working, then each target's outcome, and then what befell the attacker."""
        self._tell_working(result)
        for target in result.targets:
            self._tell_outcome(target)
        if result.attacker:
            telling.events(self.scene, result.attacker, result.on_attacker, self.audience)
        for ally, events in result.on_allies:
            telling.events(self.scene, ally, events, self.audience)
        self._tell_unfound(result, named)
        if result.attacker:
            telling.events(self.scene, result.attacker, result.of_weapon)
            telling.lifted(self.scene, result.attacker, result.used_up)

    def tell_weapons_text(self, attacker: Fighter) -> None:
        """Quote a weapon whose text promises more than the bot applies. A volley quotes each weapon once."""
        piece = sources.gear_behind(attacker, self.strike.attack) if self.strike.attack else None
        if piece:
            telling.movement_left(self.scene, attacker.character, piece.on_attack)
        if piece is None or not piece.description or piece.left == ():
            return
        left = left_in_words(piece.left, described=True)
        note = say("combat.weapons_text", weapon=piece.name, left=left, words="; ".join(piece.description.splitlines()))
        if all(one.note != note for one in self.scene.told):
            self.scene.told.append(Told(note, note if self._is_by_player else None))

    # The working

    def _tell_working(self, result: StrikeResult) -> None:
        for target in result.targets:
            defended = target.meeting.defended
            if target.character and defended:
                note = say("combat.defence", defence=defended.name).but(roll=defended.roll)
                telling.tell(self.scene, target.character, note, Audience.GMS)
        for test in result.tests:
            self._tell_test(test)
        for dice in result.dice:
            self.tell_dice(dice, result)

        hit_directly = [one.character for one in result.direct_hits]
        weapon = self.strike.weapon_damage
        if hit_directly and self.strike.unread_damage:
            self._tell_if_seen(say("combat.as_written", damage=self.strike.unread_damage), hit_directly)
        if hit_directly and weapon and weapon.rest:
            self._tell_if_seen(say("gurps.rest", words=weapon.rest), hit_directly)
        for name in result.unknown_spells:
            self._tell(say("combat.not_in_codex", spell=name), None)

    def _tell_test(self, test: Tested) -> None:
        """Tell one target's chance or save. Of an NPC's, the table hears only the outcome."""
        target, what, outcome = test.character, effect_in_words(test.clause.what), int(test.escaped)
        if isinstance(test.roll, int):
            note = say("combat.chance", what=what, chance=test.clause.chance, face=test.roll, outcome=outcome)
            telling.tell(self.scene, target, note, self._audience_of_effects)
            return
        note = say("combat.save", what=what, outcome=outcome).but(roll=test.roll)
        if not target.npc or self._audience_of_effects is Audience.GMS or lookup.is_hidden(self.scene, target):
            telling.tell(self.scene, target, note, Audience.GMS)
            return
        # A natural 1 or 20, or a critical, would be more than the outcome.
        note = note.but(who=target.key, name=target.name)
        self.scene.told.append(Told(note, note.veiled().but(veil="success" if test.escaped else "failure")))

    def tell_dice(self, dice: DiceRolled, result: StrikeResult | None = None) -> None:
        """Tell a roll of damage or of another amount."""
        note = say(
            "combat.damage",
            roll=dice.purpose,
            working=dice.rolled.working,
            doubled=dice.doubled,
            shows_total=dice.rolled.shows_total,
            of_hit=result is not None and dice is result.damage_of_only_hit,
        )
        self._tell(note.but(result=dice.rolled.total), self._dice_for_table(dice, result))

    def _dice_for_table(self, dice: DiceRolled, result: StrikeResult | None) -> Note | None:
        if self._is_by_player or result is None:
            return None
        if dice.purpose not in _TOTALS_FOR_THE_TABLE or self._audience_of_effects is Audience.GMS:
            return None
        if not self._sees_dice(dice):
            return None
        # How the table's card is laid out must not depend on whether a hidden NPC was hit too.
        as_seen = replace(
            result,
            targets=tuple(one for one in result.targets if self._table_sees_any([one.character])),
            dice=tuple(filter(self._sees_dice, result.dice)),
        )
        note = say("combat.damage", roll=dice.purpose, of_hit=dice is as_seen.damage_of_only_hit)
        return note.but(result=dice.rolled.total)

    def _sees_dice(self, dice: DiceRolled) -> bool:
        return self._table_sees_any(one.character if one else None for one in dice.on)

    # The outcomes

    def _tell_outcome(self, target: TargetResult) -> None:
        character, meeting = target.character, target.meeting
        if character is None:
            return
        match meeting.verdict:
            case Verdict.HIT:
                self._tell_hit(target, character)
            case Verdict.MISSED:
                telling.tell(self.scene, character, say("combat.missed", **_defence_values(meeting.defence)))
            case Verdict.DEFENDED:
                telling.tell(self.scene, character, say("combat.defended"))
            case Verdict.AWAITED:
                hits = self.strike.hits if self.strike.hits > 1 else None
                note = say("combat.threatened", hits=hits, aimed=self.strike.tactics.aimed_at)
                telling.tell(self.scene, character, note)
        if meeting.defended:
            telling.events(self.scene, character, meeting.defended.events)

    def _tell_hit(self, target: TargetResult, character: Character) -> None:
        """Tell a hit together with its first wound, and then whatever else befell the target."""
        events = target.events
        if self.strike.is_hostile:
            telling.tell(self.scene, character, self._hit_note(target))
            events = tuple(one for one in events if one is not target.first_wound)
        telling.events(self.scene, character, events, self._audience_of_effects)

    def _hit_note(self, target: TargetResult) -> Note:
        meeting, wounded, tactics = target.meeting, target.first_wound, self.strike.tactics
        values = {"sure": meeting.sure, **_defence_values(meeting.defence)}
        if self.attacker and self.audience is Audience.TABLE:
            # A recap tells the hit without the attack, so the hit says whose it was.
            values["attacker"] = roster.ref(self.attacker)
        if wounded:
            values["wound"] = telling.working(wounded.wound, wounded.after)
            values["health"] = telling.health_to_tell(wounded.after, target.events)
        if tactics.shots > 1:
            values["hits"] = self.strike.hits - meeting.avoided
            values["avoided"] = meeting.avoided or None
        if tactics.location:
            values["locations"] = wounded.wound.locations if wounded else tactics.aimed_at
        return say("combat.hit", **values)

    def _tell_unfound(self, result: StrikeResult, named: Sequence[Target]) -> None:
        """Tell that nothing is applied to the targets that are no combatants, or that they were missed."""
        unfound = [one for one in result.targets if one.character is None]
        if not unfound:
            return
        first_index = result.targets[0].index
        names = tuple(named[one.index - first_index] for one in unfound) if named else ()
        if self.attacker and self.attacker.npc:
            names = in_sight(self.scene, self.attacker, names, Audience.TABLE)
        note = say("combat.unapplied", targets=names, aimless=not names) if unfound[0].is_hit else say("combat.wide")
        self._tell_if_seen(note, [None])
