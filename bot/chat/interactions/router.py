"""Route buttons, menus and forms by their ids. Nothing is kept in memory, so they work after any restart."""

import re
from collections.abc import Awaitable, Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any, TypeVar

import discord
from pydantic import ValidationError

from bot.cards.core.card import Answer, Blank, Button, Form, Press
from bot.chat.interactions.call import Call, Work
from bot.chat.render import read_custom_id
from bot.play.core.scene import Scene
from bot.store import staging
from bot.store.migrations.v2 import current_key
from rules.base import Frozen, Refusal
from rules.language import later, tr
from rules.text import fold, shortened, tidy

REOPEN = "reopen"
WORTH_KEEPING = 20
"""Text this long is kept even if its form will not open just now."""
_BLANKS = (
    later("Affinity"),
    later("Awareness"),
    later("Charisma"),
    later("Deceptive"),
    later("Dice"),
    later("Find points"),
    later("Grip points"),
    later("Imprint"),
    later("Mastery"),
    later("Modifier"),
    later("Points"),
    later("Push"),
    later("Range"),
    later("Reaction"),
    later("Shots"),
)
"""These are what `Pressed.number` can call a box. They are listed so that the catalogue collects them."""
_NUMBER = re.compile(r"([+-]?) ?(\d{1,3}(?:[, ]\d{3}){1,3}|\d{1,12})", re.ASCII)


class Draft(Frozen):
    """A Draft is what was typed in a form that was refused, kept so that it can be corrected."""

    press: Press
    typed: dict[str, str]

    def _filled(self, blank: Blank) -> Blank:
        typed = self.typed.get(blank.id, "")
        options = tuple(one._replace(chosen=one.value in typed.splitlines()) for one in blank.options)
        return blank._replace(default=typed, options=options)

    def filling(self, form: Form) -> Form:
        """Put the typed values back. The form keeps the step that it first had, since they date from then."""
        return replace(form, blanks=tuple(map(self._filled, form.blanks)), step=self.press.step)


async def keep(call: Call, draft: Draft, form: Callable[[Scene], Form]) -> None:
    """Store a refused form, and add the button that reopens it to the refusal that is on its way."""
    caller, data = call.caller, draft.model_dump_json().encode()
    with suppress(Refusal):
        if max(map(len, draft.typed.values())) < WORTH_KEEPING:
            await call.read(form)
        await call.services.store.write_unsynced(
            caller.guild, lambda db: staging.keep(db, caller.user, caller.interaction, caller.at, data)
        )
        call.offers = (Button(tr("Correct it"), Press(REOPEN, step=caller.interaction), "primary"),)


def kept(scene: Scene, submitted: int) -> Draft:
    """Return the caller's refused form from that interaction, or refuse if it is no longer stored."""
    if (data := staging.kept(scene.things.db, scene.caller.user, submitted)) is None:
        raise Refusal("I keep only your latest refused form, for a day. Press the button on its card again.")
    return Draft.model_validate_json(data)


@dataclass(frozen=True)
class Pressed:
    """A Pressed holds what came with a press: its button's key and step, a menu's choices, and a form's contents."""

    key: str = ""
    step: int = 0
    chosen: tuple[str, ...] = ()
    typed: dict[str, str] = field(default_factory=dict)

    def text(self, blank: str) -> str:
        return self.typed.get(blank, "")

    def picked(self, blank: str) -> tuple[str, ...]:
        """Return the values that were chosen in one of a form's menus."""
        return tuple(self.text(blank).splitlines())

    def number(self, blank: str, low: int, high: int, signed: bool = False) -> int:
        """Return the whole number in a box, or refuse one that is not from `low` to `high`.

        An empty box means 0. If `signed`, any other number must have a sign.
        """
        name, typed = tr(blank.replace("_", " ").capitalize()), self.text(blank)
        if not (found := _NUMBER.fullmatch(fold(typed) or "0")):
            raise Refusal(
                "{name} must be a whole number, not {typed}. Correct it.", name=name, typed=shortened(tidy(typed), 20)
            )
        value = int(found[1] + re.sub("[, ]", "", found[2]))
        if signed and value and not found[1]:
            raise Refusal(
                "{name} needs a sign: -{value} for a penalty or +{value} for a bonus. Correct it.",
                name=name,
                value=value,
            )
        if not low <= value <= high:
            raise Refusal("{name} must be from {low:,} to {high:,}. Correct it.", name=name, low=low, high=high)
        return value


