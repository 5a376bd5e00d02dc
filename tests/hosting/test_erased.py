"""A restore does not undo an erasure."""

import pytest

from bot.hosting.backup import backup, restore
from bot.hosting.examine import require_sound, snapshot, unbalanced
from bot.store.disk.directory import DataDirectory
from rules.characters.character import Character
from tests.hosting.care import contents, dump
from tests.hosting.played import load

pytestmark = pytest.mark.slow


@pytest.mark.parametrize("came_back", [False, True])
async def test_somebody_who_erased_their_data_stays_erased(t, tmp_path, came_back):
    data, saved = DataDirectory(t.folder), DataDirectory(tmp_path / "saved")
    await t.fluxon(t.ann, "Ada")
    await t.fluxon(t.ben, "Zorblat")
    await t.ok(t.gm, "combat start")
    for member, initiative in ((t.ann, 1), (t.ben, 9)):
        await t.ok(member, "combat join", initiative=initiative)
    backup(data, saved)
    await t.env.advance_time(60)
    await t.step(t.ben, (await t.ok(t.ben, "privacy erase")).response, "Confirm")
    if came_back:
        await t.env.advance_time(60)
        await t.fluxon(t.ben, "Newcomer")
        backup(data, saved)
    await t.bot.close()
    restore(saved, data)
    assert b"Zorblat" not in data.file(t.guild.id).read_bytes()
    await t.restart()
    assert [one.name for one in await t.things(Character)] == ["Ada", "Newcomer"][: 1 + came_back]
    await t.ok(t.gm, "combat next")


@pytest.mark.parametrize("version", [1, 2])
def test_so_it_is_with_a_backup_from_an_earlier_release(fluxbot, tmp_path, version):
    data, saved = DataDirectory(tmp_path / "data"), DataDirectory(tmp_path / "saved")
    for guild in (11, 22):
        load(saved.file(guild), version)
    with snapshot(saved.file(11), at_rest=True) as db:
        (user,) = db.execute("SELECT max(owner) FROM things WHERE kind = 'character'").fetchone()
    data.note_erasure(11, user, 2**32)
    assert fluxbot("restore", saved.path)[0]
    assert [path.name for path, held in contents(data.path).items() if str(user).encode() in held] == ["22.db"]
    assert dump(data.file(22)) == dump(saved.file(22))
    with snapshot(data.file(11), at_rest=True) as db:
        assert require_sound(db) and not unbalanced(db)
    data.delete(11)
    assert not data.erased_since(11, 0)
