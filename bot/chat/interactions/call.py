"""Handle one interaction, from its start to its last message. The action is committed before anything is sent."""

import logging
import sqlite3
from collections.abc import Awaitable, Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from functools import partial
from typing import TypeVar

import discord
from pydantic import ValidationError

from bot.cards import live
from bot.cards.characters.sheet import welcoming
from bot.cards.core.card import Answer, Button, Card, Colour, Form, Press, aside
from bot.cards.core.notes import card_of, notice
from bot.cards.refusal import SHOWS_STATE, asking_first, present_state, refused
from bot.cards.undelivered import Undelivered
from bot.chat import access, render
from bot.chat.access import caller_of, require_member
from bot.chat.delivery.messages import Bundle, digest, draw
from bot.chat.interactions import asked
from bot.chat.interactions.reply import UNREACHABLE, Reply
from bot.chat.render import Address
from bot.chat.services import services_of
from bot.chat.sight import Sight
from bot.logs import trace
from bot.play.campaigns.language import before_acting
from bot.play.commit import record
from bot.play.core import openness
from bot.play.core.budgeting import budgeted
from bot.play.core.questions import Question
from bot.play.core.scene import Caller, Scene
from bot.play.fighters.outside import news_for_fights
from bot.store import outbox
from bot.store.errors import Trouble
from bot.store.journal import journal
from bot.store.outbox import TABLE, Owed, Pending, Posted
from bot.store.records import House
from rules.base import Refusal, explain
from rules.language import ENGLISH, later, speak, spoken, tr

log = logging.getLogger(__name__)

T = TypeVar("T")
Work = Callable[[Scene], Answer]

_BUG = later("Check where things stand with `/flux status`, and tell whoever hosts the bot.")


@dataclass(frozen=True)
class PressedCard:
    """A PressedCard is the live card whose button or menu was used."""

    bundle: Bundle
    posted: Posted
    card: Card | None
    """This is what it should show now, or None if it needs no edit."""

    def shows(self, db: sqlite3.Connection, card: Card) -> None:
        """Record that the message now shows that card, so that the courier need not make the same edit."""
        card_key = self.bundle.campaign, *self.bundle.card_key
        now = outbox.posted(db, *card_key)
        if now and now.message == self.posted.message:
            # After two edits at once there is no telling which came last, so it is left to be drawn again.
            outbox.remember(db, *card_key, now._replace(digest=digest(card) if now == self.posted else ""))


def _pressed_card(scene: Scene, message: int, to_send: Iterable[Pending]) -> PressedCard | None:
    """Return whichever of those live cards is that message, or None."""
    db, campaign = scene.things.db, scene.things.campaign
    for pending in to_send:
        bundle = Bundle([Owed(0, campaign, 0, 0, 0, pending)])
        posted = outbox.posted(db, campaign, *bundle.card_key) if pending.is_live else None
        if posted and posted.message == message:
            ready = None if pending.fresh else draw(db, scene.caller.guild, bundle)
            changed = ready.card if ready and digest(ready.card) != posted.digest else None
            return PressedCard(bundle, posted, changed)
    return None


def _frozen_card(scene: Scene, message: int) -> PressedCard | None:
    """Return the table's live card that is this message, or None.

    In a channel that the bot cannot reach, it may have missed earlier changes.
    """
    return _pressed_card(scene, message, outbox.shown_by(scene.things.db, scene.things.campaign, message))


def _owe_letters_and_news(scene: Scene) -> None:
    """Add the DMs that tell other GMs of urgent notes, and the posts that tell fights elsewhere of this action."""
    if urgent := [one.note for one in scene.told if one.urgent]:
        gms = (gm for gm in scene.campaign.gms if gm != scene.caller.user)
        scene.to_send += [live.letter(scene, gm, card_of(urgent, Colour.SECRET)) for gm in gms]
    for channel, notes in news_for_fights(scene).items():
        scene.to_send.append(live.post(scene, card_of(notes, Colour.ARCANE)).but(channel=channel, fallback=0))


def _public_reply(scene: Scene, answer: Answer) -> Card | None:
    """Return the public card that may be sent as the interaction's own reply, if there is one."""
    caller = scene.caller
    at_the_table = caller.channels[:1] == (scene.site,)
    if scene.discreet or not at_the_table or (answer.update and caller.aside):
        return None
    if answer.live:
        kind, key = answer.live
        return live.drawn(scene, Pending(what="card", kind=kind, key=key))
    return answer.public