Action = Callable[[Scene, Pressed], Answer]
Asking = Callable[[Scene, Pressed], Form]
Errand = Callable[[Call], Awaitable[None]]
A = TypeVar("A", bound=Action)


@dataclass(frozen=True)
class Route:
    """A Route says what a button's verb does, and which form it opens first."""

    action: Action
    form: Asking | None
    writes: bool


ROUTES: dict[str, Route] = {}
ERRANDS: dict[str, Errand] = {}
"""These handle the buttons that need Discord itself rather than the game."""


def on(verb: str, form: Asking | None = None, writes: bool = True) -> Callable[[A], A]:
    """Register the action of a button's verb.

    With a form, the click opens it and its submit runs the action. Old messages hold these verbs, so never rename one.
    """

    def register(action: A) -> A:
        if verb in ROUTES:
            raise ValueError(f"two buttons are called {verb}")
        ROUTES[verb] = Route(action, form, writes)
        return action

    return register


def _boxes(components: list[dict[str, Any]]) -> Iterator[tuple[str, str]]:
    """Yield the id and the contents of each box or menu in a submitted form. A menu's choices are one to a line."""
    for component in components:
        if "custom_id" in component:
            yield component["custom_id"], component.get("value") or "\n".join(component.get("values") or ())
        if component.get("components"):
            yield from _boxes(component["components"])
        elif "component" in component:
            yield from _boxes([component["component"]])


def _way(verb: str) -> Route:
    if (way := ROUTES.get(verb)) is None:
        raise Refusal("I do not know that button.", "See where things stand with `/flux status`.")
    return way


def _form(scene: Scene, press: Press, chosen: tuple[str, ...] = ()) -> Form:
    if (form := _way(press.verb).form) is None:
        raise Refusal("That form no longer exists.", "See where things stand with `/flux status`.")
    return form(scene, Pressed(press.key, press.step, chosen))


async def open_form(interaction: discord.Interaction, choose: Callable[[Scene], Press]) -> None:
    """Answer a command with the form of a button's route."""
    call = Call(interaction, interaction.command.qualified_name if interaction.command else "command")

    async def job() -> None:
        call.reply.forbid_deferring()
        press = await call.read(choose, hurried=True)
        await call.ask(lambda scene: _form(scene, press), press)

    await call.run(job)


async def _reopen(call: Call, submitted: int) -> None:
    """Open a refused form again, with what was typed in it."""
    call.reply.forbid_deferring()
    draft = await call.read(lambda scene: kept(scene, submitted), hurried=True)
    await call.ask(lambda scene: draft.filling(_form(scene, draft.press)), draft.press)


def pressed_in(data: dict[str, Any], press: Press) -> Pressed:
    """Return what came with a press, from its interaction's data."""
    return Pressed(press.key, press.step, tuple(data.get("values", ())), dict(_boxes(data.get("components", []))))


def work_of(press: Press, pressed: Pressed) -> Work:
    """Return the action of a press."""
    action = _way(press.verb).action
    return lambda scene: action(scene, replace(pressed, key=current_key(scene.things, pressed.key)))


async def _carry_out(call: Call, press: Press, pressed: Pressed) -> None:
    """Run a press's action. If a form is refused, keep what was typed in it."""
    work = work_of(press, pressed)
    try:
        if _way(press.verb).writes:
            await call.write(work)
        else:
            await call.show(work)
    except (Refusal, ValidationError):
        if any(pressed.typed.values()):
            await keep(call, Draft(press=press, typed=pressed.typed), lambda scene: _form(scene, press))
        raise


async def route(interaction: discord.Interaction) -> None:
    """Handle a click, a choice or a submitted form. Any interaction without one of the bot's ids is ignored."""
    data: dict[str, Any] = dict(interaction.data or {})
    if (found := read_custom_id(data.get("custom_id", ""))) is None:
        return
    address, press = found
    call = Call(interaction, press.verb, address)
    pressed = pressed_in(data, press)

    async def job() -> None:
        if errand := ERRANDS.get(press.verb):
            await errand(call)
        elif press.verb == REOPEN:
            await _reopen(call, press.step)
        elif _way(press.verb).form and interaction.type is discord.InteractionType.component:
            await call.ask(lambda scene: _form(scene, press, pressed.chosen), press)
        else:
            await _carry_out(call, press, pressed)

    await call.run(job)
