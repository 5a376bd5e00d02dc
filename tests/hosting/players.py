"""People who play without a pause, going only by what they can see, and who note everything they ask for."""

from dataclasses import dataclass

from tests.hosting.guild import buttons
from tests.hosting.loopback import MODAL, Interaction

POINTS = 900_000
ROLLERS = {"ben": "Corvin", "cat": "Isaude"}
LEADER = "Alminiyax"
_NEXT = ("Narrate", "Imprint", "Ask the Matrix", "Try again", "No penalties")


@dataclass
class Move:
    sent: Interaction
    what: str
    name: str
    points: int

    @property
    def refused(self):
        return "⚠️" in self.sent.text


class Players:
    def __init__(self, guild, random):
        self.guild, self.server, self.random = guild, guild.server, random
        self.moves = []
        self._furthest = (0, 0)
        """The attempt and step of the last button that worked."""
        self._idle = True

    async def sit_down(self):
        await self.guild.ok(self.guild.gm, "campaign gm", user=self.guild.gm)
        for user, name in {"ann": LEADER, **ROLLERS}.items():
            await self.guild.fluxon(getattr(self.guild, user), name, POINTS)

    async def _make(self, payload, what, name, points=0):
        # Noted first: a kill can come at any await.
        self.moves.append(move := Move(self.server.interaction(payload), what, name, points))
        await self.guild.answered(payload)
        assert not move.refused, move.sent.text
        return move

    async def _roll(self, user, name):
        while True:
            points = self.random.randint(1, 3)
            await self._make(
                self.guild.command(getattr(self.guild, user), "flux find", points=points), "find", name, points
            )

    @staticmethod
    def _place(custom_id):
        *_, key, step = custom_id.split(":")
        return int(key[1:]), int(step)

    def _button(self):
        for message in (*self.guild.public[-400:], *self.guild.dms[-20:]):
            offered = buttons(message)
            for label in _NEXT:
                if label in offered and self._place(offered[label]) > self._furthest:
                    return label, message, offered[label]
        return None

    def _advance(self, move):
        self._idle = move.what == "Narrate"
        if custom_id := move.sent.payload["data"].get("custom_id"):
            self._furthest = self._place(custom_id)

    async def _step(self):
        guild = self.guild
        if self._idle:
            return await self._make(guild.command(guild.ann, "manifest", find_points=2), "manifest", LEADER, 2)
        label, message, custom_id = await self.server.until(self._button)
        who = guild.gm if message in guild.dms else guild.ann
        points = self.random.randint(30, 40) if label in ("Ask the Matrix", "Imprint") else 0
        typed = {"points": points} if points else {"text": "The sky splits."} if label == "Narrate" else None
        if typed:
            opened = await guild.answered(guild.click(who, message, custom_id))
            assert opened.response["type"] == MODAL, opened.text
        return await self._make(guild.click(who, message, custom_id, typed), label, LEADER, points)

    async def _manifest(self):
        while True:
            self._advance(await self._step())

    def play(self):
        return [self._manifest(), *(self._roll(user, name) for user, name in ROLLERS.items())]

    def pick_up(self, journalled):
        """After a kill, a move that got no answer may or may not have happened."""
        for move in self.moves:
            if move.name == LEADER and move.sent.id in journalled:
                self._advance(move)
