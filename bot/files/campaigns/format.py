"""What the reader and the writer of a campaign file agree on."""

from typing import Annotated

from pydantic import Field

from rules.base import Frozen, Refusal

FORMAT = "fluxbot-campaign"
VERSION = 3
"""The schema whose shapes its records have."""

MAX_UNPACKED = 256 * 1024 * 1024
"""For each file."""
MAX_PARTS = 100
GZIP = 31
"""How zlib names that wrapping."""


class Part(Frozen):
    """The last field of each file of a campaign that takes several."""

    export: Annotated[str, Field(pattern=r"^[0-9a-f]{16}$")]
    number: Annotated[int, Field(ge=1, le=MAX_PARTS)]
    of: Annotated[int, Field(ge=2, le=MAX_PARTS)]


def unfit(cause: str) -> Refusal:
    return Refusal(cause, "Export it again with `/campaign export`, and import that file unchanged.")


def not_whole() -> Refusal:
    return unfit("That is not a whole Fluxbot campaign file.")
