"""Cards that are kept current, drawn from what is stored at the moment they are sent."""

from bot.cards import attempt as table
from bot.cards.card import Answer, Button, Card, Colour, Press, pager
from bot.cards.encounter import tracker_card
from bot.cards.gm_attempt import gm_card
from bot.cards.omen import omen_card
from bot.cards.story import card_of, notice
from bot.cards.words import mention
from bot.play import odds
from bot.play.attempts.ritual import Ritual
from bot.play.attempts.views import gm_view, table_view
from bot.play.pages import Page
from bot.play.record import settle
from bot.play.scene import Scene
from bot.play.tracker import tracker
from bot.store import outbox
from bot.store.outbox import Debt
from bot.store.records import Omen
from rules.encounter import Encounter
from rules.fluxon.attempt import AWAITS_LEADER, Attempt
from rules.fluxon.wards import Ward
from rules.text import counted

GONE = {
    "attempt": notice("This attempt was taken back."),
    "omen": notice("This has been dealt with."),
    "encounter": notice("This encounter is over."),
}


def link(scene: Scene, site: int, kind: str = "", key: str = "") -> str:
    posted = outbox.posted(scene.things.db, scene.things.campaign, kind, key)
    place = f"{posted.channel}/{posted.message}" if posted and posted.message else scene.home(kind, key, site) or site
    return f"https://discord.com/channels/{scene.caller.guild}/{place}"


def for_gm(scene: Scene, thing: Attempt | Omen) -> Card:
    scene.require_gm()
    if isinstance(thing, Omen):
        return omen_card(thing, scene.campaign.name, scene.things.all(Ward), link(scene, thing.site, "omen", thing.key))
    ritual = Ritual(scene, thing)
    return gm_card(gm_view(ritual), odds.true_odds(ritual), link(scene, thing.site, "attempt", thing.key))


def for_caller(ritual: Ritual) -> Card:
    """A private copy: the GM's card for a GM who is not playing in it, else the table's."""
    scene, attempt = ritual.scene, ritual.attempt
    playing = any(member.owner == scene.caller.user for member in attempt.members)
    if scene.is_gm and (not playing or attempt.step not in AWAITS_LEADER):
        return for_gm(scene, attempt)
    return table.table_card(table_view(ritual))


def post(scene: Scene, card: Card, reply_to: int = 0) -> Debt:
    here = scene.caller.channels[0] if scene.caller.channels else 0
    return Debt(what="post", channel=scene.site, fallback=here, body=card.model_dump_json(), reply_to=reply_to)


def letter(scene: Scene, user: int, card: Card) -> Debt:
    """A DM, which has to say which campaign it comes from."""
    return Debt(what="letter", reader=user, body=card.but(footer=scene.campaign.name).model_dump_json())


def drawn(scene: Scene, debt: Debt) -> Card | None:
    """None when the thing is gone. The scene's caller is the card's reader."""
    if debt.what in ("post", "letter"):
        return Card.model_validate_json(debt.body)
    if debt.kind == "encounter":
        encounter = scene.things.peek(Encounter, debt.key)
        return tracker_card(tracker(scene, encounter)) if encounter else None
    thing = scene.things.peek(Attempt, debt.key) if debt.kind == "attempt" else scene.things.peek(Omen, debt.key)
    if thing is None:
        return None
    if debt.what == "notice":
        text = f"{mention(debt.reader)}, this awaits a GM and I could not reach you by DM. It is in `/gm inbox`."
        way_in = Button("GM", Press("gm", thing.key) if isinstance(thing, Attempt) else Press("inbox"))
        return Card(content=text, mention=debt.reader, buttons=(way_in,))
    if debt.reader or isinstance(thing, Omen):
        return for_gm(scene, thing)
    view = table_view(Ritual(scene, thing))
    return (
        table.ping(view, link(scene, thing.site, "attempt", thing.key))
        if debt.what == "ping"
        else table.table_card(view)
    )


def _whispers(scene: Scene) -> list[Card]:
    notes = [told.note for told in scene.told if told.owner]
    return [card_of(notes, Colour.SECRET)] if notes else []


def opened(ritual: Ritual) -> Answer:
    scene, attempt = ritual.scene, ritual.attempt
    settle(scene)
    if not attempt.leader.owner:
        return Answer(private=[for_gm(scene, ritual.attempt)])
    private = _whispers(scene)
    if attempt.request.private and not private:
        asked = table.request_text(attempt.request.intent, attempt.request.target)
        private = [Card(title="🔒 Only those taking part and the GM see this", text=asked, colour=Colour.SECRET)]
    return Answer(live=("attempt", attempt.key), private=private)


def stepped(ritual: Ritual) -> Answer:
    """The live cards tell the table. This is only what the one who pressed gets besides."""
    scene = ritual.scene
    settle(scene)
    return Answer(private=_whispers(scene), update=for_caller(ritual) if scene.caller.aside else None)


def inbox(scene: Scene, waiting: Page[Attempt | Omen]) -> Answer:
    if not waiting.total:
        return Answer(private=[notice("Nothing awaits you, and no attempt is under way.", "Inbox")])
    cards = [for_gm(scene, thing) for thing in waiting.items]
    if waiting.number or waiting.more:
        total = counted(waiting.total, "card")
        text = f"Page {waiting.number + 1}, of {total} in all. Those that await you come first."
        cards.append(notice(text, "Inbox", buttons=pager("inbox", "", waiting.number, waiting.more)))
    return Answer(private=cards)