def _fill_outbox(scene: Scene, answer: Answer, *, replying: bool) -> int | None:
    """Store every message that an action owes, and return the row of its public card if it has one.

    If `replying`, the card that will be the reply is marked, so that the courier looks for it before sending it again.
    """
    db, campaign, interaction = scene.things.db, scene.things.campaign, scene.caller.interaction
    reply_to = interaction if replying else 0
    post = None
    if answer.public:
        post = outbox.owe(db, campaign, interaction, live.post(scene, answer.public, 0 if answer.live else reply_to))
    for pending in scene.to_send:
        if pending.what == "card" and pending.reader == TABLE and (pending.kind, pending.key) == answer.live:
            pending = pending.but(reply_to=reply_to)
        outbox.owe(db, campaign, interaction, pending)
    return post


def _may_hasten_a_reminder(scene: Scene) -> bool:
    """Return whether an action may have begun a wait, or changed the house rule that says how long waits last."""
    # Whatever begins a wait also changes a live card.
    if scene.to_send or scene.erasing or scene.began_waits_elsewhere:
        return True
    return any(model is House for (model, _), _, _ in scene.things.changed())


@dataclass(frozen=True)
class _Played:
    """A _Played holds what is needed to answer an action once it is committed."""

    answer: Answer
    opening: Card | None
    """This is the public card that may be the reply itself."""
    post: int | None
    """This is the outbox row of the answer's public card."""
    owes: bool
    """The courier has more to do than to post that card."""
    erased: bool
    pressed: PressedCard | None
    alarm: bool
    """A reminder is due sooner than any was."""


