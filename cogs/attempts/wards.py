"""This module declares `/gm wards` and `/gm reveal`, and handles their buttons."""

from zlib import crc32

from discord import Interaction
from discord.app_commands import Range
from pydantic_core import to_json

from bot.cards import live
from bot.cards.attempts.gm import ask_to_reveal
from bot.cards.attempts.wards import wards_card
from bot.cards.core.card import Answer, Card, Colour, Press, aside, confirming
from bot.cards.core.notes import card_of, notice, told
from bot.chat.interactions.commands import act
from bot.chat.interactions.router import Pressed, on
from bot.play.attempts import reveal, wards
from bot.play.core.keys import read_list
from bot.play.core.scene import Scene
from cogs.core.options import Typed, command
from rules.attempts.attempt import Attempt
from rules.attempts.wards import MAX_WARD
from rules.language import tr


def _tell_makers(scene: Scene) -> None:
    """Send each other player what this action told them of their wards.

    It goes by DM, since the table may not know even that a ward was raised successfully.
    """
    for maker in {one.owner for one in scene.told} - {0, scene.caller.user}:
        card = card_of([one.note for one in scene.told if one.owner == maker], Colour.SECRET)
        scene.to_send.append(live.letter(scene, maker, card))


def _seal(attempt: Attempt) -> int:
    """Return a checksum of what revealing the attempt would publish.

    Confirm carries it, since an attempt can be undone and played again with other rolls.
    """
    return crc32(to_json(reveal.notes_of(attempt)))


def _ask(attempt: Attempt) -> Card:
    confirm = Press("reveal!", attempt.key, _seal(attempt))
    return ask_to_reveal(attempt, reveal.notes_of(attempt)).but(buttons=confirming(confirm))


def _reveal_or_ask(scene: Scene, typed: str | None) -> Answer:
    """Reveal an attempt's secret rolls, or ask the GM first if they would give away an NPC or a ward."""
    in_play = reveal.to_reveal(scene, typed)
    attempt = in_play.attempt
    if attempt.has_npcs or attempt.shows_a_ward:
        return aside(_ask(attempt))
    reveal.reveal(in_play)
    return told(scene)


class WardCommands:
    """This class adds the `wards` and `reveal` commands to `/gm`."""

    @command(
        "wards",
        "List, grant or end wards",
        subject=("Who or what is warded; several with commas between", wards.warded),
        rating="Grant a ward of this rating",
        end="Lift the wards on the subject instead; anyone else under them keeps them",
    )
    async def list_wards(
        self,
        it: Interaction,
        subject: Typed | None = None,
        rating: Range[int, 1, MAX_WARD] | None = None,
        end: bool = False,
    ) -> None:
        def work(scene: Scene) -> Answer:
            scene.require_gm()
            if end:
                wards.end_on(scene, subject, rating)
            elif rating is not None:
                wards.grant(scene, subject, rating)
            _tell_makers(scene)
            shown = None if end else subject
            return aside(
                wards_card(scene, wards.listed(scene, shown), 0, wards.marks_of(scene, shown) if shown else ())
            )

        await act(it, work)

    @command(
        "reveal",
        "Publish a finished attempt's secret rolls",
        attempt=("Which; the latest manifestation here if left out", reveal.revealable),
    )
    async def reveal(self, it: Interaction, attempt: Typed | None = None) -> None:
        await act(it, lambda scene: _reveal_or_ask(scene, attempt))


@on("wardlist", writes=False)
def _ward_page(scene: Scene, pressed: Pressed) -> Answer:
    marks = read_list(pressed.key) if pressed.key else []
    return Answer(
        update=wards_card(scene, wards.marked(scene, marks) if marks else wards.listed(scene), pressed.step, marks)
    )


@on("unward")
def _end_ward(scene: Scene, pressed: Pressed) -> Answer:
    wards.end(scene, pressed.key or pressed.chosen[0])
    _tell_makers(scene)
    return aside(card_of(scene.private))


@on("reveal")
def _reveal(scene: Scene, pressed: Pressed) -> Answer:
    return _reveal_or_ask(scene, pressed.key)


@on("reveal!")
def _confirm_reveal(scene: Scene, pressed: Pressed) -> Answer:
    in_play = reveal.to_reveal(scene, pressed.key)
    if _seal(in_play.attempt) != pressed.step:
        stale = tr("⚠️ That preview was out of date, so nothing was revealed. Look again.")
        return Answer(update=_ask(in_play.attempt).but(content=stale))
    reveal.reveal(in_play)
    return Answer(public=told(scene).public, update=notice(tr("Revealed.")))
