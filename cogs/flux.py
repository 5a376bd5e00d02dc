"""This module declares /flux, and the buttons on its cards."""

from typing import Literal

from discord import Interaction
from discord.app_commands import Range
from discord.ext.commands import GroupCog

from bot.cards import live
from bot.cards.attempts.wards import own_wards_card
from bot.cards.characters.status import status
from bot.cards.core.card import Answer, Blank, Form, aside
from bot.cards.core.notes import told
from bot.cards.flux import use_form
from bot.cards.next_steps import after_flux, after_power
from bot.chat.interactions.commands import act, look
from bot.chat.interactions.router import Pressed, on
from bot.play.attempts import sensing, starting, wards
from bot.play.attempts.restoring import restore_cards_of
from bot.play.combat.targets import TypedTargets
from bot.play.core import completions
from bot.play.core.roster import acting, actor
from bot.play.core.scene import Scene
from bot.play.effects import powers
from bot.play.fighters import lookup
from bot.play.flux import channelling, grip
from cogs.attempts import buttons
from cogs.combat.attack import targets_in
from cogs.combat.commands import turn_on_card
from cogs.core import options
from cogs.core.options import Hidden, Modifier, Points, Typed, Who, command, on_card
from rules.attempts.attempt import Request
from rules.attempts.outlook import Guess
from rules.base import Refusal
from rules.combat.actions import TurnEnd
from rules.flux.sites import MAX_RATING
from rules.language import tr
from rules.text import fold, typed_words


class Flux(GroupCog, name="flux", description="Find, grip and channel the Flux"):
    @command("find", "Feel for the Flux: an Awareness roll")
    async def find(
        self, it: Interaction, points: Points = 0, modifier: Modifier = 0, character: Who = None, hidden: Hidden = None
    ) -> None:
        await act(
            it, lambda scene: after_flux(scene, grip.find(scene, acting(scene, character, hidden), points, modifier))
        )

    @command("grip", "Take hold of the Flux you found: a Mastery roll")
    async def grip(
        self, it: Interaction, points: Points = 0, modifier: Modifier = 0, character: Who = None, hidden: Hidden = None
    ) -> None:
        await act(
            it, lambda scene: after_flux(scene, grip.grip(scene, acting(scene, character, hidden), points, modifier))
        )

    @command("channel", "Turn your hold into psionic Power", dice="Extra dice, from 0 to the Flux Rating")
    async def channel(
        self, it: Interaction, dice: Range[int, 0, MAX_RATING], character: Who = None, hidden: Hidden = None
    ) -> None:
        await act(
            it, lambda scene: after_flux(scene, channelling.channel(scene, acting(scene, character, hidden), dice))
        )

    @command(
        "use",
        "Use your Power: roll a Flux-psi skill, and apply what it does",
        skill=("Which Flux-psi skill", completions.psi_skills),
        effort="Use extra effort",
        target=("Who or what it is used on; a shield or a healing is your own if left out", powers.targets),
    )
    async def use(
        self,
        it: Interaction,
        skill: Typed,
        effort: bool = False,
        modifier: Modifier = 0,
        character: Who = None,
        hidden: Hidden = None,
        target: Typed | None = None,
    ) -> None:
        def work(scene: Scene) -> Answer:
            fluxon, wanted = acting(scene, character, hidden), TypedTargets(target or "")
            return after_power(scene, powers.use(scene, fluxon, skill, wanted, effort=effort, modifier=modifier))

        await act(it, work)

    @command("release", "Let go of the Flux, with the Will roll if channelling")
    async def release(self, it: Interaction, character: Who = None, hidden: Hidden = None) -> None:
        await act(it, lambda scene: after_flux(scene, channelling.release(scene, acting(scene, character, hidden))))

    @command("sense", "Feel out your attempt's secret penalties or, in no attempt, other people's workings")
    async def sense(self, it: Interaction, points: Points = 0, character: Who = None, hidden: Hidden = None) -> None:
        def work(scene: Scene) -> Answer:
            fluxon = acting(scene, character, hidden)
            sensing.by_command(scene, fluxon, points, hidden)
            return told(scene, fluxon)

        await act(it, work)

    @command(
        "odds",
        "Your chances, shown only to you",
        roll="Which roll, or a whole manifestation; your next roll if left out",
        points="Flux Points you might spend on it; for a manifestation, on the reaction",
        modifier="A guess at its secret penalty, such as -10; what you sensed if left out",
        imprint_points="Flux Points you might spend on an imprint after the reaction",
        imprint_modifier="A guess at that imprint's secret penalty",
    )
    async def chances(
        self,
        it: Interaction,
        roll: Literal["find", "grip", "contact", "reaction", "imprint", "manifestation"] | None = None,
        points: Points = 0,
        modifier: Modifier | None = None,
        character: Who = None,
        imprint_points: Points = 0,
        imprint_modifier: Modifier | None = None,
    ) -> None:
        guesses = Guess(points, modifier), Guess(imprint_points, imprint_modifier)
        await look(it, lambda scene: aside(buttons.card_for(scene, actor(scene, character), roll, guesses)))

    @command("status", "Where was I? Your points, hold, wards and who is awaited")
    async def where_was_i(self, it: Interaction, character: Who = None) -> None:
        await act(it, lambda scene: aside(status(scene, restore_cards_of(scene, actor(scene, character)))))