class Call:
    """A Call is one interaction being handled: who sent it, the work that it runs, and its reply."""

    def __init__(self, interaction: discord.Interaction, action: str, address: Address | None = None) -> None:
        self.interaction, self.action, self.services = interaction, action, services_of(interaction)
        self._campaign = address.campaign if address else None
        self.sight = Sight(
            interaction, caller_of(interaction, address.guild if address else None), self.services.threads
        )
        self.reply = Reply(interaction, self.services.mentions, self.services.easel)
        self.offers: tuple[Button, ...] = ()
        """These are further buttons to show with a refusal."""
        self.confirming: asked.Request | None = None
        """This is the earlier command or press that this one confirms."""
        self._admitted = False
        self._thrown: list[tuple[int, int]] = []
        """These are the dice of a play that stopped to ask about a place. They stand when it is played again."""
        self._source = interaction.message.id if interaction.message else 0
        self._language = self.services.languages.get(self.caller.guild, ENGLISH)
        speak(self._language)

    @property
    def caller(self) -> Caller:
        return self.sight.caller

    @property
    def address(self) -> Address:
        return Address(self.caller.guild, self._campaign or 0)

    async def run(self, job: Callable[[], Awaitable[None]]) -> None:
        """Run a job once the caller has passed the rate limit and is known to be a member.

        Whatever goes wrong in the job, the caller is told privately.
        """
        with self.services.busy():
            try:
                self.services.limiter.admit(self.caller.user, discord.utils.utcnow().timestamp())
                await require_member(self.interaction, self.caller)
                self._admitted = True
                await job()
                await self._tell_what_is_missing()
            except Question as question:
                await self._ask_first(question)
            except Refusal as refusal:
                await self.refuse(refusal)
            except ValidationError as error:
                await self.refuse(
                    Refusal("{explain} Nothing was changed: correct it and try again.", explain=explain(error))
                )
            except Exception as error:
                log.error("Guild %d: %s failed: %s", self.caller.guild, self.action, trace(error))
                await self.refuse(Refusal("Something went wrong on my side.", _BUG))

    async def _ask_first(self, question: Question) -> None:
        """Store what was asked for, and show the warning whose Confirm plays it again."""
        request = self.confirming or asked.request_in(self.interaction)
        try:
            await self.services.store.write_unsynced(
                self.caller.guild, partial(asked.keep, caller=self.caller, request=request)
            )
        except Trouble as trouble:
            await self.refuse(trouble)
        else:
            await self.send(aside(asking_first(question, Press(asked.VERB, question.key, self.caller.interaction))))

    async def _tell_what_is_missing(self) -> None:
        """Warn a GM once, after a command, that the server lacks the bot user.

        Without its bot user the bot can reach a GM in no other way.
        """
        who = self.caller.guild, self.caller.user
        if not self.interaction.command or who in self.services.warned or not access.lacks_bot_user(self.interaction):
            return
        if self.interaction.response.type in (None, discord.InteractionResponseType.modal):
            return
        with suppress(Refusal):
            if self.action == "campaign show" or not await self.read(lambda scene: scene.is_gm):
                return
            self.services.warned.add(who)
            await self.send(aside(Card(text=access.no_bot_user(self.interaction), colour=Colour.SECRET)))

    async def refuse(self, refusal: Refusal) -> None:
        """Show the caller a refusal in private, with the buttons or the present state that go with it."""
        present = None
        if refusal.offer in SHOWS_STATE:
            with suppress(Refusal):
                present = await self.read(lambda scene: present_state(scene, refusal))
        answer = refused(refusal, present)
        answer = replace(answer, private=[card.but(buttons=(*self.offers, *card.buttons)) for card in answer.private])
        if self._admitted and self.interaction.command and not isinstance(refusal, Trouble):
            with suppress(Refusal):
                answer = await self.read(partial(self.welcomed, answer=answer))
        await self._update_pressed_card()
        await self.send(answer)

    def welcomed(self, scene: Scene, answer: Answer) -> Answer:
        """Return a command's answer, with the offer of a character if the caller is a newcomer.

        There is no offer if the command makes, moves or removes what that character would belong to.
        """
        asking = any(button.press.verb == "never" for card in answer.private for button in card.buttons)
        moving = answer.public and self.action in ("campaign create", "campaign bind")
        if asking or moving or not self.interaction.command:
            return answer
        return welcoming(scene, answer)

    def _die(self, earlier: Iterator[tuple[int, int]], sides: int) -> int:
        """Return the next die of an earlier play of this action, if it has those sides, or else roll a new one."""
        was, face = next(earlier, (0, 0))
        if was != sides:
            face = self.services.die(sides)
            self._thrown.append((sides, face))
        return face

    def _scene(self, db: sqlite3.Connection) -> Scene:
        """Start a scene for the caller, and note its campaign and its language."""
        scene = Scene(db, self.caller, self._campaign, partial(self._die, iter(self._thrown[:]))).aloud()
        self._campaign, self._language = scene.things.campaign, spoken()
        return scene

    @contextmanager
    def _learning_language(self) -> Iterator[None]:
        """Speak the campaign's language in this task after the block, which finds it on the file's thread."""
        try:
            yield
        finally:
            speak(self._language)
            self.services.languages[self.caller.guild] = self._language

    async def read(self, work: Callable[[Scene], T], hurried: bool = False) -> T:
        """Run work that only reads, and return its result. It never waits behind a write."""
        job = partial(self.services.store.read, self.caller.guild, lambda db: work(self._scene(db)))
        with self._learning_language():
            return await self.sight.through(job, hurried)

    async def send(self, answer: Answer) -> None:
        """Send the private part of an answer. If Discord will not take it, there is nobody left to tell."""
        try:
            if answer.update:
                await self.reply.in_place(answer.update, self.address)
            for card in answer.private:
                await self.reply.privately(card, self.address, answer.file)
            await self.reply.finish(lambda: notice(tr("Done. The result is in the channel.")), self.address)
        except UNREACHABLE as error:
            log.info("Guild %d: a reply was not delivered (%s)", self.caller.guild, getattr(error, "code", "no answer"))

    async def show(self, work: Work) -> None:
        """Run work that only reads, and send its answer in private."""
        answer = await self.read(lambda scene: self.welcomed(scene, work(scene)))
        await self._update_pressed_card()
        await self.send(answer)

    @property
    def _may_be_frozen(self) -> bool:
        """Return whether a public message was pressed in a channel where the courier may be unable to edit it."""
        return bool(self._source) and not self.caller.aside and access.in_doubt(self.interaction)

    async def _redraw(self, source: PressedCard, card: Card) -> bool:
        """Answer a press by changing its card. Return False if that is left to the courier."""
        if not await self.reply.is_first():
            return False
        try:
            await self.reply.on_pressed(card, self.address)
        except UNREACHABLE:
            return False
        with suppress(Trouble):
            await self.services.store.write_unsynced(self.caller.guild, partial(source.shows, card=card))
        return True

    async def _update_pressed_card(self) -> None:
        """Bring the pressed card up to date if the courier may be unable to, since any press is a chance to edit it."""
        if self._admitted and self._may_be_frozen:
            with suppress(Refusal):
                source = await self.read(partial(_frozen_card, message=self._source))
                if source and source.card:
                    await self._redraw(source, source.card)

    async def ask(self, work: Callable[[Scene], Form], press: Press) -> None:
        """Open the form that the work returns. Its submit is routed as that press."""
        self.reply.forbid_deferring()
        form = await self.read(work, hurried=True)
        if form.step is not None:
            press = press._replace(step=form.step)
        # A phone shows the values that it last saw under the same id.
        custom_id = f"{self.address.custom_id(press)}:{self.caller.interaction:x}"[:100]
        with suppress(*UNREACHABLE):
            if await self.reply.is_first():
                await self.interaction.response.send_modal(render.modal(form, custom_id))
            else:
                await self.send(refused(Refusal("That took too long to open. Press it again.")))

    def _card_of_press(self, scene: Scene) -> PressedCard | None:
        """Return the live card that was pressed, if this action owes it an update or it may have missed one."""
        if not self._source:
            return None
        pressed = _pressed_card(scene, self._source, scene.to_send)
        if pressed is None and self._may_be_frozen:
            return _frozen_card(scene, self._source)
        return pressed

    def _play(self, db: sqlite3.Connection, work: Work) -> _Played | None:
        """Carry out one action: do its work, write it in the journal, and store the messages that it owes.

        This runs on the guild's thread, inside the action's one transaction, and sends nothing. It returns what the
        reply needs, or None if the journal shows that this interaction has already been played.
        """
        if journal.has(db, self.caller.interaction):
            return None
        before_acting(db, self.caller, self._campaign)
        scene = self._scene(db)
        with budgeted(scene):
            answer = work(scene)
        # The work may have changed the campaign's language.
        self._language = scene.aloud().language

        record(scene, self.action)
        openness.remember(scene, self.sight.is_private)

        _owe_letters_and_news(scene)
        answer = self.welcomed(scene, answer)
        opening = _public_reply(scene, answer)
        post = _fill_outbox(scene, answer, replying=opening is not None)

        pressed = self._card_of_press(scene)
        alarm = _may_hasten_a_reminder(scene) and self.services.reminders.note(self.caller.guild, db)
        owes = bool(scene.to_send) or scene.erasing
        return _Played(answer, opening, post, owes=owes, erased=scene.erasing, pressed=pressed, alarm=alarm)

    async def _open_with(self, played: _Played, card: Card) -> bool:
        """Reply in public, and record that the courier need not. Return False if the outbox still owes the card."""
        try:
            sent = await self.reply.publicly(card, self.address)
        except UNREACHABLE:
            return False
        store, guild = self.services.store, self.caller.guild
        thing = played.answer.live
        if thing and sent:
            where = Posted(self.caller.channels[0], sent, digest(card))
            with suppress(Trouble):
                await store.write_unsynced(
                    guild, lambda db: outbox.remember(db, self.address.campaign, *thing, TABLE, where)
                )
        elif played.post:
            store.settle_later(guild, played.post, self.caller.interaction)
            # After a crash the courier could not look for this reply, so the row must not linger.
            if not self.interaction.app_permissions.read_message_history:
                with suppress(Trouble):
                    await store.write_unsynced(guild, lambda _: None)
        return True

    async def _answer(self, played: _Played) -> bool:
        """Send the reply to a committed action, and return True if its public card has been shown."""
        answer, source, redrawn = played.answer, played.pressed, False
        has_more_to_say = played.opening or answer.update or answer.private
        if source and self.caller.aside and answer.update:
            if await self._redraw(source, answer.update):
                answer = replace(answer, update=None)
        elif source and source.card and (self._may_be_frozen or not has_more_to_say):
            # Otherwise the response is better spent on the new message, which Discord then shows as a reply.
            redrawn = await self._redraw(source, source.card)
        opening = played.opening if redrawn or await self.reply.is_first() else None
        shown = opening is not None and await self._open_with(played, opening)
        await self.send(answer)
        return shown

    async def _commit(self, work: Work) -> _Played | None:
        """Play an action in its transaction.

        A member has only one action at a time in their server's queue, so a run of them keeps nobody else waiting long.
        """
        async with self.services.member_turns.of((self.caller.guild, self.caller.user)):
            return await self.services.store.write(self.caller.guild, lambda db: self._play(db, work))

    async def write(self, work: Work) -> None:
        """Commit an action, reply to it, and then have the courier deliver whatever else it owes."""
        services, guild = self.services, self.caller.guild
        with services.courier.answering(self.caller.interaction):
            with self._learning_language():
                played = await self.sight.through(partial(self._commit, work))
            self._thrown.clear()
            if played is None:
                self.reply.forbid_deferring()
                return
            if played.alarm:
                services.reminders.wake()
            if played.erased:
                await services.store.scrub(guild)
                services.scrubs.wake()
            shown = await self._answer(played)
        if played.owes or (played.post and not shown) or guild in services.courier.owing:
            lost = await services.courier.deliver(guild, self.caller.interaction, self.caller.user)
            for one in lost:
                if await self.read(one.may_be_read):
                    await self._show_instead(one, played)

    async def _show_instead(self, lost: Undelivered, played: _Played) -> None:
        """Show a card that the courier could not deliver, as a public reply if it can be one and otherwise in private.

        A reply needs no access to its channel, so it can reach a table that the courier cannot.
        """
        if lost.is_needed_to_play(played.answer.live) and await self._open_with(played, lost.card):
            return
        if self.caller.channels and lost.can_be_a_reply(self.caller.channels[0]):
            with suppress(*UNREACHABLE):
                await self.reply.publicly(lost.card, self.address)
                return
        await self.send(aside(lost.for_caller(in_channel=bool(self.caller.channels))))
