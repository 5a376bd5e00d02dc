"""Guild files with a past, made by the bot's own play functions."""

import sqlite3
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import replace
from itertools import count, cycle, product
from pathlib import Path
from random import Random
from typing import TypeVar

from bot.files.spells.published import CodexFile
from bot.play.attempts import asking, ruling, starting
from bot.play.attempts.in_play import AttemptInPlay
from bot.play.attempts.targets import Choice
from bot.play.campaigns import manage
from bot.play.characters import lifecycle
from bot.play.combat import turns
from bot.play.commit import record
from bot.play.core import roster
from bot.play.core.scene import Caller, Scene
from bot.play.flux import grip
from bot.play.gm import clock
from bot.play.spells import casting, importing, slots
from bot.store import schema
from bot.store.disk.directory import DataDirectory, private_directory
from rules.attempts.attempt import Request
from rules.attempts.steps import Step
from rules.characters.character import Character
from rules.clock import HOUR
from rules.spells.spell import Spell

T = TypeVar("T")

SPELL = Spell(name="Practice Spark", school="Fire", type="Destruction", cost=0)
"""Free, so that it can be cast any number of times."""
NAMES = [
    "".join(parts).capitalize()
    for parts in product(
        ("al", "bre", "cor", "dun", "el", "fa", "gri", "hal", "is", "jo"),
        ("ba", "de", "ki", "lo", "mi", "nu", "ra", "se", "to", "va"),
        ("n", "th", "x", "ra", "s"),
    )
]


class Seeder:
    def __init__(self, db: sqlite3.Connection, gm: Caller) -> None:
        self.db, self.gm = db, gm
        self.cast: list[tuple[Caller, str]] = []
        self._random, self._interactions = Random(0), count(1)

    def _die(self, sides: int) -> int:
        # No sixes, so no critical failure leaves a GM something to deal with.
        return self._random.randint(1, sides - 1)

    def act(self, caller: Caller, action: str, work: Callable[[Scene], T]) -> T:
        """An action as the bot records it, but with no messages owed."""
        scene = Scene(self.db, replace(caller, interaction=next(self._interactions)), die=self._die)
        result = work(scene)
        record(scene, action)
        return result

    def as_(self, caller: Caller, name: str, action: str, work: Callable[[Scene, Character], T]) -> T:
        return self.act(caller, action, lambda scene: work(scene, roster.actor(scene, name)))

    @property
    def entries(self) -> int:
        return int(self.db.execute("SELECT max(id) FROM journal").fetchone()[0])

    def import_codex(self, read: CodexFile) -> None:
        self.act(self.gm, "codex import", lambda scene: importing.carry_out(scene, read, importing.plan(scene, read)))

    def add_character(self, player: Caller, name: str) -> None:
        """Both a fluxon and an arcanist. The GM's are NPCs."""
        skills = {"awareness": 26, "mastery": 24}
        self.act(player, "character create", lambda s: lifecycle.create(s, name, 12, 12, 10, player == self.gm))
        self.as_(
            player,
            name,
            "character fluxon",
            lambda s, c: lifecycle.set_fluxon(s, c, skills, {}, boost=False, points=30),
        )
        self.as_(player, name, "character arcanist", lambda s, c: lifecycle.set_arcanist(s, c, 20, {}))
        self.as_(player, name, "spell prepare", lambda s, c: slots.prepare(s, c, SPELL))
        self.cast.append((player, name))

    def manifest(self, player: Caller, name: str) -> None:
        request = Request(intent="Hold the flood back until the village is clear")
        key = self.as_(
            player, name, "manifest", lambda s, c: starting.manifest(s, c, "controlled", request, None, (0, 0)).key
        )

        def step(caller: Caller, action: str, at: Step, work: Callable[[AttemptInPlay], None]) -> None:
            def take(scene: Scene) -> None:
                if (in_play := AttemptInPlay.open(scene, key)).attempt.step is at:
                    work(in_play)

            self.act(caller, action, take)

        step(self.gm, "penalties", Step.RULING, lambda in_play: ruling.set_penalties(in_play, 4, -2))
        step(player, "ask", Step.LISTENING, lambda in_play: asking.ask(in_play, 0))
        step(player, "imprint", Step.ACCEPTED, lambda in_play: asking.imprint(in_play, 0))
        step(
            self.gm,
            "narrate",
            Step.ROLLED,
            lambda in_play: ruling.narrate(in_play, "The water stands still.", Choice(), sustain=False),
        )
        for stuck in (Step.FALTERED, Step.LISTENING):
            step(player, "withdraw", stuck, lambda in_play: in_play.end())

    def take_turn(self, player: Caller, name: str) -> None:
        """Four entries, one of which spends a Flux Point if there is one."""
        found = self.as_(player, name, "flux find", lambda s, c: grip.find(s, c, min(1, c.as_fluxon().spendable), 0))
        if found.as_fluxon().find:
            self.as_(player, name, "flux grip", lambda s, c: grip.grip(s, c, 0, 0))
        self.as_(player, name, "cast", lambda s, c: casting.cast(s, c, SPELL))
        self.as_(player, name, "turn", lambda s, c: turns.take(s, c, 1))

    def play_until(self, entries: int) -> None:
        """Everyone in turn. About one turn in ten has a whole manifestation, and time passes every fiftieth."""
        for number, (player, name) in enumerate(cycle(self.cast)):
            if self.entries >= entries:
                return
            self.take_turn(player, name)
            if self._random.random() < 0.1:
                self.manifest(player, name)
            if number % 50 == 49:
                self.act(self.gm, "gm time", lambda scene: clock.pass_time(scene, 24 * HOUR))


@contextmanager
def seeding(folder: Path, gm: Caller, players: Sequence[Caller] = ()) -> Iterator[Seeder]:
    """A new guild file with a GM, and a character for each player. All of it is one transaction, for speed."""
    directory = DataDirectory(private_directory(folder))
    with closing(sqlite3.connect(directory.file(gm.guild), isolation_level=None)) as db:
        schema.migrate(db, directory, gm.guild)
        db.executescript("PRAGMA cache_size = -65536; BEGIN")
        with db:
            seeder = Seeder(db, gm)
            seeder.act(gm, "campaign gm", lambda scene: manage.set_gm(scene, gm.user, gm.name, remove=False))
            seeder.import_codex(CodexFile(spells=[SPELL]))
            for player, name in zip(players, NAMES, strict=False):
                seeder.add_character(player, name)
            yield seeder
