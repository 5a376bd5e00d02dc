"""This module declares /gm ask and the buttons of its card."""

from discord import Interaction
from discord.app_commands import Range

from bot.cards import asks, live
from bot.cards.core.card import Answer
from bot.cards.core.markdown import stack
from bot.cards.core.notes import notice
from bot.chat.interactions.commands import act
from bot.chat.interactions.router import Pressed, on
from bot.play.asks import answering, opening
from bot.play.asks.answering import KIND
from bot.play.combat.completions import bearers
from bot.play.core import waits
from bot.play.core.keys import read_list
from bot.play.core.scene import Scene
from bot.play.rolls.completions import shared
from bot.store.outbox import Pending
from cogs.core.options import EffectLine, Names, command
from rules.language import tr
from rules.notation.parsing import MAX_LENGTH
from rules.rolls.ask import Ask


class AskCommands:
    """This command is part of /gm."""

    @command(
        "ask",
        "Ask the players for a roll, on one card",
        roll=("Such as Stealth-2, Climbing or DX-5, or Charisma + Persuasion vs 15", shared),
        characters=("Who rolls, with commas; every player's character if left out", bearers),
        blind="The table sees neither dice nor verdicts",
        success="Effects on each who succeeds, such as +2 attack next. See /help effects",
        failure="Effects on each who fails, such as hurt 2d cr; mark Prone",
    )
    async def ask(
        self,
        it: Interaction,
        roll: Range[str, 1, MAX_LENGTH],
        characters: Names | None = None,
        blind: bool = False,
        success: EffectLine | None = None,
        failure: EffectLine | None = None,
    ) -> None:
        def work(scene: Scene) -> Answer:
            ask = opening.open_ask(scene, roll, characters, success, failure, blind=blind)
            private = asks.privately(scene)
            if ask is None:
                return Answer(private=private)
            if ask.success or ask.failure:
                private.insert(0, asks.gm_card(scene, ask))
            return Answer(live=(KIND, ask.key), private=private)

        await act(it, work)


def _call_the_gms(scene: Scene, before: Ask) -> None:
    """Send the GMs the results of an ask that has ended while they were away, since an edit notifies nobody."""
    if not answering.ended_unwatched(scene, before):
        return
    ask = scene.things.need(Ask, before.key)
    card = asks.gm_card(scene, ask)
    place = tr("[Go to the scene]({link})", link=live.link(scene, ask.site, KIND, ask.key))
    card = card.but(content=stack(tr("Everyone has rolled."), place, gap=" "))
    scene.to_send += [live.letter(scene, gm, card) for gm in scene.campaign.gms]


@on("answer")
def _roll(scene: Scene, pressed: Pressed) -> Answer:
    ask = answering.go_to(scene, pressed.key)
    undecided = answering.roll_own(scene, ask)
    _call_the_gms(scene, ask)
    return asks.answered(scene, ask.key, undecided, repeat=pressed.step == asks.ELSEWHERE)


@on("answerwith")
def _roll_chosen(scene: Scene, pressed: Pressed) -> Answer:
    key, character = read_list(pressed.key)
    ask = answering.go_to(scene, key)
    answering.roll_chosen(scene, ask, character, "".join(pressed.chosen))
    _call_the_gms(scene, ask)
    scene.to_send += live.whispers_by_dm(scene)
    return asks.answered(scene, key)


@on("answerall")
def _roll_the_rest(scene: Scene, pressed: Pressed) -> Answer:
    scene.require_gm()
    undecided = answering.roll_the_rest(scene, answering.go_to(scene, pressed.key))
    scene.to_send += live.whispers_by_dm(scene)
    return asks.answered(scene, pressed.key, undecided)


@on("askclose")
def _close(scene: Scene, pressed: Pressed) -> Answer:
    scene.require_gm()
    answering.close(scene, answering.go_to(scene, pressed.key))
    return asks.answered(scene, pressed.key)


@on("askhere")
def _bring_here(scene: Scene, pressed: Pressed) -> Answer:
    ask = answering.bring_here(scene, pressed.key)
    waits.time_afresh(scene.things, [ask], scene.caller.at)
    scene.to_send.append(Pending(what="card", kind=KIND, key=ask.key, channel=scene.site))
    return Answer(update=notice(tr("It is in this channel now.")))
