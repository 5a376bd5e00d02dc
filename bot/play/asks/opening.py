"""This module opens an ask, for those who can answer it."""

from collections.abc import Sequence
from typing import NamedTuple

from bot.play.asks import answering
from bot.play.combat.applying import require_applicable
from bot.play.core import roster
from bot.play.core.figures import some
from bot.play.core.scene import Scene
from bot.play.fighters import lookup, naming
from bot.play.rolls.completions import rollables_of
from bot.play.rolls.party import MAX_ROLLED, is_among_arcanists
from bot.store.journal import journal
from rules.base import Refusal
from rules.characters.character import Character
from rules.combat.harm import is_dead
from rules.effects import line
from rules.effects.clauses import Effects
from rules.language import tr
from rules.notes import say
from rules.rolls import defaults, meaning
from rules.rolls.ask import MAX_ASKED, MAX_OPEN, Ask, Asked
from rules.rolls.parsing import Unknown, attempt
from rules.rolls.request import Request
from rules.rolls.rollables import Rollables
from rules.text import tidy

_UNSTORED = "q0"
"""An ask that the table never sees keeps this key, so that it leaves no gap in the keys on the table's buttons."""


def _effects(scene: Scene, typed: str | None) -> Effects:
    effects = line.read(typed or "")
    require_applicable(scene, effects)
    return effects


class _Prospect(NamedTuple):
    """A _Prospect is what one character could roll for an ask."""

    character: Character
    text: str
    """This is what the ask means for them."""
    requests: list[Request]
    """This is their roll, or the rolls that their player will choose among. It is empty if they can make none."""
    refusal: Refusal | None
    """This says why they cannot make the roll as it was typed."""


def _prospect(sheet: Rollables, text: str) -> _Prospect:
    character = sheet.character
    request = attempt(text, sheet)
    if not isinstance(request, Refusal):
        return _Prospect(character, text, [request], None)
    # An NPC rolls at once, so nobody could choose for it.
    choices = [] if character.npc else defaults.choices(request, sheet)
    return _Prospect(character, text, [choice.request for choice in choices], request)


def _require_answerable(prospects: Sequence[_Prospect], *, has_effects: bool) -> None:
    """Refuse a roll that nobody has, that cannot be read for someone, or that could not decide someone's effects.

    A player's character who only lacks what it takes is left out instead, unless that would spare them its effects.
    """
    first = prospects[0].refusal
    if first and all(isinstance(one.refusal, Unknown) for one in prospects):
        raise meaning.nobody_can(first)
    for character, _, requests, refusal in prospects:
        is_left_out = isinstance(refusal, Unknown) and not (character.npc or has_effects)
        if refusal and not (requests or is_left_out):
            another = tr("Give them another, as in `Will or Intelligence vs 18`, or leave them out of characters.")
            raise Refusal.worded(
                tr("{name} cannot make that roll. {cause}", name=character.name, cause=refusal.cause),
                another if isinstance(refusal, Unknown) else refusal.advice,
            )
        if any(request.times > 1 for request in requests):
            raise Refusal("Each character rolls once in an ask. Leave the number of times out.")
        if has_effects and not all(map(meaning.has_verdict, requests)):
            raise Refusal(
                "For {name} that roll neither succeeds nor fails, so no effects could follow.",
                "Give a level, or a difficulty for 1d20, as in `DX or Dexterity vs 15`.",
                name=character.name,
            )


def _may_not_see_it(scene: Scene, character: Character) -> bool:
    """Return whether this is a private place in which a character's player has never played."""
    if scene.caller.in_the_open or character.owner in (0, scene.caller.user):
        return False
    return scene.site not in journal.visits_of(scene.things, character.owner)


def _tell_who_may_not_roll(scene: Scene, prospects: Sequence[_Prospect]) -> None:
    groups = {
        "asks.lacking": [one for one in prospects if one.requests and isinstance(one.refusal, Unknown)],
        "asks.unable": [one for one in prospects if not one.requests],
        "asks.absent": [one for one in prospects if one.requests and _may_not_see_it(scene, one.character)],
    }
    for template, group in groups.items():
        if group:
            scene.confide(None, say(template, **some("characters", [roster.ref(one.character) for one in group])))


def open_ask(
    scene: Scene, roll: str, characters: str | None, success: str | None, failure: str | None, *, blind: bool
) -> Ask | None:
    """Ask the named characters, or else the living party, for a roll. NPCs among them roll at once.

    An NPC whom the table cannot see has no place in the ask. If that leaves nobody, there is none, and this is None.
    """
    everyone = naming.named_or_party(scene, characters, MAX_ASKED)
    if characters is None:
        everyone = [one for one in everyone if not is_dead(one)] or everyone
    sheets = [rollables_of(scene, one) for one in everyone]
    on_success, on_failure = _effects(scene, success), _effects(scene, failure)
    meaning.require_someone_has_it(sheets, roll)
    among_arcanists = is_among_arcanists(roster.party_characters(scene, MAX_ROLLED))
    prospects = [_prospect(one, meaning.meant_for(one, roll, among_arcanists=among_arcanists)) for one in sheets]
    _require_answerable(prospects, has_effects=bool(on_success or on_failure))
    seen = [one.character for one in prospects if one.requests and not lookup.is_hidden(scene, one.character)]
    ask = Ask(
        key=_UNSTORED,
        site=scene.site,
        roll=tidy(roll),
        among_arcanists=among_arcanists,
        blind=blind,
        success=on_success,
        failure=on_failure,
        asked=[Asked(who=roster.ref(one)) for one in seen],
    )
    # A public reply would show the lines that were typed.
    scene.discreet |= bool(success or failure)
    if seen:
        if len(scene.things.live(Ask)) >= MAX_OPEN:
            raise Refusal("{most} asks are open, which is the most.", "Close some from `/gm inbox`.", most=MAX_OPEN)
        ask = ask.but(key=scene.things.new_key("q"))
        names = some("characters", [one.who for one in ask.asked])
        scene.tell(None, say("asks.opened", roll=ask.roll, blind=blind, **names))
    _tell_who_may_not_roll(scene, prospects)
    for npc in (one for one in prospects if one.character.npc):
        ask = answering.roll_for(scene, ask, npc.character.key, npc.text)
    return scene.things.put(ask) if seen else None
