"""One interaction, from start to last message. The action is committed before anything is sent."""

import logging
import sqlite3
from collections.abc import Awaitable, Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from functools import partial
from typing import TypeVar

import discord
from pydantic import ValidationError

from bot.cards.characters.sheet import welcoming
from bot.cards.core import live
from bot.cards.core.card import Answer, Button, Card, Colour, Form, Press, aside
from bot.cards.core.notes import card_of, notice
from bot.cards.core.refusal import SHOWS_STATE, present_state, refused
from bot.cards.core.undelivered import Undelivered
from bot.chat import access, render
from bot.chat.access import caller_of, require_member
from bot.chat.delivery.messages import Bundle, digest, draw
from bot.chat.interactions.reply import UNREACHABLE, Reply
from bot.chat.render import Address
from bot.chat.services import services_of
from bot.chat.sight import Sight
from bot.logs import trace
from bot.play.campaigns.language import before_acting
from bot.play.combat.outside import news_for_fights
from bot.play.core import openness
from bot.play.core.budgeting import budgeted
from bot.play.core.commit import record
from bot.play.core.scene import Caller, Scene
from bot.store import outbox
from bot.store.errors import Trouble
from bot.store.journal import journal
from bot.store.outbox import TABLE, Owed, Pending, Posted
from bot.store.records import House
from rules.base import Refusal, explain
from rules.language import ENGLISH, later, speak, spoken, tr


@dataclass(frozen=True)
class PressedCard:
    bundle: Bundle
    posted: Posted
    card: Card | None
    """What it should show now, if that is something else."""

    def shows(self, db: sqlite3.Connection, card: Card) -> None:
        """Note it, so that the courier need not make the same edit."""
        card_key = self.bundle.campaign, *self.bundle.card_key
        if (now := outbox.posted(db, *card_key)) and now.message == self.posted.message:
            # After two edits at once there is no telling which came last, so it is left to be drawn again.
            outbox.remember(db, *card_key, now._replace(digest=digest(card) if now == self.posted else ""))


def _pressed_card(scene: Scene, message: int, to_send: Iterable[Pending]) -> PressedCard | None:
    """Whichever of those cards is that message."""
    db, campaign = scene.things.db, scene.things.campaign
    for pending in to_send:
        bundle = Bundle([Owed(0, campaign, 0, 0, 0, pending)])
        if pending.is_live and (posted := outbox.posted(db, campaign, *bundle.card_key)) and posted.message == message:
            ready = None if pending.fresh else draw(db, scene.caller.guild, bundle)
            return PressedCard(bundle, posted, ready.card if ready and digest(ready.card) != posted.digest else None)
    return None


def _frozen_card(scene: Scene, message: int) -> PressedCard | None:
    """In a channel that the bot cannot reach, it may have missed earlier changes."""
    return _pressed_card(scene, message, outbox.shown_by(scene.things.db, scene.things.campaign, message))


log = logging.getLogger(__name__)

T = TypeVar("T")
Work = Callable[[Scene], Answer]

_BUG = later("Check where things stand with `/flux status`, and tell whoever hosts the bot.")


@dataclass(frozen=True)
class _Played:
    answer: Answer
    opening: Card | None
    """The public card that may be the reply itself."""
    post: int | None
    owes: bool
    erased: bool
    pressed: PressedCard | None
    alarm: bool
    """A reminder is due sooner than any was."""


