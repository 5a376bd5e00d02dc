"""This module draws the cards that are kept current, from what is stored at the moment when they are sent."""

from collections.abc import Sequence

from bot.cards import asks
from bot.cards.attempts import table
from bot.cards.attempts.effects import befallen
from bot.cards.attempts.gm import gm_card
from bot.cards.attempts.rumour import rumour_card
from bot.cards.attempts.wards import MENU
from bot.cards.combat.turns import live_card, prompt_card
from bot.cards.core.card import Answer, Button, Card, Colour, Field, Menu, Option, Press
from bot.cards.core.markdown import FIELD, fitted, mention, plain
from bot.cards.core.notes import card_of, notice
from bot.cards.fighters import note_fields
from bot.cards.inbox_item import item_card
from bot.play.asks import answering, views
from bot.play.attempts import contests, odds, results, sensing, wards
from bot.play.attempts.in_play import AttemptInPlay
from bot.play.attempts.views import gm_view, table_view
from bot.play.combat import prompts
from bot.play.core.keys import packed_list, read_list
from bot.play.core.scene import Scene, Told
from bot.play.gm import adjustments
from bot.store import outbox
from bot.store.outbox import Pending
from bot.store.records import InboxItem
from rules.attempts.attempt import Attempt
from rules.attempts.moves import AWAITS_LEADER
from rules.characters.character import Character
from rules.combat.encounter import Encounter
from rules.language import later, tr
from rules.rolls.ask import Ask
from rules.text import shortened

_GONE = {
    "attempt": later("This attempt was taken back."),
    "rumour": later("This was taken back."),
    "omen": later("This has been dealt with."),
    "encounter": later("This encounter is over."),
    answering.KIND: later("The GM took this ask back."),
    prompts.KIND: later("This attack no longer awaits a defence."),
}


def gone(kind: str) -> Card:
    """Draw the notice that replaces a live card of that kind once its subject no longer exists."""
    return notice(tr(_GONE[kind]))


def link(scene: Scene, site: int, kind: str = "", key: str = "") -> str:
    """Return the address of a live card's message, or of its channel if the card has not been posted."""
    posted = outbox.posted(scene.things.db, scene.things.campaign, kind, key)
    place = f"{posted.channel}/{posted.message}" if posted and posted.message else scene.home(kind, key, site) or site
    return f"https://discord.com/channels/{scene.caller.guild}/{place}"


def _with_workings(scene: Scene, item: InboxItem, card: Card) -> Card:
    """Add to a Sense's card what there is to feel at its place, and a way to make the hidden ones known."""
    workings = sensing.workings(scene, scene.home("omen", item.key, item.site))
    lines = []
    for attempt in workings:
        view, request = table_view(AttemptInPlay(scene, attempt), whole=True), attempt.request
        asked = plain(shortened(request.ward.text if request.ward else request.intent, 80))
        lock = "🔒 " if attempt.hidden else ""
        line = f"{lock}**{table.title(view)}** · {table.stage(view)}"
        lines.append(tr("{label}: {text}", label=line, text=asked) if asked else line)
    card = card.but(fields=(*card.fields, Field(tr("Under way there now"), fitted(lines, FIELD) or tr("Nothing."))))
    unknown = [attempt for attempt in workings if attempt.can_be_made_known]
    if len(unknown) == 1:
        button = Button(tr("Make it known"), Press("sensed", packed_list(item.key, unknown[0].key)))
        return card.but(buttons=(*card.buttons[:-1], button, card.buttons[-1]))
    if unknown:
        options = tuple(Option(one.leader.name, one.key, shortened(one.request.intent, 90)) for one in unknown[:MENU])
        return card.but(menu=Menu(Press("sensed", item.key), tr("Make it known"), options))
    return card


def for_gm(scene: Scene, thing: Attempt | InboxItem | Ask) -> Card:
    """Draw the GM's card for an attempt, an inbox item or an ask. Refuse a caller who is not a GM."""
    scene.require_gm()
    if isinstance(thing, Ask):
        return asks.gm_card(scene, thing, is_lost=answering.is_lost(scene, thing))
    if isinstance(thing, InboxItem):
        place, note = link(scene, thing.site, "omen", thing.key), adjustments.note_on(scene, thing.who)
        in_force = wards.told_apart(scene, wards.in_force(scene))
        card = item_card(thing, scene.campaign.name, in_force, place, results.of_item(scene, thing), note)
        return _with_workings(scene, thing, card) if thing.kind == "sensing" else card
    in_play, place = AttemptInPlay(scene, thing), link(scene, thing.site, "attempt", thing.key)
    members = filter(None, (scene.things.peek(Character, member.key) for member in thing.members))
    view = gm_view(in_play)
    return gm_card(
        view,
        odds.true_odds(in_play, view.suggestion if thing.secrets.advised else None),
        place,
        note_fields(scene, members),
    )


