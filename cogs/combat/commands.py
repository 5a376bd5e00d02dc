"""This module declares /combat, and the tracker's buttons."""

from collections.abc import Callable
from dataclasses import replace
from typing import Literal

from discord import Interaction, User
from discord.app_commands import Range
from discord.ext.commands import GroupCog

from bot.cards.combat.answers import after_joining, after_move, after_next, with_changed_map, with_offer_to_end
from bot.cards.combat.forms import volley_form
from bot.cards.combat.plans import begun_card, still_to_come_card
from bot.cards.combat.tracker import tracker_card
from bot.cards.core.card import Answer, Card, Colour, Form, aside
from bot.cards.core.notes import told
from bot.chat.interactions.commands import act
from bot.chat.interactions.router import Pressed, on
from bot.play.characters import reporting
from bot.play.combat import (
    adding,
    attacks,
    by_hand,
    changing,
    completions,
    entering,
    joining,
    manoeuvres,
    moving,
    plans,
    turns,
    volley,
)
from bot.play.combat.targets import PickedTargets, TypedTargets
from bot.play.core.completions import playable
from bot.play.core.keys import TurnKey
from bot.play.core.roster import acting, actor
from bot.play.core.scene import Scene
from bot.play.fighters import copies, lookup
from bot.play.fighters.tracker import tracker
from cogs.combat.plans import PlanCommands, start_prepared
from cogs.core.options import EffectLine, Hidden, Name, Typed, Who, command
from rules.base import Refusal
from rules.characters.character import MAX_HP
from rules.combat.encounter import MAX_COMBATANTS, MAX_INITIATIVE, Encounter
from rules.combat.tactics import Stance
from rules.effects.clauses import Side
from rules.effects.conditions import MAX_DURATION
from rules.language import tr

Amount = Range[int, 1, MAX_HP]
Initiative = Range[float, -float(MAX_INITIATIVE), float(MAX_INITIATIVE)]


def _told(scene: Scene) -> Answer:
    answer, encounter = told(scene, colour=Colour.ARCANE), lookup.at_site(scene)
    return with_offer_to_end(scene, with_changed_map(scene, answer, encounter, None), encounter)


def turn_on_card(scene: Scene, pressed: Pressed) -> Encounter:
    """Return the encounter on a tracker or a turn card, or refuse if that turn has ended."""
    key = TurnKey.read(pressed.key)
    encounter = lookup.on_card(scene, key.encounter)
    lookup.require_current(encounter, pressed.step, key.gm_step)
    return encounter


async def _change_hp(it: Interaction, change: Callable[[Scene], None]) -> None:
    def work(scene: Scene) -> Answer:
        change(scene)
        answer = _told(scene)
        reporting.report(scene, table_knows=True)
        return replace(
            answer, public=answer.public and answer.public.but(footer=tr("By {caller}", caller=scene.caller.name))
        )

    await act(it, work)


