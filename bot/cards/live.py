"""Cards that are kept current, drawn from what is stored at the moment they are sent."""

from collections.abc import Sequence

from bot.cards import attempt as table
from bot.cards.card import Answer, Button, Card, Colour, Field, Press
from bot.cards.encounter import live_card
from bot.cards.gm_attempt import gm_card
from bot.cards.omen import omen_card
from bot.cards.party import note_fields
from bot.cards.story import card_of, notice
from bot.cards.words import FIELD, fitted, mention, plain
from bot.play import gm, odds, wards
from bot.play.attempts import sensing
from bot.play.attempts.ritual import Ritual
from bot.play.attempts.views import gm_view, table_view
from bot.play.pages import Page
from bot.play.scene import Scene, Told
from bot.store import outbox
from bot.store.outbox import Debt
from bot.store.records import Omen
from rules.character import Character
from rules.encounter import Encounter
from rules.fluxon.attempt import AWAITS_LEADER, Attempt
from rules.text import shortened

GONE = {
    "attempt": notice("This attempt was taken back."),
    "omen": notice("This has been dealt with."),
    "encounter": notice("This encounter is over."),
}


def link(scene: Scene, site: int, kind: str = "", key: str = "") -> str:
    posted = outbox.posted(scene.things.db, scene.things.campaign, kind, key)
    place = f"{posted.channel}/{posted.message}" if posted and posted.message else scene.home(kind, key, site) or site
    return f"https://discord.com/channels/{scene.caller.guild}/{place}"


def _workings(scene: Scene, omen: Omen) -> Field:
    lines = []
    for attempt in sensing.workings(scene, scene.home("omen", omen.key, omen.site)):
        view, request = table_view(Ritual(scene, attempt), whole=True), attempt.request
        asked = plain(shortened(request.ward.text if request.ward else request.intent, 80))
        line = f"{'🔒 ' * attempt.hidden}**{table.title(view)}** · {table.stage(view)}"
        lines.append(f"{line}: {asked}" if asked else line)
    return Field("Under way there now", fitted(lines, FIELD) or "Nothing.")


def for_gm(scene: Scene, thing: Attempt | Omen) -> Card:
    scene.require_gm()
    if isinstance(thing, Omen):
        place, note = link(scene, thing.site, "omen", thing.key), gm.note_on(scene, thing.who)
        card = omen_card(thing, scene.campaign.name, wards.in_force(scene), place, note=note)
        return card.but(fields=(*card.fields, _workings(scene, thing))) if thing.kind == "sensing" else card
    ritual, place = Ritual(scene, thing), link(scene, thing.site, "attempt", thing.key)
    members = filter(None, (scene.things.peek(Character, member.key) for member in thing.members))
    view = gm_view(ritual)
    return gm_card(
        view,
        odds.true_odds(ritual, view.suggestion if thing.secrets.advised else None),
        place,
        note_fields(scene, members),
    )


def for_caller(ritual: Ritual) -> Card:
    """A private copy: the GM's card for a GM who is not playing in it, else the table's."""
    scene, attempt = ritual.scene, ritual.attempt
    playing = any(member.owner == scene.caller.user for member in attempt.members)
    if scene.is_gm and (not playing or attempt.step not in AWAITS_LEADER):
        return for_gm(scene, attempt)
    return table.table_card(table_view(ritual))


def post(scene: Scene, card: Card, reply_to: int = 0) -> Debt:
    body = card.model_dump_json()
    return Debt(what="post", channel=scene.site, fallback=scene.fallback, body=body, reply_to=reply_to)


def letter(scene: Scene, user: int, card: Card) -> Debt:
    """A DM, which has to say which campaign it comes from."""
    return Debt(what="letter", reader=user, body=card.but(footer=scene.campaign.name).model_dump_json())


def drawn(scene: Scene, debt: Debt) -> Card | None:
    """None when the thing is gone. The scene's caller is the card's reader."""
    if debt.what in ("post", "letter"):
        return Card.model_validate_json(debt.body)
    if debt.kind == "encounter":
        encounter = scene.things.peek(Encounter, debt.key)
        return live_card(scene, encounter, debt.reader) if encounter else None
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
    """The caller's own, or for a GM who acts for a player, that player's."""
    whispers = [told for told in scene.told if told.owner and scene.controls(told.owner)]
    notes = [told.note for told in whispers if told.owner == scene.caller.user] or [told.note for told in whispers]
    return [card_of(notes, Colour.SECRET)] if notes else []


def opened(ritual: Ritual) -> Answer:
    scene, attempt = ritual.scene, ritual.attempt
    if not attempt.leader.owner:
        return Answer(private=[for_gm(scene, attempt)])
    return Answer(live=("attempt", attempt.key), private=_whispers(scene))


def stepped(ritual: Ritual, besides: Sequence[Told] = ()) -> Answer:
    """The live cards tell the table. This is what the one who pressed gets, and what belongs on no attempt's card."""
    scene = ritual.scene
    seen, secret = [one.public for one in besides if one.public], [one.note for one in besides if not one.public]
    return Answer(
        public=card_of(seen) if seen else None,
        private=[card_of(secret)] if secret else _whispers(scene),
        update=for_caller(ritual) if scene.caller.aside else None,
    )


def inbox(scene: Scene, waiting: Page[Attempt | Omen]) -> Answer:
    """The cards of one page, without the summary that /gm inbox adds."""
    cards = [for_gm(scene, thing) for thing in waiting.items]
    return Answer(private=cards or [notice("Nothing awaits you, and no attempt is under way.", "Inbox")])
