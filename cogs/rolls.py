"""This module defines /roll, its Roll again button and its menu of names."""

from dataclasses import replace
from typing import Literal

from discord import Interaction
from discord.app_commands import Choice, Range
from discord.ext.commands import Cog

from bot.cards import rolls
from bot.cards.core.card import Answer, Press, aside
from bot.cards.core.notes import notice
from bot.cards.next_steps import fluxon_steps
from bot.chat.interactions.commands import act
from bot.chat.interactions.router import Pressed, on
from bot.play.core import completions, roster
from bot.play.core.completions import LONGEST, MOST
from bot.play.core.keys import RollKey
from bot.play.core.scene import Scene
from bot.play.rolls.completions import offered, opposing, rollable_instead
from bot.play.rolls.making import Made, Order, again, make
from cogs.core.options import Hidden, Modifier, Points, Typed, Who, autocomplete, command
from rules.characters.character import Character
from rules.language import tr
from rules.notation.parsing import MAX_LENGTH
from rules.rolls.parsing import Unclear, Unknown
from rules.rolls.request import MAX_TIMES, Skill

_HIDDEN = {None: "", True: "y", False: "n"}


def _answer(scene: Scene, made: Made) -> Answer:
    psi = isinstance(made.request, Skill) and made.request.psi
    return rolls.answer(scene, made, fluxon_steps(scene, made.character) if psi and made.character else ())


def _roll(scene: Scene, character: Character | None, order: Order) -> Answer:
    """Make the roll. If its name is unclear or not on the sheet, answer with a menu where one can carry the order."""
    try:
        return _answer(scene, make(scene, character, order))
    except (Unclear, Unknown) as refusal:
        if character is None or order.against or order.opponent or (order.points and isinstance(refusal, Unknown)):
            raise
        choices = {one.text: one for one in rollable_instead(scene, character, refusal, order.modifier)}
        # A menu has only its id and its values in which to carry the roll.
        if not 0 < len(choices) <= MOST or any(len(text) > LONGEST for text in choices):
            raise
        key = RollKey(
            character=character.key,
            visibility=order.visibility or "",
            hidden=_HIDDEN[order.hidden],
            times=order.times,
            points=order.points,
        ).packed
        return aside(rolls.choice_card(refusal, choices, Press("which", key, order.modifier)))


class Rolls(Cog):
    @command(
        "roll",
        "Roll dice, anything on your sheet, or a contest",
        what=("3d, 2d+1 cut, 1d20+4 adv, Stealth-2, IQ or 12", offered),
        visibility="Who sees it: the table, me (and the GMs), or only the GMs",
        hidden="Keep it from the table (default: only for an NPC)",
        times="Roll it this many times",
        points="Flux Points to spend on Flux Awareness or Flux Mastery, +1 each",
        against="For a contest: the opponent's level, or their skill or stat",
        opponent=("For a contest: who rolls against you", completions.known),
    )
    async def roll(
        self,
        it: Interaction,
        what: Range[str, 1, MAX_LENGTH],
        modifier: Modifier = 0,
        visibility: Literal["table", "me", "gm"] | None = None,
        character: Who = None,
        hidden: Hidden = None,
        times: Range[int, 1, MAX_TIMES] = 1,
        points: Points = 0,
        against: Typed | None = None,
        opponent: Who = None,
    ) -> None:
        order = Order(what, modifier, visibility, hidden, times, points, against, opponent)
        await act(it, lambda scene: _roll(scene, roster.if_any(scene, character, hidden is not False), order))

    @roll.autocomplete("against")
    async def _against(self, it: Interaction, typed: str) -> list[Choice[str]]:
        complete = autocomplete(lambda scene, text, _: opposing(scene, text, it.namespace.opponent))
        return list(await complete(it, typed))


@on("again")
def _again(scene: Scene, pressed: Pressed) -> Answer:
    return _answer(scene, again(scene, pressed.step))


@on("which")
def _which(scene: Scene, pressed: Pressed) -> Answer:
    """Make the roll that was chosen from the menu, with the options that the menu's id carries."""
    key = RollKey.read(pressed.key)
    hidden = next(value for value, written in _HIDDEN.items() if written == key.hidden)
    character = roster.from_button(scene, key.character, None, hidden=hidden is not False)
    order = Order("".join(pressed.chosen), pressed.step, key.visibility or None, hidden, key.times, key.points)
    return replace(_roll(scene, character, order), update=notice(tr("Rolled {what}.", what=order.what)))
