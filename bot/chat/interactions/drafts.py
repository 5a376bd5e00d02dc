"""What was typed into a form that was refused, kept so that the form can open again filled."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

from bot.cards.core.card import Blank, Button, Form, Press
from bot.chat.interactions.call import Call
from bot.play.core.scene import Scene
from bot.store import staging
from rules.base import Frozen, Refusal

REOPEN = "reopen"
WORTH_KEEPING = 20
"""Text this long is kept even if its form will not open just now."""


class Draft(Frozen):
    press: Press
    typed: dict[str, str]

    def _filled(self, blank: Blank) -> Blank:
        typed = self.typed.get(blank.id, "")
        options = tuple(one._replace(chosen=one.value in typed.splitlines()) for one in blank.options)
        return blank._replace(default=typed, options=options)

    def filling(self, form: Form) -> Form:
        return replace(form, blanks=tuple(map(self._filled, form.blanks)))


async def keep(call: Call, draft: Draft, form: Callable[[Scene], Form]) -> None:
    """Adds its button to the refusal that is on its way."""
    caller, data = call.caller, draft.model_dump_json().encode()
    with suppress(Refusal):
        if max(map(len, draft.typed.values())) < WORTH_KEEPING:
            await call.read(form)
        await call.services.store.jot(
            caller.guild, lambda db: staging.keep(db, caller.user, caller.interaction, caller.at, data)
        )
        call.offers = (Button("Correct it", Press(REOPEN, step=caller.interaction), "primary"),)


def kept(scene: Scene, submitted: int) -> Draft:
    if (data := staging.kept(scene.things.db, scene.caller.user, submitted)) is None:
        raise Refusal("I keep only your latest refused form, for a day. Press the button on its card again.")
    return Draft.model_validate_json(data)
