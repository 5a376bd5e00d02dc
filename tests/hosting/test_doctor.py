"""fluxbot doctor."""

import shutil
import socket
from types import SimpleNamespace

import pytest

from bot.chat.sync import invite_link
from bot.hosting.examine import unbalanced
from bot.hosting.system import holding
from rules.characters.character import Character
from tests.hosting.care import DAMAGE, contents, crash, execute, make_too_new
from tests.hosting.loopback import TOKEN
from tests.hosting.payloads import APPLICATION


def test_a_sound_installation_needs_no_network_and_is_left_as_it_was(fluxbot, data, monkeypatch):
    monkeypatch.delattr(socket, "socket")
    crash(data.file(22))
    before = contents(data.path)
    ok, said = fluxbot("doctor")
    assert ok and invite_link(APPLICATION) in said and "2 server files checked, 2 sound" in said
    assert contents(data.path) == before
    assert not any(part in said for part in TOKEN.split("."))


def test_it_makes_no_data_directory(fluxbot, tmp_path):
    ok, said = fluxbot("doctor")
    assert ok and "does not exist yet" in said and not list(tmp_path.iterdir())


def test_it_says_whether_a_bot_is_running(fluxbot, data):
    with holding(data, ""):
        assert "a bot is running" in fluxbot("doctor")[1]
    before = contents(data.path)
    assert "no bot is running" in fluxbot("doctor")[1] and contents(data.path) == before


@pytest.mark.parametrize(
    ("name", "value", "cause"),
    [
        ("DISCORD_TOKEN", "", "No token"),
        ("DISCORD_TOKEN", "a-client-secret", "not shaped like a bot token"),
        ("DISCORD_TOKEN", "three.wrong.parts", "not shaped like a bot token"),
        ("FLUX_SHARDS", "several", "FLUX_SHARDS"),
        ("FLUX_ACTIONS_PER_MINUTE", "-60", "FLUX_ACTIONS_PER_MINUTE"),
        ("FLUX_API_URL", "no-scheme", "FLUX_API_URL"),
    ],
)
def test_a_wrong_setting_is_named_and_not_quoted(fluxbot, monkeypatch, name, value, cause):
    monkeypatch.setenv(name, value)
    ok, said = fluxbot("doctor")
    assert not ok and cause in said and not (value and value in said)


def test_the_env_file(fluxbot, tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    env = tmp_path / ".env"
    env.write_text("FLUX_DATA_DIR=~/elsewhere")
    env.chmod(0o644)
    ok, said = fluxbot("doctor")
    assert ok and "chmod 600 .env" in said and f"{tmp_path}/home/elsewhere does not exist" in said
    env.write_text("FLUX_SHARDS=1", encoding="utf-16")
    ok, said = fluxbot("doctor")
    assert not ok and "UTF-8" in said


def test_a_file_in_place_of_the_folder(fluxbot, tmp_path):
    (tmp_path / "data").touch()
    ok, said = fluxbot("doctor")
    assert not ok and "is not a folder" in said and "FLUX_DATA_DIR" in said


def test_a_folder_that_cannot_be_written(fluxbot, data, monkeypatch):
    # Modes do not stop root, so the system's answer is replaced.
    monkeypatch.setattr("os.access", lambda path, mode: False)
    ok, said = fluxbot("doctor")
    assert not ok and f"cannot write to {data.path}" in said


def test_a_file_that_others_can_read(fluxbot, data):
    data.file(22).chmod(0o644)
    ok, said = fluxbot("doctor")
    assert not ok and "22.db" in said and "chmod -R go=" in said


def test_a_full_disk(fluxbot, data, monkeypatch):
    monkeypatch.setattr(shutil, "disk_usage", lambda path: SimpleNamespace(free=3 * 1024 * 1024))
    ok, said = fluxbot("doctor")
    assert not ok and "Only 3 MB" in said


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_file_is_named_with_its_cure(fluxbot, data, damage):
    DAMAGE[damage](data.file(11))
    before = contents(data.path)
    ok, said = fluxbot("doctor")
    assert not ok and "FAULT 11.db" in said and "fluxbot restore DIR --server 11" in said and "checked, 1 sound" in said
    assert contents(data.path) == before and "Alminiyax" not in said


def test_a_file_from_a_newer_release(fluxbot, data):
    make_too_new(data.file(11))
    ok, said = fluxbot("doctor")
    assert not ok and "11.db is from a newer Fluxbot" in said and "Upgrade" in said


def test_a_ledger_that_does_not_add_up(fluxbot, data):
    execute(data.file(22), "UPDATE things SET doc = json_set(doc, '$.fluxon.points', 99) WHERE label = 'Tamara'")
    ok, said = fluxbot("doctor")
    assert not ok and "In 22.db, the Flux Point ledger does not add up for 1 character." in said


async def test_undo_deletion_and_erasure_leave_the_ledger_whole(t):
    for member, name in ((t.ann, "Alminiyax"), (t.ben, "Corvin"), (t.cat, "Isaude")):
        await t.fluxon(member, name)
        t.dice.totals(10)
        await t.ok(member, "flux find", points=3)
    for member, command in ((t.gm, "gm undo"), (t.ann, "character delete"), (t.ben, "privacy erase")):
        await t.step(member, (await t.do(member, command)).response, "Confirm")
    assert [(one.name, one.fluxon.points) for one in await t.things(Character)] == [("Isaude", 30)]
    assert await t.read(unbalanced) == 0
