"""Plays a long campaign into a file."""

from pathlib import Path

from benchmarks.seeding import seeding
from bot.play.core.scene import Caller

GM, CHANNEL = 1000, 900
PLAYERS, CHARACTERS = 80, 500
"""Every fifth character is an NPC, so each player makes about a hundredth of the entries."""
MEMBER = GM + 1
REPEATS = 10
"""Playing is slow, so a tenth of the journal is played and the rest repeats it."""
_REPEAT_ENTRIES = """
    INSERT INTO journal (id, campaign, head, public, private, secret, touched)
    SELECT id + ?, campaign, head, public, private, secret, touched FROM journal WHERE id <= ?
"""
_REPEAT_TOPICS = "INSERT INTO topics SELECT campaign, topic, entry + ? FROM topics WHERE entry <= ?"


def play(folder: Path, guild: int, entries: int) -> None:
    gm, *players = (Caller(guild, GM + one, f"user{one}", (CHANNEL,), manager=True) for one in range(1 + PLAYERS))
    seats = iter(players * CHARACTERS)
    owners = [gm if number % 5 == 4 else next(seats) for number in range(CHARACTERS)]
    with seeding(folder, gm, owners) as seeder:
        seeder.play_until(entries // REPEATS)
        played = seeder.entries
        for repeat in range(1, REPEATS):
            seeder.db.execute(_REPEAT_ENTRIES, (repeat * played, played))
            seeder.db.execute(_REPEAT_TOPICS, (repeat * played, played))
