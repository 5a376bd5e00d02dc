"""A server to play at: the real bot under simcord, with real files and scripted dice."""

import json
import logging
from collections import deque
from contextlib import asynccontextmanager

import discord
import simcord

from bot.app import create_bot
from bot.settings import Settings
from bot.store import outbox
from bot.store.kinds import MODELS
from bot.store.records import DEFAULT_CAMPAIGN
from bot.store.things import Things


def faces(total, count=3):
    """`count` six-sided dice that add up to `total`."""
    assert count <= total <= 6 * count
    return [total // count + (index < total % count) for index in range(count)]


class Dice:
    """Gives out only what was scripted, so a roll that nobody expected fails the test."""

    def __init__(self):
        self.waiting = deque()

    def __call__(self, sides):
        assert self.waiting, "a die was rolled that the test did not script"
        assert 1 <= self.waiting[0] <= sides
        return self.waiting.popleft()

    def totals(self, *totals, count=3):
        for total in totals:
            self.waiting.extend(faces(total, count))

    def exactly(self, *shown):
        self.waiting.extend(shown)


def parts(message):
    """A message's buttons and menus, as dicts."""
    rows = [row if isinstance(row, dict) else row.to_dict() for row in message.components]
    return [part for row in rows for part in row["components"]]


def labels(message):
    return [part["label"] for part in parts(message) if "label" in part]


def menu(message):
    return next(part for part in parts(message) if "options" in part)


def replies(result):
    return [message for message in (result.response, *result.followups) if message is not None]


def text(thing):
    """All the words of a message, or of every reply to an interaction, without bold marks."""
    if isinstance(thing, simcord.InteractionResult):
        return "\n".join(map(text, replies(thing)))
    words = [thing.content]
    for embed in thing.embeds:
        words += [
            embed.title,
            embed.description,
            *(f"{one.name}\n{one.value}" for one in embed.fields),
            embed.footer.text,
        ]
    return "\n".join(filter(None, words)).replace("**", "").replace("\u00a0", " ")


def boxes(result):
    """A modal's text boxes by id."""
    return {label["component"]["custom_id"]: label["component"] for label in result.modal["components"]}


class Table:
    def __init__(self, env, folder, dice, settings):
        self.env, self.folder, self.dice, self.settings = env, folder, dice, settings
        self.open_guild()

    def open_guild(self):
        """Move to a new server, which has a manager but no GM yet."""
        self.guild = self.env.create_guild()
        self.channel = self.guild.create_text_channel("play")
        steward = self.guild.create_role("Steward", permissions=discord.Permissions(manage_guild=True))
        self.admin = self.member("admin", roles=[steward])
        self.gm, self.ann, self.ben, self.cat = map(self.member, ("gm", "ann", "ben", "cat"))

    def member(self, name, **more):
        return self.guild.add_member(self.env.create_user(name), **more)

    @property
    def bot(self):
        return self.env.bot

    async def restart(self):
        await self.bot.close()
        await self.env.restart_bot(create_bot(self.settings, self.dice))

    async def do(self, member, command, /, where=None, **options):
        return await member.slash(where or self.channel, command, **options)

    async def ok(self, member, command, /, **options):
        result = await self.do(member, command, **options)
        assert "⚠️" not in text(result), text(result)
        return result

    async def site(self, rating, **more):
        await self.ok(self.gm, "gm site", rating=rating, **more)

    async def fluxon(self, member, name, awareness=26, mastery=24, points=30, will=10, npc=False, where=None, **more):
        await self.ok(member, "character create", name=name, will=will, npc=npc, where=where)
        figures = {"awareness": awareness, "mastery": mastery, "points": points, **more}
        await self.ok(member, "character fluxon", where=where, **figures)

    async def arcanist(self, member, name, *spells, npc=False, **figures):
        await self.ok(member, "character create", name=name, npc=npc)
        await self.ok(member, "character arcanist", **figures)
        for spell in spells:
            await self.ok(member, "spell prepare", spell=spell)

    async def download(self, result):
        return await replies(result)[0].attachments[0].read()

    async def sheet(self, member, **options):
        return json.loads(await self.download(await self.ok(member, "character export", **options)))

    async def points(self, member, **options):
        return (await self.sheet(member, **options))["fluxon"]["points"]

    async def reserve(self, member, **options):
        return (await self.sheet(member, **options))["arcanist"]["reserve"]

    def public(self, where=None):
        return [message for message in (where or self.channel).history() if not message.flags.ephemeral]

    def card(self, name="", where=None):
        """The newest public attempt card, of that leader if one is named."""
        cards = [one for one in self.public(where) if one.embeds and "GM" in labels(one)]
        return [one for one in cards if one.embeds[0].title.startswith(name)][-1]

    def tracker(self):
        return [one for one in self.public() if "Next" in labels(one)][-1]

    def dms(self, member=None):
        return (member or self.gm).user.dm_channel.history()

    def dm(self, member=None):
        return self.dms(member)[-1]

    async def press(self, member, message, label, /, **typed):
        """Click, and submit the form if one opens."""
        in_dm = message.id in {one.id for one in self.dms(member)}
        actor = member.user if in_dm else member
        result = await actor.click(message, label=label)
        if result.modal:
            return await actor.submit_modal(result, {name: str(value) for name, value in typed.items()})
        return result

    async def step(self, member, message, label, /, **typed):
        result = await self.press(member, message, label, **typed)
        assert result.acknowledged and "⚠️" not in text(result), text(result)
        return result

    async def rule(self, label, /, **typed):
        """The GM presses a button on their newest DM."""
        return await self.step(self.gm, self.dm(), label, **typed)

    async def contact(self, member, command="manifest", /, **options):
        self.dice.totals(10, 10)
        return await self.ok(member, command, **options)

    async def accepted(self, member, name, reaction=14, **options):
        await self.contact(member, **options)
        await self.rule("No penalties")
        self.dice.totals(reaction)
        await self.step(member, self.card(name), "Ask the Matrix")

    async def warded(self, member, name, **options):
        await self.contact(member, "ward", rating=1, **options)
        await self.rule("No penalties")
        self.dice.totals(14, 8)
        await self.step(member, self.card(name), "Ask the Matrix")
        await self.step(member, self.card(name), labels(self.card(name))[0])

    async def read(self, work):
        return await self.bot.services.store.read(self.guild.id, work)

    async def owes_nothing(self):
        return await self.bot.services.store.write_unsynced(self.guild.id, outbox.is_empty)

    async def things(self, model, campaign=DEFAULT_CAMPAIGN):
        return await self.read(lambda db: Things(db, campaign).all(model))

    async def state(self, campaign=DEFAULT_CAMPAIGN):
        """Everything stored for play. Like the journal, openness only records where it took place."""
        return {kind: await self.things(model, campaign) for kind, model in MODELS.items() if kind != "openness"}

    @asynccontextmanager
    async def unchanged(self):
        before, dice, posted = await self.state(), list(self.dice.waiting), len(self.public())
        yield
        assert await self.state() == before
        assert (list(self.dice.waiting), len(self.public())) == (dice, posted)

    async def refused(self, action, *words):
        """Await an action that must get a private error with these words and change nothing."""
        async with self.unchanged():
            result = await action
        assert all(message.ephemeral for message in replies(result))
        for word in ("⚠️", *words):
            assert word in text(result), text(result)
        return result

    async def old_card(self, where=None):
        """Post a message that stands in for one that this run never drew."""
        return await self.bot.get_partial_messageable((where or self.channel).id).send("An old card")

    async def send(self, member, custom_id, typed=None, chosen=(), on=None):
        """Click an id from a message that this run never drew. `typed` makes it a form, and `chosen` a menu."""
        message = on or await self.old_card()
        return (await self._together([(member, message, custom_id, typed)], chosen))[0]

    async def at_once(self, *presses):
        """Deliver (member, message, label, typed) presses together, before the bot has handled any."""
        return await self._together(
            (member, message, next(part["custom_id"] for part in parts(message) if part.get("label") == label), typed)
            for member, message, label, typed in presses
        )

    async def _together(self, presses, chosen=()):
        backend, results = self.env.backend, []
        for member, message, custom_id, typed in presses:
            data = {"custom_id": custom_id, "component_type": 2}
            if chosen:
                data = {"custom_id": custom_id, "component_type": 3, "values": list(chosen)}
            if typed is not None:
                typed = [{"type": 4, "custom_id": name, "value": str(value)} for name, value in typed.items()]
                data = {"custom_id": custom_id, "components": [{"type": 1, "components": [box]} for box in typed]}
            record, payload = simcord.interactions.base_payload(
                backend,
                type=3 if typed is None else 5,
                channel_id=message.channel.id,
                guild_id=self.guild.id,
                user_id=member.id,
                data=data,
            )
            record.source_message_id = message.id
            stored = backend.get_message(message.channel.id, message.id)
            payload["message"] = dict(simcord.backend.serializers.message_payload(backend, stored))
            backend.emit("INTERACTION_CREATE", payload)
            results.append(simcord.InteractionResult(self.env, record))
        await self.env.settle(timeout=60)
        return results


class _Errors(logging.Handler):
    def __init__(self):
        super().__init__(logging.ERROR)
        self.lines = []

    def emit(self, record):
        self.lines.append(self.format(record))


@asynccontextmanager
async def open_table(folder, gm=True, dice=None, **settings):
    """Fails if the bot logged an error, or if scripted dice were left unrolled."""
    dice, errors = dice or Dice(), _Errors()
    settings = Settings(_env_file=None, **{"data_dir": folder, "actions_per_minute": 0, **settings})
    logging.getLogger().addHandler(errors)
    # Not simcord.run: a fixture is entered and left in different contexts, which that forbids.
    env = simcord.Env(create_bot(settings, dice), settle_timeout=30)
    await env.start()
    try:
        table = Table(env, folder, dice, settings)
        table.errors = errors.lines
        if gm:
            await table.ok(table.admin, "campaign gm", user=table.gm)
        yield table
    finally:
        logging.getLogger().removeHandler(errors)
        await env.bot.close()
        await env.shutdown()
    env.raise_errors()
    assert not errors.lines
    assert not getattr(dice, "waiting", None), "scripted dice were left unrolled"
