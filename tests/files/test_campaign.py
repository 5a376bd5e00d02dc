"""The campaign file: whatever is written is read, in pieces of any size, and a bad one is refused early."""

import gzip
import json
import tracemalloc
from functools import cache
from random import Random

import pytest

from bot.files.campaigns import stream
from bot.files.campaigns.reading import read_into, unwrap
from bot.files.formats import parts as splitting
from bot.files.formats.upload import MAX_BYTES
from bot.play.campaigns import moving
from bot.store import transfer
from bot.store.journal import journal
from rules.base import Refusal
from tests.support.archives import contents, exported, read_campaign
from tests.support.game import GM, Game


@cache
def played():
    game = Game(7)
    for _ in range(120):
        game.move()
    return game.scene(GM)


def document():
    return json.loads(exported(played()))


def refusal(data):
    with pytest.raises(Refusal) as refused:
        read_campaign(data if isinstance(data, bytes) else json.dumps(data).encode())
    assert len(str(refused.value)) < 400
    return str(refused.value)


@pytest.mark.parametrize("chunk", [16, 997, stream.CHUNK])
@pytest.mark.parametrize(
    "saved",
    [
        lambda whole: json.dumps(whole, ensure_ascii=False).encode(),
        lambda whole: json.dumps(whole, indent=2, sort_keys=True).replace("\n", "\r\n").encode("utf-8-sig") + b"\n",
        lambda whole: gzip.compress(json.dumps(whole, ensure_ascii=False).encode()),
    ],
)
def test_a_file_reads_the_same_however_it_was_saved_and_is_cut_up(monkeypatch, saved, chunk):
    data = saved(document())
    monkeypatch.setattr(stream, "CHUNK", chunk)
    assert read_campaign(data) == contents(played().things)


def test_a_file_cut_anywhere_is_refused():
    random, plain = Random(0), exported(played())
    for data in (plain, gzip.compress(plain)):
        for cut in (0, 1, 2, len(data) - 2, len(data) - 3, *random.sample(range(len(data)), 25)):
            assert "Export it again" in refusal(data[:cut])
    assert "not a whole" in refusal(plain + plain)
    assert "damaged" in refusal(gzip.compress(plain) + b"more")


def _first(whole, kind):
    return whole["things"][kind][0]


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda whole: whole.update(version=99), "newer Fluxbot"),
        (lambda whole: whole.update(version="2"), "not a whole"),
        (lambda whole: whole.update(format="fluxbot-character"), "not a whole"),
        (lambda whole: whole.pop("journal"), "not a whole"),
        (lambda whole: whole.update(counters={}), "never gave out"),
        (lambda whole: whole.update(counters={"c": -1}), "at least 0"),
        (lambda whole: whole["things"].update(dragon=[]), "nothing called dragon"),
        (lambda whole: whole["things"].update(campaign=[]), "not a whole"),
        (lambda whole: whole["things"]["spell"].append(_first(whole, "spell")), "one spell too many"),
        (lambda whole: _first(whole, "character").update(owner=10**30), "has been changed"),
        (lambda whole: _first(whole, "character").update(encounter="e99"), "does not list them"),
        (lambda whole: whole["journal"][-1].pop("head"), "Head is missing"),
    ],
)
def test_a_changed_file_is_refused_with_the_cause(change, cause):
    change(whole := document())
    assert cause in refusal(whole)


_START = b'{"format":"fluxbot-campaign","version":2,"counters":{},'
FLOODS = {
    "numbers for entries": (b'"journal":[', b"1,", b"1]}"),
    "empty entries": (b'"journal":[', b"{},", b"{}]}"),
    "notes in one entry": (b'"journal":[{"public":[', b"{},", b"{}]}]}"),
    "lists in a thing": (b'"things":{"campaign":[{"name":"a","gms":[', b"[],", b"1]}]}}"),
    "one thing, repeated": (b'"things":{"clock":[', b"{},", b"{}]}}"),
    "nesting": (b'"journal":', b"[", b"}"),
    "spaces": (b'"journal":[', b" ", b"]}"),
    "one long text": (b'"journal":["', b"a", b'"]}'),
    "one long number": (b'"journal":[', b"9", b"]}"),
    "fields": (b"", b'"a":1,', b'"b":1}'),
}


@pytest.mark.parametrize("flood", FLOODS)
def test_a_flood_is_refused_in_little_memory(flood):
    before, repeated, after = FLOODS[flood]
    data = gzip.compress(_START + before + repeated * (3 * MAX_BYTES // len(repeated)) + after, 1)
    tracemalloc.start()
    try:
        assert "Export it again" in refusal(data)
        assert tracemalloc.get_traced_memory()[1] < 50 * 2**20
    finally:
        tracemalloc.stop()


def test_a_file_that_unpacks_past_the_limit_is_refused_unparsed(monkeypatch):
    monkeypatch.setattr(stream, "MAX_UNPACKED", 2**20)
    with pytest.raises(Refusal, match="at most 1 MB"):
        unwrap(gzip.compress(b"{" + b" " * 2**21 + b"}"))


def test_no_part_is_too_large_to_attach_and_only_all_of_them_are_read(monkeypatch, tmp_path):
    monkeypatch.setattr(splitting, "MAX_BYTES", limit := 700_000)
    random, head = Random(0), contents(played().things).journal[0].head.model_dump()
    entries = [
        json.dumps({"head": head, "public": [{"say": "gm.noted", "values": {"text": random.randbytes(900).hex()}}]})
        for _ in range(600)
    ]
    monkeypatch.setattr(journal, "documents", lambda things: iter(entries))
    files = {name: file.read_bytes() for name, file in moving.export(played(), tmp_path)}
    parts = list(files.values())
    assert next(iter(files)) == f"campaign-part-1-of-{len(parts)}.json.gz" and max(map(len, parts)) <= limit
    assert sum(len(json.loads(gzip.decompress(part))["journal"]) for part in parts) == 600
    with transfer.draft() as draft:
        assert read_into(draft, parts, 1).actions == 600
    for some in (parts[:-1], parts[:1], [parts[0], parts[2], parts[1], *parts[3:]]):
        with transfer.draft() as draft, pytest.raises(Refusal, match="not the whole campaign"):
            read_into(draft, some, 1)
