"""What a character's file said last time, so that the next import can tell where the file has changed."""

from typing import Annotated

from pydantic import Field

from rules.base import Frozen
from rules.text import Key, Name


class LastImport(Frozen):
    onto: Key
    """A copy of an NPC has another key, and is not whom the file means."""
    name: Name
    """In the file."""
    digests: Annotated[dict[Name, Annotated[str, Field(max_length=20_000)]], Field(max_length=30)] = {}
    """For each list, a word for each figure. Every action loads the character, so the figures are not kept twice."""
