"""A fight, imports and erasures for the kill test, each on a server of its own and checked by its own notes."""

import json
import re
from collections import Counter

from tests.hosting.audit import copy_of
from tests.hosting.guild import buttons, words

HP = 100_000


class Sideline:
    def __init__(self, guild, file, random, tally):
        self.guild, self.server, self.file, self.random, self.tally = guild, guild.server, file, random, tally

    async def sit_down(self):
        await self.guild.ok(self.guild.gm, "campaign gm", user=self.guild.gm)

    async def get_ready(self):
        """Before each spell of play."""

    async def restarted(self):
        """Once the bot is up again, and owes nothing."""

    async def _until(self, payload, said):
        sent = await self.server.deliver(payload)
        await self.server.until(lambda: said in sent.text or "⚠️" in sent.text)
        assert said in sent.text, sent.text
        return sent

    async def _press_before(self, moment, most, said):
        """Up to `most` requests before the kill, so that it often falls in the middle of the work."""
        start = moment - self.random.randint(1, most)
        await self.server.until(lambda: len(self.server.requests) >= start)
        await self._until(self.press.payload, said)

    def _confirm(self, who, asked):
        return self.guild.click(who, asked.message, buttons(asked.message)["Confirm"])


class Fight(Sideline):
    async def sit_down(self):
        await super().sit_down()
        guild, self.moves, self.happened = self.guild, [], []
        await guild.ok(guild.ann, "character create", name="Ada")
        await guild.ok(guild.ann, "character attack", name="Club", damage="2d cr", level=14)
        await guild.ok(guild.gm, "combat start")
        await guild.ok(guild.gm, "combat add", name="Ogre", hp=HP)
        await guild.ok(guild.ann, "combat join", initiative=99)

    async def play(self, _):
        """A round is an attack and two turns passed."""
        guild, step = self.guild, len(self.happened)
        while True:
            attack = guild.command(guild.ann, "attack", target="Ogre 1")
            payload = guild.command(guild.gm, "combat next") if step % 3 else attack
            self.moves.append(self.server.interaction(payload))
            assert "⚠️" not in (await guild.answered(payload)).text
            step += 1

    def killed(self):
        with copy_of(self.file) as db:
            journalled = {number for (number,) in db.execute("SELECT interaction FROM journal")}
            things = {key: json.loads(doc) for key, doc in db.execute("SELECT key, doc FROM things")}
        assert all(move.id in journalled for move in self.moves if move.response)
        before, self.happened = len(self.happened), [move for move in self.moves if move.id in journalled]
        self.tally["fights: attacks and turns saved"] += len(self.happened) - before
        self.lost = HP - things["n1"]["hp"]
        if self.happened:
            assert things["e1"]["round"] == 1 + len(self.happened) // 3

    async def restarted(self):
        cards = [card for card in map(words, self.guild.public) if "Ada → Ogre 1" in card]
        assert len(cards) == len(self.happened[::3])
        assert sum(int(damage) for card in cards for damage in re.findall(r"(\d+) damage", card)) == self.lost


def _rows(db):
    """By campaign and table."""
    rows = {}
    for table in ("things", "journal", "topics"):
        for campaign, count in db.execute(f"SELECT campaign, count(*) FROM {table} GROUP BY 1"):
            rows.setdefault(campaign, Counter())[table] = count
    return rows


class Imports(Sideline):
    async def sit_down(self):
        await super().sit_down()
        guild, self.asked, self.imported = self.guild, None, False
        await guild.fluxon(guild.ann, "Ada")
        for _ in range(100):
            await guild.ok(guild.ann, "flux find", points=1)
        (self.export,) = (await self._until(guild.command(guild.gm, "campaign export"), "every secret")).files
        with copy_of(self.file) as db:
            self.whole = _rows(db)[1]
        # A channel where nothing has been played, so that each import takes it and can be deleted from it.
        guild.channel = self.server.new_id()

    async def get_ready(self):
        guild = self.guild
        if self.imported:
            await self._until(self._confirm(guild.gm, await guild.ok(guild.gm, "campaign delete")), "Deleted.")
        # This also starts a worker, which would otherwise take until after the kill.
        self.asked = await self._until(guild.command(guild.gm, "campaign import", file=self.export), "Confirm")
        self.press = self.server.interaction(self._confirm(guild.gm, self.asked))

    async def play(self, moment):
        await self._press_before(moment, 60, "Imported.")

    def killed(self):
        with copy_of(self.file) as db:
            self.imported = bool(db.execute("SELECT 1 FROM journal WHERE interaction = ?", (self.press.id,)).fetchall())
            waiting = db.execute("SELECT count(*) FROM staged").fetchone()[0]
            others = [rows for campaign, rows in _rows(db).items() if campaign != 1]
        assert (others, waiting) == (([self.whole], 0) if self.imported else ([], 1))
        assert self.imported or "Imported." not in self.press.text
        if self.press.sent_at:
            self.tally["imports whole" if self.imported else "imports cut off, which left nothing"] += 1

    async def restarted(self):
        assert not list(self.file.parent.glob("scratch/*"))


class Erasures(Sideline):
    NAME = "Zephyrine"

    async def sit_down(self):
        await super().sit_down()
        self.erased = True

    def _traces(self):
        with copy_of(self.file) as db:
            stored = "".join(db.iterdump())
        return stored.count(self.NAME), stored.count(str(self.guild.cat))

    async def get_ready(self):
        guild = self.guild
        if self.erased:
            await guild.fluxon(guild.cat, self.NAME)
            for _ in range(10):
                await guild.ok(guild.cat, "flux find", points=1)
            # Any write clears the last reply from the outbox.
            await guild.ok(guild.gm, "roll", what="3d")
        self.before = self._traces()
        self.press = self.server.interaction(self._confirm(guild.cat, await guild.ok(guild.cat, "privacy erase")))

    async def play(self, moment):
        await self._press_before(moment, 25, "Erased.")

    def killed(self):
        self.erased = (left := self._traces()) == (0, 0)
        assert self.erased or (left == self.before and "Erased." not in self.press.text)
        if self.press.sent_at:
            self.tally["erasures whole" if self.erased else "erasures cut off, which changed nothing"] += 1

    async def restarted(self):
        await self.guild.ok(self.guild.gm, "character list")
        files = self.file.parent.glob(f"{self.file.name}*")
        assert not self.erased or not any(self.NAME.encode() in file.read_bytes() for file in files)