class Combat(PlanCommands, GroupCog, name="combat", description="Run an encounter in this channel"):
    @command(
        "start",
        "Begin an encounter, with a live tracker",
        encounter=("GM: a prepared fight, whose enemies join at once", plans.names),
        ambush="GM: the side that acts first in round 1, at +1 on each one's first attack",
        hidden="GM: the prepared fight's enemies come in hidden (default: no)",
    )
    async def start(
        self,
        it: Interaction,
        encounter: Name | None = None,
        ambush: Literal["party", "enemy"] | None = None,
        hidden: bool = False,
    ) -> None:
        def work(scene: Scene) -> Answer:
            if encounter is not None:
                return start_prepared(scene, encounter, ambush, hidden=hidden)
            if hidden:
                raise Refusal(
                    "Only a prepared fight's enemies can come in hidden. Give encounter too, or leave hidden out.",
                    "`/combat add` has hidden for any others.",
                )
            key = joining.start(scene, ambush).key
            return Answer(live=("encounter", key), private=[begun_card(ambush)] if scene.is_gm else [])

        await act(it, work)

    @command(
        "join",
        "Join the encounter",
        initiative="If left out, Basic Speed, or else 1d20 + Dexterity",
        side="GM: whom they fight for (default: the party, or the enemy for an NPC)",
        at="On a map: the cell, such as C3 (default: round the map's start)",
    )
    async def join(
        self,
        it: Interaction,
        initiative: Initiative | None = None,
        character: Who = None,
        hidden: Hidden = None,
        side: Side | None = None,
        at: Typed | None = None,
    ) -> None:
        def work(scene: Scene) -> Answer:
            encounter, joiner = lookup.here(scene), acting(scene, character, hidden)
            spot = entering.spot_for(scene, encounter, joiner, side, entering.cell_given(scene, encounter, at))
            joining.join(scene, encounter, joiner, initiative, side=side, spot=spot)
            return after_joining(scene, lookup.here(scene))

        await act(it, work)

    @command(
        "add",
        "GM: bring in copies of an NPC, or plain enemies, until the encounter ends",
        name=("An NPC to copy, or any new name", completions.enemies),
        count="How many (1)",
        hp="Hit points of each; the NPC's own, or 10, if left out",
        initiative="For all of them; each finds its own if left out",
        hidden="Keep them off the public tracker (default: no)",
        called="The copies' name, in place of the NPC's",
        side="Whom they fight for (default: enemy)",
        at="On a map: the cell, such as C3. Copies fill the free cells round it",
    )
    async def add(
        self,
        it: Interaction,
        name: Name,
        count: Range[int, 1, MAX_COMBATANTS] = 1,
        hp: Amount | None = None,
        initiative: Initiative | None = None,
        hidden: bool = False,
        called: Name | None = None,
        side: Side | None = None,
        at: Typed | None = None,
    ) -> None:
        def work(scene: Scene) -> Answer:
            adding.add(
                scene, lookup.here(scene), name, count, hp, initiative, hidden=hidden, called=called, side=side, at=at
            )
            return after_joining(scene, lookup.here(scene))

        await act(it, work)

    @command(
        "edit",
        "GM: move, hide, reveal or keep a combatant, or change their side",
        target=("Which combatant", completions.combatants),
        initiative="Their new initiative",
        hidden="Take an NPC off the public tracker, or put it on",
        keep="Whether a copy outlives the encounter (default: if you rename, note or import over it)",
        side="Whom they fight for",
    )
    async def edit(
        self,
        it: Interaction,
        target: Typed,
        initiative: Initiative | None = None,
        hidden: Hidden = None,
        keep: bool | None = None,
        side: Side | None = None,
    ) -> None:
        def work(scene: Scene) -> Answer:
            changing.edit(scene, lookup.here(scene), target, initiative, hidden, keep, side)
            return _told(scene)

        await act(it, work)

    @command(
        "leave",
        "Step out of the encounter",
        hidden="For an NPC: leave with no word to the table (default: only if it is hidden)",
        player="GM: take out all of this member's characters",
    )
    async def leave(
        self, it: Interaction, character: Who = None, hidden: Hidden = None, player: User | None = None
    ) -> None:
        def work(scene: Scene) -> Answer:
            if player is None:
                passed_on = joining.leave(scene, copies.acting(scene, character, hidden), hidden)
            elif character or hidden is not None:
                raise Refusal("Giving player takes out all of their characters. Leave character and hidden out.")
            else:
                passed_on = joining.clear(scene, lookup.here(scene), player.id)
            return after_next(scene, passed_on) if passed_on else _told(scene)

        await act(it, work)

    @command("next", "End this turn and begin the next")
    async def advance(self, it: Interaction) -> None:
        def work(scene: Scene) -> Answer:
            encounter = lookup.here(scene)
            # A public reply would show that the GM had a turn to pass.
            scene.discreet |= encounter.unseen_turn
            return after_next(scene, turns.advance(scene, encounter))

        await act(it, work)

    @command(
        "volley",
        "GM: each NPC from the one that is up to the next player attacks, and their turns end",
        targets=("Taken in turn; several, with commas. Their foes if left out", completions.aims),
    )
    async def all_attack(self, it: Interaction, targets: Typed | None = None) -> None:
        def work(scene: Scene) -> Answer:
            return after_next(scene, volley.play_all(scene, lookup.here(scene), TypedTargets(targets or "")))

        await act(it, work)

    @command(
        "manoeuvre",
        "Aim, defend, take cover or reload, which is your whole turn",
        name="aim adds Accuracy to your next shot; defend helps avoid any attack; cover is against ranged ones",
        character=("Who acts; your active character if left out, or for a GM the NPC that is up", playable),
        using=("Which weapon to reload; an empty one, or else the last used, if left out", completions.spent_weapons),
    )
    async def manoeuvre(self, it: Interaction, name: Stance, character: Who = None, using: Typed | None = None) -> None:
        def work(scene: Scene) -> Answer:
            actor = attacks.attacker(scene, character, None)
            scene.discreet |= lookup.is_hidden(scene, actor)
            return after_next(scene, manoeuvres.take_stance(scene, actor, name, using or ""))

        await act(it, work)

    @command(
        "damage",
        "Deal damage, which breaks concentration",
        target=("Whose hit points: your own character's, or anyone's for a GM", completions.by_hand),
        amount="How many",
    )
    async def damage(self, it: Interaction, target: Typed, amount: Amount) -> None:
        await _change_hp(it, lambda scene: by_hand.hurt(scene, target, amount))

    @command(
        "heal",
        "Restore hit points",
        target=("Whose hit points: any player's character's, or an NPC's for a GM", completions.patients),
        amount="How many",
    )
    async def heal(self, it: Interaction, target: Typed, amount: Amount) -> None:
        await _change_hp(it, lambda scene: by_hand.heal(scene, target, amount))

    @command(
        "condition",
        "Lay or lift a condition",
        target=("Who has it: your own character, or anyone for a GM", completions.by_hand),
        name=("What it is called, such as Prone", completions.conditions),
        turns="How many of their turns it lasts; until lifted if left out",
        control="GM: it breaks concentration, and their turns pass",
        remove="Lift it",
        effects="GM: its modifiers, such as -2 attack; +1 DR. See /help effects",
    )
    async def condition(
        self,
        it: Interaction,
        target: Typed,
        name: Name,
        turns: Range[int, 1, MAX_DURATION] | None = None,
        control: bool = False,
        remove: bool = False,
        effects: EffectLine | None = None,
    ) -> None:
        def work(scene: Scene) -> Answer:
            if not remove:
                # A public reply would show what was typed.
                scene.discreet |= bool(effects)
                by_hand.lay(scene, target, name, turns, control=control, line=effects or "")
            elif turns or control or effects:
                raise Refusal("A condition that is being removed takes no turns, control or effects. Leave those out.")
            else:
                by_hand.lift(scene, target, name)
            return _told(scene)

        await act(it, work)

    @command(
        "show",
        "See the tracker, and bring it back if it was deleted",
        post="Post it afresh, at the foot of the channel",
    )
    async def show(self, it: Interaction, post: bool = False) -> None:
        def work(scene: Scene) -> Answer:
            encounter = joining.show(scene, post)
            return aside(tracker_card(tracker(scene, encounter, scene.callers_view)))

        await act(it, work)

    @command(
        "move",
        "GM: bring a fight to this channel from another, even one that is gone",
        encounter=("Which; needed only if there are several", completions.encounters),
    )
    async def move(self, it: Interaction, encounter: Typed | None = None) -> None:
        def work(scene: Scene) -> Answer:
            fight = moving.move(scene, encounter)
            # A label that was typed may name hidden NPCs.
            scene.discreet |= encounter is not None
            if fight.channel not in (0, scene.site):
                signpost = Card(text=tr("The encounter has moved to <#{site}>.", site=scene.site), colour=Colour.ARCANE)
                moving.leave_word(scene, fight.channel, signpost.model_dump_json())
            return after_move(scene, fight.encounter, new_here=fight.channel != scene.site)

        await act(it, work)

    @command("end", "End the encounter")
    async def end(self, it: Interaction) -> None:
        def work(scene: Scene) -> Answer:
            joining.end(scene, lookup.here(scene))
            return _told(scene)

        await act(it, work)