def _points_form(scene: Scene, pressed: Pressed) -> Form:
    character = on_card(scene, pressed)
    return Form(character.name, (options.points_blank(character.as_fluxon().spendable),))


@on("find")
@on("find$", _points_form)
def _find(scene: Scene, pressed: Pressed) -> Answer:
    return after_flux(scene, grip.find(scene, on_card(scene, pressed), options.points(pressed), 0))


@on("grip")
@on("grip$", _points_form)
def _grip(scene: Scene, pressed: Pressed) -> Answer:
    return after_flux(scene, grip.grip(scene, on_card(scene, pressed), options.points(pressed), 0))


def _dice_form(scene: Scene, pressed: Pressed) -> Form:
    margin = on_card(scene, pressed).as_fluxon().require_hold(scene.site).margin
    advice = tr("Each die over your margin of {margin} is -1 to skill", margin=margin)
    return Form(
        tr("Channel"), (Blank("dice", tr("Extra dice (0 to {rating})", rating=scene.rating), placeholder=advice),)
    )


@on("channel", _dice_form)
def _channel(scene: Scene, pressed: Pressed) -> Answer:
    return after_flux(scene, channelling.channel(scene, on_card(scene, pressed), pressed.number("dice", 0, MAX_RATING)))


def _use_form(scene: Scene, pressed: Pressed) -> Form:
    return use_form(scene, on_card(scene, pressed))


def _extra_effort(pressed: Pressed) -> bool:
    typed = fold(pressed.text("effort"))
    answer = typed_words("answers").get(typed, typed)
    if answer not in ("", "n", "no", "y", "yes"):
        raise Refusal("Extra effort is yes or no. Correct it.")
    return answer.startswith("y")


@on("use", _use_form)
def _use(scene: Scene, pressed: Pressed) -> Answer:
    fluxon, picked = on_card(scene, pressed), targets_in(pressed)
    encounter = lookup.of(scene, fluxon)
    is_up = encounter is not None and encounter.current == fluxon.key
    fluxon = powers.use(
        scene,
        fluxon,
        pressed.text("skill"),
        picked if picked.handles else TypedTargets(pressed.text("aim")),
        effort=_extra_effort(pressed),
        modifier=options.modifier(pressed),
        ending=TurnEnd.WHEN_SPENT if is_up else TurnEnd.NO,
    )
    return after_power(scene, fluxon)


@on("npcflux", writes=False)
def _npc_flux(scene: Scene, pressed: Pressed) -> Answer:
    return aside(status(scene, lookup.on_turn(scene, turn_on_card(scene, pressed))))


@on("release")
def _release(scene: Scene, pressed: Pressed) -> Answer:
    return after_flux(scene, channelling.release(scene, on_card(scene, pressed)))


@on("unleash")
def _unleash(scene: Scene, pressed: Pressed) -> Answer:
    return live.opened(starting.manifest(scene, on_card(scene, pressed), "random", Request(), None, (0, 0)))


@on("mywards", writes=False)
def _pick_ward(scene: Scene, pressed: Pressed) -> Answer:
    character = on_card(scene, pressed, current=False)
    return aside(own_wards_card(character.key, wards.made_by(scene, character), pressed.step))
