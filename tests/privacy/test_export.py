"""A member's copy of their data has no size at which it fails."""

import gzip
import json
import random

from bot.files import privacy
from bot.files.privacy import Share, write_files
from tests.support.rooms import backroom, shut_out

FACTS = {"user": "1"}


def test_it_is_split_into_whole_documents_that_each_fit(tmp_path):
    noise = random.Random(1)
    lines = [{"text": f"é{noise.randbytes(100).hex()}"} for _ in range(6000)]
    shares = [Share({"name": name}, {"wards": [], "history": iter(lines)}) for name in ("East", "West")]
    files = write_files(FACTS, shares, tmp_path, room=200_000)
    assert len(files) > 2 and files[0][0] == f"my-data-part-1-of-{len(files)}.json.gz"
    assert all(file.stat().st_size < 300_000 for _, file in files)
    parts = [json.loads(gzip.decompress(file.read_bytes())) for _, file in files]
    found = [(one["name"], line) for part in parts for one in part["campaigns"] for line in one["history"]]
    assert found == [(name, line) for name in ("East", "West") for line in lines]
    assert {part["user"] for part in parts} == {"1"}


def test_one_file_is_packed_only_if_it_must_be(tmp_path, monkeypatch):
    monkeypatch.setattr(privacy, "MAX_BYTES", 500)
    ((name, file),) = write_files(FACTS, [], tmp_path)
    assert (name, json.loads(file.read_bytes())) == ("my-data.json", {"user": "1", "campaigns": []})
    ((name, file),) = write_files(FACTS, [Share({"name": "East"}, {"history": range(500)})], tmp_path)
    (campaign,) = json.loads(gzip.decompress(file.read_bytes()))["campaigns"]
    assert (name, campaign) == ("my-data.json.gz", {"name": "East", "history": list(range(500))})


async def test_it_holds_what_they_did_where_they_cannot_see_but_not_what_others_did(t):
    back = backroom(t, t.ann, t.ben)
    await t.ok(t.ann, "character create", name="Ada")
    await t.arcanist(t.ben, "Bo", "Ember Dart")
    t.dice.totals(10)
    await t.ok(t.ann, "roll", what="Will # pick the lock", where=back)
    t.dice.exactly(10, 3)
    await t.ok(t.ben, "cast", spell="Ember Dart", target="Ada", where=back)
    assert b"Ember Dart" in await t.download(await t.ok(t.ann, "privacy export"))
    await shut_out(t, back, t.ann)
    data = await t.download(await t.ok(t.ann, "privacy export"))
    assert b"pick the lock" in data and b"Ember Dart" not in data and b"Bo" not in data