@on("next")
def _next(scene: Scene, pressed: Pressed) -> Answer:
    return after_next(scene, turns.advance(scene, turn_on_card(scene, pressed)))


@on("enter")
def _join(scene: Scene, pressed: Pressed) -> Answer:
    encounter = lookup.on_card(scene, pressed.key)
    character = actor(scene, None)
    joining.join(scene, encounter, character, None)
    # The tracker that was pressed shows a player's initiative already.
    return after_joining(
        scene, scene.things.need(Encounter, encounter.key), with_initiative=character.npc or scene.caller.aside
    )


@on("won")
def _end(scene: Scene, pressed: Pressed) -> Answer:
    encounter = turn_on_card(scene, pressed)
    if encounter.waiting and scene.is_gm:
        return aside(still_to_come_card(encounter))
    joining.end(scene, encounter)
    return told(scene, colour=Colour.ARCANE)


def _volley_form(scene: Scene, pressed: Pressed) -> Form:
    return volley_form(scene, turn_on_card(scene, pressed))


@on("volley", form=_volley_form)
def _volley(scene: Scene, pressed: Pressed) -> Answer:
    encounter = turn_on_card(scene, pressed)
    return after_next(scene, volley.play_all(scene, encounter, PickedTargets(pressed.picked("targets"))))
