"""This module moves an item, or some of a counter, from one character to another."""

from bot.play.characters import reporting
from bot.play.core import roster, sizes
from bot.play.core.completions import Choices, among
from bot.play.core.scene import Audience, Scene, Told
from bot.play.fighters import copies, lookup
from bot.play.holdings.counters import store_with_balance
from bot.store.journal.entries import GIVEN
from rules.base import Refusal
from rules.characters import holdings
from rules.characters.character import Character
from rules.characters.holdings import Holding
from rules.combat.harm import is_out
from rules.notes import say
from rules.text import match, suggestion, tidy
from rules.wording import SOMEONE, Named


def _holding(giver: Character, typed: str) -> Holding:
    if holding := holdings.held_by(giver, typed):
        return holding
    if gear := match(typed, (*giver.weapons, *giver.armour, *giver.feats)):
        raise holdings.not_counted(gear)
    raise Refusal(
        "{character} has no item or counter called {name}.{hint}",
        "See the sheet with `/character show`.",
        character=giver.name,
        name=tidy(typed),
        hint=suggestion(typed, (*giver.items, *giver.counters)),
    )


def _go_to_their_fight(scene: Scene, giver: Character, receiver: Character) -> None:
    """Tell the gift in the channel of a fight that either is in. Whether an NPC who receives is in one is a secret."""
    fights = {giver.encounter, "" if receiver.npc else receiver.encounter} - {""}
    if len(fights) > 1:
        raise Refusal("They are in different fights, so nothing was given. Wait until one of those is over.")
    here = scene.site
    for key in fights:
        lookup.on_card(scene, key)
    if scene.site != here and not scene.caller.in_the_open:
        raise Refusal(
            "A gift during a fight is told in the fight's channel, and this place is private, so nothing was given.",
            "Give it there, or wait until the fight is over.",
        )


def _tell(scene: Scene, giver: Character, receiver: Character, holding: Holding, amount: int) -> None:
    """Tell the gift. The table hears of no NPC who acts unseen, and not the name of one whom it has not met."""
    note = say(GIVEN, name=holding.name, amount=amount, receiver=roster.ref(receiver))
    note = note.but(who=giver.key, name=giver.name)
    if scene.audience_of(giver) is Audience.GMS:
        scene.confide(None, note)
    elif roster.table_knows(scene, receiver):
        scene.told.append(Told(note, note))
    else:
        scene.discreet = True
        scene.told.append(Told(note, note.naming({receiver.key: Named(key="", name=SOMEONE)})))


def give(scene: Scene, giver: Character, name: str, to: str, amount: int) -> None:
    """Move that much of an item or a counter to the character whom `to` names."""
    holding, receiver = _holding(giver, name), roster.named(scene, copies.meant(scene, to))
    if receiver.key == giver.key:
        raise Refusal("{character} has it already. Name someone else.", character=giver.name)
    if giver.encounter and is_out(giver) and not scene.is_gm:
        raise Refusal("{character} is out of the fight. Wait until it is over, or ask a GM.", character=giver.name)
    if scene.audience_of(giver) is Audience.TABLE:
        _go_to_their_fight(scene, giver, receiver)
    poorer, richer = holdings.given(giver, receiver, holding, amount)
    _tell(scene, giver, receiver, holding, amount)
    store_with_balance(scene, giver, poorer, holding)
    store_with_balance(scene, receiver, richer, holding)
    sizes.require_room(scene)
    reporting.report(scene, table_knows=True)


def who_gives(scene: Scene, name: str | None, hidden: bool | None) -> Character:
    """Return who gives. Unless `hidden` says otherwise, an NPC on the tracker does so in public."""
    giver = roster.acting(scene, name and copies.meant(scene, name), hidden)
    return lookup.taking_part(scene, giver, hidden=hidden)


def to_give(scene: Scene, typed: str, character: str | None) -> Choices:
    """Suggest the items and counters that a character has some of."""
    giver = who_gives(scene, character, None)
    return among(typed, (*giver.items, *(name for name, counter in giver.counters.items() if counter.value > 0)))
