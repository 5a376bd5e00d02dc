"""This module opens an ask, once it is known that everyone who is asked can answer it."""

from collections.abc import Sequence

from bot.play.asks import answering
from bot.play.combat.applying import require_applicable
from bot.play.core import roster
from bot.play.core.figures import some
from bot.play.core.scene import Scene
from bot.play.fighters import lookup, naming
from bot.play.rolls.completions import rollables_of
from rules.base import Refusal
from rules.characters.character import Character
from rules.effects import line
from rules.effects.clauses import Effects
from rules.language import tr
from rules.notes import say
from rules.rolls import defaults
from rules.rolls.ask import MAX_ASKED, MAX_OPEN, Ask, Asked
from rules.rolls.parsing import Unknown, read
from rules.rolls.request import Request
from rules.rolls.rollables import Rollables
from rules.text import tidy

_UNSTORED = "q0"


def _effects(scene: Scene, typed: str | None) -> Effects:
    effects = line.read(typed or "")
    require_applicable(scene, effects)
    return effects


def _possible_rolls(sheet: Rollables, text: str) -> tuple[list[Request], Refusal | None]:
    """Return what a character will roll, or what their player will choose among and why they must choose."""
    try:
        return [read(text, sheet)], None
    except Refusal as refusal:
        choices = [] if sheet.character.npc else defaults.choices(refusal, sheet)
        if not choices:
            raise Refusal.worded(
                tr("{name} cannot make that roll. {cause}", name=sheet.character.name, cause=refusal.cause),
                tr("Give them another after the word or, as in `Climbing or DX-5`, or leave them out of characters."),
            ) from None
        return [choice.request for choice in choices], refusal


def _require_answerable(scene: Scene, ask: Ask, sheets: Sequence[Rollables]) -> None:
    """Refuse a roll that someone could not make, or that could not decide their effects. Tell who lacks it."""
    lacking: list[tuple[Character, Refusal]] = []
    for sheet, text in zip(sheets, defaults.meant_for_each(sheets, ask.roll), strict=True):
        requests, refusal = _possible_rolls(sheet, text)
        if any(request.times > 1 for request in requests):
            raise Refusal("Each character rolls once in an ask. Leave the number of times out.")
        if (ask.success or ask.failure) and not all(map(defaults.has_verdict, requests)):
            raise Refusal(
                "For {name} that roll neither succeeds nor fails, so no effects could follow.",
                "Give a level, or a difficulty for 1d20, as in `DX or Dexterity vs 15`.",
                name=sheet.character.name,
            )
        if isinstance(refusal, Unknown):
            lacking.append((sheet.character, refusal))
    if len(lacking) == len(sheets):
        # It is as likely to be a slip as a rare skill.
        raise Refusal.worded(
            tr("Nobody who is asked has that. {cause}", cause=lacking[0][1].cause),
            tr("A default can also follow the word or, as in `Climbing or DX-5`."),
        )
    if lacking:
        scene.confide(None, say("asks.lacking", **some("characters", [roster.ref(one) for one, _ in lacking])))


def open_ask(
    scene: Scene, roll: str, characters: str | None, success: str | None, failure: str | None, *, blind: bool
) -> Ask | None:
    """Ask the named characters, or else the party, for a roll. NPCs among them roll at once.

    An NPC whom the table cannot see has no place in the ask. If that leaves nobody, there is none, and this is None.
    """
    everyone = naming.named_or_party(scene, characters, MAX_ASKED)
    sheets = [rollables_of(scene, one) for one in everyone]
    seen = [one for one in everyone if not lookup.is_hidden(scene, one)]
    ask = Ask(
        key=_UNSTORED,
        site=scene.site,
        roll=tidy(roll),
        among_checks=defaults.is_check(roll, sheets),
        blind=blind,
        success=_effects(scene, success),
        failure=_effects(scene, failure),
        asked=[Asked(who=roster.ref(one)) for one in seen],
    )
    _require_answerable(scene, ask, sheets)
    # A public reply would show the lines that were typed.
    scene.discreet |= bool(success or failure)
    if seen:
        if len(scene.things.live(Ask)) >= MAX_OPEN:
            raise Refusal("{most} asks are open, which is the most.", "Close some from `/gm inbox`.", most=MAX_OPEN)
        ask = ask.but(key=scene.things.new_key("q"))
        names = some("characters", [one.who for one in ask.asked])
        scene.tell(None, say("asks.opened", roll=ask.roll, blind=blind, **names))
    for npc in (one for one in everyone if one.npc):
        ask = answering.roll_for(scene, ask, npc.key)
    return scene.things.put(ask) if seen else None