def for_caller(in_play: AttemptInPlay) -> Card:
    """Draw the caller's private copy of an attempt's card.

    A GM gets the GM's card, unless they play in the attempt and it awaits its leader. Anyone else gets the table's.
    """
    scene, attempt = in_play.scene, in_play.attempt
    playing = any(member.owner == scene.caller.user for member in attempt.members)
    if scene.is_gm and (not playing or attempt.step not in AWAITS_LEADER):
        return for_gm(scene, attempt)
    return table.table_card(table_view(in_play))


def post(scene: Scene, card: Card, reply_to: int = 0) -> Pending:
    """Return the outbox message that posts a card at the scene's table."""
    body = card.model_dump_json()
    return Pending(what="post", channel=scene.site, fallback=scene.fallback, body=body, reply_to=reply_to)


def letter(scene: Scene, user: int, card: Card) -> Pending:
    """Return the outbox message that sends a card by DM. Its footer says which campaign it comes from."""
    return Pending(what="letter", reader=user, body=card.but(footer=scene.campaign.name).model_dump_json())


def whispers_by_dm(scene: Scene) -> list[Pending]:
    """Return a letter to each player, other than the caller, with what this action has whispered to them."""
    players = dict.fromkeys(told.owner for told in scene.told if told.owner not in (0, scene.caller.user))
    return [
        letter(scene, player, card_of([told.note for told in scene.told if told.owner == player], Colour.SECRET))
        for player in players
    ]


def _rumour(scene: Scene, key: str) -> Card | None:
    attempt = scene.things.peek(Attempt, read_list(key)[0])
    if attempt is None or attempt.rumour is None or attempt.rumour.card_of(attempt.key) != key:
        return None
    return rumour_card(attempt.rumour, contests.standing_of(scene, attempt))


def drawn(scene: Scene, pending: Pending) -> Card | None:
    """Draw the card for an outbox message, or return None if its subject is gone.

    The scene's caller must be the card's reader.
    """
    if pending.what in ("post", "letter"):
        return Card.model_validate_json(pending.body)
    if pending.kind == "rumour":
        return _rumour(scene, pending.key)
    if pending.kind == prompts.KIND:
        found = prompts.stored(scene, pending.key)
        return prompt_card(scene, *found) if found else None
    if pending.kind == answering.KIND:
        ask = scene.things.peek(Ask, pending.key)
        return asks.ask_card(views.table_view(scene, ask)) if ask else None
    if pending.kind == "encounter":
        encounter = scene.things.peek(Encounter, pending.key)
        return live_card(scene, encounter, pending.reader) if encounter else None
    thing: Attempt | InboxItem | None
    if pending.kind == "attempt":
        thing = scene.things.peek(Attempt, pending.key)
    else:
        thing = scene.things.peek(InboxItem, pending.key)
    if thing is None:
        return None
    if pending.what == "notice":
        text = tr(
            "{mention}, this awaits a GM and I could not reach you by DM. It is in `/gm inbox`.",
            mention=mention(pending.reader),
        )
        way_in = Button(tr("GM"), Press("gm", thing.key) if isinstance(thing, Attempt) else Press("inbox"))
        return Card(content=text, mention=pending.reader, buttons=(way_in,))
    if pending.reader or isinstance(thing, InboxItem):
        return for_gm(scene, thing)
    view = table_view(AttemptInPlay(scene, thing))
    if pending.what == "ping":
        return table.ping(view, link(scene, thing.site, "attempt", thing.key))
    return table.table_card(view)


def _whispers(scene: Scene) -> list[Card]:
    """Draw this action's whispers to the caller or, for a GM who acts for a player, those to that player."""
    whispers = [told for told in scene.told if told.owner and scene.controls(told.owner)]
    notes = [told.note for told in whispers if told.owner == scene.caller.user] or [told.note for told in whispers]
    return [card_of(notes, Colour.SECRET)] if notes else []


def opened(in_play: AttemptInPlay) -> Answer:
    """Answer the opening of an attempt with its live card or, if an NPC leads it, with the GM's card alone."""
    scene, attempt = in_play.scene, in_play.attempt
    if not attempt.leader.owner:
        return Answer(private=[for_gm(scene, attempt)])
    return Answer(live=("attempt", attempt.key), private=_whispers(scene))


def stepped(in_play: AttemptInPlay, besides: Sequence[Told] = ()) -> Answer:
    """Answer a step in an attempt.

    The live cards tell the table about the step. The answer holds only what the person who pressed gets, and what
    belongs on no attempt's card, such as the notes in `besides`.
    """
    scene = in_play.scene
    seen, secret = [one.public for one in besides if one.public], [one.note for one in besides if not one.public]
    effects = befallen(scene, in_play.befallen)
    return Answer(
        public=card_of(seen) if seen else effects.public,
        private=[card_of(secret)] if secret else effects.private or _whispers(scene),
        update=for_caller(in_play) if scene.caller.aside else None,
    )
