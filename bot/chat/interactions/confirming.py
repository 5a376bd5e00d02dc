"""Play a command or a press again, once its caller has pressed Confirm under the Question that it raised.

It is played from the start on the game as it now is, so it asks again if what it would cost has changed meanwhile.
A command is played again by calling it with its stored options, so one that can ask must take only text, numbers
and flags. Its `act` then hands its work to the Confirm's own Call.
"""

from dataclasses import replace
from typing import Any, cast

from discord.app_commands import Command
from discord.ext.commands import Bot

from bot.cards.core.card import Answer, Press
from bot.cards.core.notes import notice
from bot.chat.interactions import asked
from bot.chat.interactions.call import Call, Work
from bot.chat.interactions.router import ERRANDS, pressed_in, work_of
from bot.chat.render import read_custom_id
from bot.play.core import uploads
from bot.play.core.scene import Scene
from bot.store import staging
from rules.language import tr

PLAYED_AGAIN = "played again"
"""Under this key, an interaction's extras hold the function that `act` hands a confirmed command's work to."""


def _press_in(data: dict[str, Any]) -> Press:
    found = read_custom_id(data["custom_id"])
    assert found
    return found[1]


async def _play_again(call: Call) -> None:
    interaction = call.interaction
    confirm = _press_in(dict(interaction.data or {}))
    kept = await call.read(
        lambda scene: staging.peek(scene.things.db, scene.caller.user, staging.QUESTION, confirm.step)
    )
    request = call.confirming = asked.Request.model_validate_json(kept)

    async def play(work: Work) -> None:
        def confirmed(scene: Scene) -> Answer:
            uploads.take(scene, staging.QUESTION, confirm.step)
            scene.caller = replace(scene.caller, agreed_to=confirm.key)
            answer = work(scene)
            return replace(answer, update=answer.update or notice(tr("Done. The result is in the channel.")))

        await call.write(confirmed)

    if not request.command:
        press = _press_in(request.data)
        call.action = press.verb
        await play(work_of(press, pressed_in(request.data, press)))
        return
    commands = cast("Bot", interaction.client).tree.walk_commands()
    command = next(one for one in commands if isinstance(one, Command) and one.qualified_name == request.command)
    call.action, interaction.extras[PLAYED_AGAIN] = request.command, play
    await cast("Any", command.callback)(command.binding, interaction, **request.data)


ERRANDS[asked.VERB] = _play_again