class Call:
    def __init__(self, interaction: discord.Interaction, action: str, address: Address | None = None) -> None:
        self.interaction, self._action, self.services = interaction, action, services_of(interaction)
        self._campaign = address.campaign if address else None
        self.sight = Sight(
            interaction, caller_of(interaction, address.guild if address else None), self.services.threads
        )
        self.reply = Reply(interaction, self.services.mentions, self.services.easel)
        self.offers: tuple[Button, ...] = ()
        """Further buttons for a refusal."""
        self._admitted = False
        self._thrown: list[tuple[int, int]] = []
        """The dice of a play that stopped to ask about a place. They stand when it is played again."""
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
        """Whatever goes wrong in the job, the caller is told privately."""
        with self.services.busy():
            try:
                self.services.limiter.admit(self.caller.user, discord.utils.utcnow().timestamp())
                await require_member(self.interaction, self.caller)
                self._admitted = True
                await job()
                await self._tell_what_is_missing()
            except Refusal as refusal:
                await self.refuse(refusal)
            except ValidationError as error:
                await self.refuse(
                    Refusal("{explain} Nothing was changed: correct it and try again.", explain=explain(error))
                )
            except Exception as error:
                log.error("Guild %d: %s failed: %s", self.caller.guild, self._action, trace(error))
                await self.refuse(Refusal("Something went wrong on my side.", _BUG))

    async def _tell_what_is_missing(self) -> None:
        """Without its bot user the bot can reach a GM in no other way."""
        who = self.caller.guild, self.caller.user
        if not self.interaction.command or who in self.services.warned or not access.lacks_bot_user(self.interaction):
            return
        if self.interaction.response.type in (None, discord.InteractionResponseType.modal):
            return
        with suppress(Refusal):
            if self._action == "campaign show" or not await self.read(lambda scene: scene.is_gm):
                return
            self.services.warned.add(who)
            await self.send(aside(Card(text=access.no_bot_user(self.interaction), colour=Colour.SECRET)))

    async def refuse(self, refusal: Refusal) -> None:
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
        """Any command offers a newcomer a character, unless it makes, moves or removes what one would belong to."""
        asking = any(button.press.verb == "never" for card in answer.private for button in card.buttons)
        moving = answer.public and self._action in ("campaign create", "campaign bind")
        return answer if asking or moving or not self.interaction.command else welcoming(scene, answer)

    def _die(self, earlier: Iterator[tuple[int, int]], sides: int) -> int:
        was, face = next(earlier, (0, 0))
        if was != sides:
            self._thrown.append((sides, face := self.services.die(sides)))
        return face

    def _scene(self, db: sqlite3.Connection) -> Scene:
        scene = Scene(db, self.caller, self._campaign, partial(self._die, iter(self._thrown[:]))).aloud()
        self._campaign, self._language = scene.things.campaign, spoken()
        return scene

    @contextmanager
    def _learning_language(self) -> Iterator[None]:
        """The campaign's language is found on the file's thread, and is wanted in this task too."""
        try:
            yield
        finally:
            speak(self._language)
            self.services.languages[self.caller.guild] = self._language

    async def read(self, work: Callable[[Scene], T], hurried: bool = False) -> T:
        """Never waits behind a write."""
        job = partial(self.services.store.read, self.caller.guild, lambda db: work(self._scene(db)))
        with self._learning_language():
            return await self.sight.through(job, hurried)

    async def send(self, answer: Answer) -> None:
        """The private part of an answer. If Discord will not take it, there is nobody left to tell."""
        try:
            if answer.update:
                await self.reply.in_place(answer.update, self.address)
            for card in answer.private:
                await self.reply.privately(card, self.address, answer.file)
            await self.reply.finish(lambda: notice(tr("Done. The result is in the channel.")), self.address)
        except UNREACHABLE as error:
            log.info("Guild %d: a reply was not delivered (%s)", self.caller.guild, getattr(error, "code", "no answer"))

    async def show(self, work: Work) -> None:
        answer = await self.read(lambda scene: self.welcomed(scene, work(scene)))
        await self._update_pressed_card()
        await self.send(answer)

    @property
    def _may_be_frozen(self) -> bool:
        return bool(self._source) and not self.caller.aside and access.in_doubt(self.interaction)

    async def _redraw(self, source: PressedCard, card: Card) -> bool:
        """Answer a press by changing its card. False if that is left to the courier."""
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
        """Where the courier cannot go, any press is a chance to bring a card up to date."""
        if self._admitted and self._may_be_frozen:
            with suppress(Refusal):
                if (source := await self.read(partial(_frozen_card, message=self._source))) and source.card:
                    await self._redraw(source, source.card)

    async def ask(self, work: Callable[[Scene], Form], press: Press) -> None:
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

    def _play(self, db: sqlite3.Connection, work: Work) -> _Played | None:
        if journal.has(db, self.caller.interaction):
            return None
        before_acting(db, self.caller, self._campaign)
        scene = self._scene(db)
        with budgeted(scene):
            answer = work(scene)
        self._language = scene.aloud().language
        record(scene, self._action)
        openness.remember(scene, self.sight.is_private)
        if urgent := [one.note for one in scene.told if one.urgent]:
            gms = (gm for gm in scene.campaign.gms if gm != scene.caller.user)
            scene.to_send += [live.letter(scene, gm, card_of(urgent, Colour.SECRET)) for gm in gms]
        for channel, notes in news_for_fights(scene).items():
            scene.to_send.append(live.post(scene, card_of(notes, Colour.ARCANE)).but(channel=channel, fallback=0))
        answer = self.welcomed(scene, answer)
        kind, key = answer.live or ("", "")
        opening = None
        if (
            not scene.discreet
            and self.caller.channels[:1] == (scene.site,)
            and not (answer.update and self.caller.aside)
        ):
            opening = live.drawn(scene, Pending(what="card", kind=kind, key=key)) if answer.live else answer.public
        to_send, reply_to = scene.to_send, self.caller.interaction if opening else 0
        if answer.live:
            shown = ("card", kind, key, TABLE)
            to_send = [d.but(reply_to=reply_to) if (d.what, d.kind, d.key, d.reader) == shown else d for d in to_send]
        posts = [live.post(scene, answer.public, 0 if answer.live else reply_to)] if answer.public else []
        rows = [
            outbox.owe(db, scene.things.campaign, self.caller.interaction, pending) for pending in (*posts, *to_send)
        ]
        source = _pressed_card(scene, self._source, to_send) if self._source else None
        if source is None and self._may_be_frozen:
            source = _frozen_card(scene, self._source)
        owes = bool(scene.to_send) or scene.erasing
        # Whatever begins a wait also changes a live card.
        timed = (
            owes or scene.began_waits_elsewhere or any(model is House for (model, _), _, _ in scene.things.changed())
        )
        alarm = timed and self.services.reminders.note(self.caller.guild, db)
        return _Played(answer, opening, rows[0] if posts else None, owes, scene.erasing, source, alarm)

    async def _open_with(self, played: _Played, card: Card) -> bool:
        """Reply in public, and note that the courier need not. False if the outbox still owes the card."""
        try:
            sent = await self.reply.publicly(card, self.address)
        except UNREACHABLE:
            return False
        store, guild = self.services.store, self.caller.guild
        if (thing := played.answer.live) and sent:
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
        """True if the public card has been shown."""
        answer, source, redrawn = played.answer, played.pressed, False
        if source and self.caller.aside and answer.update:
            if await self._redraw(source, answer.update):
                answer = replace(answer, update=None)
        elif (
            source and source.card and (self._may_be_frozen or not (played.opening or answer.update or answer.private))
        ):
            # Otherwise the response is better spent on the new message, which Discord then shows as a reply.
            redrawn = await self._redraw(source, source.card)
        opening = played.opening if redrawn or await self.reply.is_first() else None
        shown = opening is not None and await self._open_with(played, opening)
        await self.send(answer)
        return shown

    async def _commit(self, work: Work) -> _Played | None:
        """A member has one place in their server's queue, so a run of their actions keeps nobody else waiting long."""
        async with self.services.member_turns.of((self.caller.guild, self.caller.user)):
            return await self.services.store.write(self.caller.guild, lambda db: self._play(db, work))

    async def write(self, work: Work) -> None:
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
                    await self._show_instead(one)

    async def _show_instead(self, lost: Undelivered) -> None:
        """A reply needs no access to its channel, so it can reach a table that the courier cannot."""
        if self.caller.channels and lost.can_be_a_reply(self.caller.channels[0]):
            with suppress(*UNREACHABLE):
                await self.reply.publicly(lost.card, self.address)
                return
        await self.send(aside(lost.for_caller(in_channel=bool(self.caller.channels))))
