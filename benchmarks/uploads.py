"""Uploads as large as the limit allows: sheets that are read, and campaign files that must be refused."""

import gzip
import json

from bot.files.campaigns.stream import MAX_UNPACKED
from bot.files.formats.upload import MAX_BYTES
from tests.support.files import ARCANIST, GCA, gcs, skill

SPELLS = 4900

_START = b'{"format":"fluxbot-campaign","version":2,"counters":{},'
_ENTRY = b'{"head":{"actor":1,"action":"roll","site":1,"at":0,"clock":0}},'


def _filled(before: bytes, repeated: bytes, after: bytes, size: int = MAX_BYTES) -> bytes:
    return before + repeated * ((size - len(before) - len(after)) // len(repeated)) + after


def sheets() -> dict[str, bytes]:
    note = json.dumps({"id": "n1", "text": "A line of the adventure log. " * 5, "tags": ["log"], "open": True})
    opening, closing = GCA.encode().rsplit(b"</character>", 1)
    sheet = gcs(skills=[skill("Stealth", 12)]).rstrip().removesuffix(b"}")
    return {
        "notes.gcs": _filled(sheet + b',"notes":[', f"{note},".encode(), b"{}]}"),
        "log.gca5": _filled(opening, b"<note>%s</note>" % (b"A line of the log. " * 2), b"</character>" + closing),
        "log.yaml": _filled(ARCANIST.encode() + b"\nlog:\n", b"  - %s\n" % (b"A line of the log. " * 3), b""),
        "flood.json": _filled(b'{"format":"fluxbot-character","version":1,"name":"X","psi":[', b"1,", b"1]}"),
    }


def codex() -> bytes:
    rows = (f"Spell {number},Fire,Weapon,{'What it does. ' * 116}\n" for number in range(SPELLS))
    return f"name,school,type,description\n{''.join(rows)}".encode()


def bad_campaigns() -> dict[str, bytes]:
    journal, past_limit = _START + b'"journal":[', MAX_UNPACKED + 2**20
    return {
        "8 MB of numbers for entries": _filled(journal, b"1,", b"1]}"),
        "8 MB of notes in one entry": _filled(journal + b'{"public":[', b"{},", b"{}]}]}"),
        "8 MB of nesting": _filled(journal, b"[", b"}"),
        "A gzip bomb of spaces": gzip.compress(_filled(journal, b" ", b"]}", past_limit)),
        "A gzip bomb of sound entries": gzip.compress(_filled(journal, _ENTRY, b"1]}", past_limit)),
        "A gzip bomb of numbers, just under the limit": gzip.compress(_filled(journal, b"1,", b"1]}", MAX_UNPACKED)),
        "8 MB of sound entries, and a bad one last": _filled(journal, _ENTRY, b"1]}"),
    }
