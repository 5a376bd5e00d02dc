"""Making the day's logins last. Discord resets the token of a bot that uses them all, as one in a crash loop would."""

import asyncio
import logging
from math import ceil
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from discord.types.gateway import SessionStartLimit

log = logging.getLogger(__name__)

RESERVE = 50
"""Left for a running bot, which logs in again whenever it cannot resume."""


def pause(limit: "SessionStartLimit", shards: int) -> float:
    """Seconds to wait. Once half are gone, the rest are spread over the time until Discord renews them."""
    if limit["remaining"] - shards >= limit["total"] / 2:
        return 0
    starts = max(0, limit["remaining"] - RESERVE) // shards
    return limit["reset_after"] / 1000 / (starts + 1)


async def pace(limit: "SessionStartLimit", shards: int) -> None:
    if seconds := pause(limit, shards):
        log.warning(
            "Only %d of today's %d logins are left, so waiting %d s to connect. Find out why the bot keeps restarting.",
            limit["remaining"],
            limit["total"],
            ceil(seconds),
        )
        await asyncio.sleep(seconds)
