"""Write logs that hold no token, no secret and nobody's words."""

import logging
import traceback
from typing import Any


def trace(error: BaseException) -> str:
    """Return an error's type and where it arose. Its message could quote anything, so that is left out."""
    return f"{type(error).__name__}\n{''.join(traceback.format_tb(error.__traceback__)).rstrip()}"


class _Formatter(logging.Formatter):
    def formatException(self, ei: Any) -> str:
        return trace(ei[1]) if ei[1] else ""


def start_logging(level: int = logging.INFO) -> None:
    """Send logs to standard error. Never go below INFO: at DEBUG, discord.py and aiosqlite log whole payloads."""
    handler = logging.StreamHandler()
    handler.setFormatter(_Formatter("%(asctime)s %(levelname)s %(name)s: %(message)s"))
    logging.basicConfig(level=level, handlers=[handler])
    # At INFO it only announces the login, which would precede the two lines that explain a rejected token.
    logging.getLogger("discord.client").setLevel(max(level, logging.WARNING))
