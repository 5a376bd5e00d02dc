"""Working through the servers' files one by one, so that a bad file stops no other."""

from collections.abc import Callable

from bot.hosting.examine import Unreadable, Unsound
from bot.store.directory import DataDirectory


def each_file(source: DataDirectory, guilds: list[int], work: Callable[[int], None], done: str) -> int:
    """Prints a line for each, such as "[1/2] 11.db copied". Returns how many were done."""
    count = 0
    for place, guild in enumerate(guilds, 1):
        try:
            work(guild)
        except Unsound as fault:
            outcome = f"{fault}: NOT {done}"
        except Unreadable as fault:
            outcome = f"NOT {done}: {fault}"
        else:
            outcome, count = done, count + 1
        print(f"[{place}/{len(guilds)}] {source.file(guild).name} {outcome}", flush=True)
    return count
