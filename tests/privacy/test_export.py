"""A member's copy of their data has no size at which it fails."""

import gzip
import json
import random

from bot.files.formats import parts as splitting
from tests.support.rooms import backroom, shut_out


def written(folder, **campaigns):
    parts = splitting.Parts(folder, {"user": "1"})
    parts.enter('"campaigns": [', "]")
    for name, history in campaigns.items():
        parts.enter(splitting.opened({"name": name}), "}")
        parts.add_list("history", map(json.dumps, history))
        parts.leave()
    return parts.finish("my-data")


def test_it_is_split_into_whole_documents_that_each_fit(tmp_path, monkeypatch):
    monkeypatch.setattr(splitting, "MAX_BYTES", 700_000)
    noise = random.Random(1)
    lines = [{"text": f"é{noise.randbytes(100).hex()}"} for _ in range(6000)]
    files = written(tmp_path, East=lines, West=lines)
    assert len(files) > 2 and files[0][0] == f"my-data-part-1-of-{len(files)}.json.gz"
    assert all(file.stat().st_size < 700_000 for _, file in files)
    parts = [json.loads(gzip.decompress(file.read_bytes())) for _, file in files]
    found = [(one["name"], line) for part in parts for one in part["campaigns"] for line in one["history"]]
    assert found == [(name, line) for name in ("East", "West") for line in lines]
    assert {part["user"] for part in parts} == {"1"}


def test_one_file_is_packed_only_if_it_must_be(tmp_path, monkeypatch):
    monkeypatch.setattr(splitting, "MAX_BYTES", 600_000)
    ((name, file),) = written(tmp_path)
    assert (name, json.loads(file.read_bytes())) == ("my-data.json", {"user": "1", "campaigns": []})
    ((name, file),) = written(tmp_path, East=(history := ["again" * 200] * 1000))
    (campaign,) = json.loads(gzip.decompress(file.read_bytes()))["campaigns"]
    assert (name, campaign) == ("my-data.json.gz", {"name": "East", "history": history})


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
