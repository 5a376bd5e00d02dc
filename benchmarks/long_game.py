"""Plays a long campaign into a file."""

from pathlib import Path

from benchmarks.seeding import seeding
from bot.play.core.scene import Caller

GM, CHANNEL = 1000, 900
PLAYERS, CHARACTERS = 80, 500
"""Every fifth character is an NPC, so each player makes about a hundredth of the entries."""
MEMBER = GM + 1


def play(folder: Path, guild: int, entries: int) -> None:
    gm, *players = (Caller(guild, GM + one, f"user{one}", (CHANNEL,), manager=True) for one in range(1 + PLAYERS))
    seats = iter(players * CHARACTERS)
    owners = [gm if number % 5 == 4 else next(seats) for number in range(CHARACTERS)]
    with seeding(folder, gm, owners) as seeder:
        seeder.play_until(entries)
