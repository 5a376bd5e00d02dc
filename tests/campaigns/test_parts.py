"""A campaign that leaves as numbered parts arrives whole, or not at all."""

import gzip

import pytest

from bot.files.formats import parts as splitting
from bot.play.campaigns import moving
from bot.store import campaigns
from tests.support.table import labels, replies, text

_EXPORT = moving.export


def _export_small(scene, folder):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(splitting, "MAX_UNPACKED", splitting._SPARE + 5000)
        return _EXPORT(scene, folder)


async def exported(t, monkeypatch):
    with monkeypatch.context() as patch:
        # Sent to the worker by name, so it runs there too.
        patch.setattr(moving, "export", _export_small)
        result = await t.ok(t.gm, "campaign export")
    assert all(f"Part {number} of" in text(one) and one.ephemeral for number, one in enumerate(replies(result), 1))
    return [(file.filename, await file.read()) for one in replies(result) for file in one.attachments]


@pytest.fixture
async def parts(t, monkeypatch):
    await t.fluxon(t.ann, "Ada")
    await t.accepted(t.ann, "Ada", 16)
    files = await exported(t, monkeypatch)
    assert 3 <= len(files) <= 10
    return files


async def staged(t):
    return await t.read(lambda db: db.execute("SELECT count(*) FROM staged").fetchone()[0])


async def send(t, files, **more):
    return [await t.do(t.gm, "campaign import", file=file, **more) for file in files][-1]


async def test_parts_come_in_any_order_across_a_restart(t, parts):
    whole, copy = await t.download(await t.ok(t.gm, "campaign export")), t.guild.create_text_channel("copy")
    held = await send(t, [*parts[:1:-1], parts[-1]], where=copy)
    assert "parts 1, 2 of the same export" in text(held) and labels(held.response) == ["Cancel"]
    await t.restart()
    offer = await send(t, parts[:2], where=copy)
    assert "1 character" in text(offer) and len(await t.read(campaigns.everything)) == 1
    await t.step(t.gm, offer.response, "Confirm")
    again = await t.download(await t.ok(t.gm, "campaign export", where=copy))
    assert again.replace(b"Main campaign (2)", b"Main campaign") == whole
    assert await staged(t) == 0 and not list((t.folder / "scratch").iterdir())


async def test_parts_of_two_exports_are_never_mixed(t, parts, monkeypatch):
    await send(t, parts[1:])
    result = await send(t, (await exported(t, monkeypatch))[:1])
    assert "Part 1 of" in text(result) and "Confirm" not in labels(result.response) and await staged(t) == 1


async def test_one_changed_part_refuses_them_all(t, parts):
    name, last = parts[-1]
    changed = gzip.compress(gzip.decompress(last).replace(b'"head"', b'"tail"'))
    await t.refused(send(t, [*parts[:-1], (name, changed)]), "has been changed")
    assert await staged(t) == 0 and len(await t.read(campaigns.everything)) == 1


async def test_cancel_drops_every_part_and_another_member_cannot_finish_them(t, parts):
    held = await send(t, parts[:1])
    await send(t, parts[1:-1])
    assert "received" in text(await t.ok(t.admin, "campaign import", file=parts[-1]))
    await t.step(t.gm, held.response, "Cancel")
    assert await staged(t) == 1
