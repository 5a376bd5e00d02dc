import gc
import re

import pytest
from simcord.http import router

from bot.chat import sync
from bot.chat.jobs import easel
from bot.store import things
from tests.support import discord_spec
from tests.support.table import open_table


def pytest_collection_finish():
    # Or every full collection would walk all the tests and their imports.
    gc.collect()
    gc.freeze()
    gc.set_threshold(20_000)


@pytest.fixture(autouse=True, scope="session")
def _documents_are_read_from_their_text():
    """Or a thing that does not survive being stored would pass, since it is remembered even across a restart."""
    read = things.read

    def checked(model, doc):
        thing = read(model, doc)
        assert thing == model.model_validate_json(doc)
        return thing

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(things, "read", checked)
        yield


@pytest.fixture(autouse=True)
def _commands_are_synced_in_english(request, monkeypatch):
    """Translating them takes longer than most tests do."""
    if "translated_commands" not in request.keywords:
        monkeypatch.setattr(sync, "Translator", lambda: None)


def _as_data(chart):
    """Return the chart's data, with long runs of digits split so that no secrecy test masks a figure as an id."""
    return re.sub(r"\d{8}(?=\d)", r"\g<0>_", repr(chart)).encode()


@pytest.fixture
def real_pictures():
    """Ask for this fixture to have the easel draw real pictures."""


@pytest.fixture(autouse=True)
def _pictures_are_their_data(request, monkeypatch):
    """Attach a chart's data or a map's view in place of its picture, since drawing takes longer than most tests do."""
    if "real_pictures" not in request.fixturenames:
        monkeypatch.setattr(easel, "_draw_chart", _as_data)
        monkeypatch.setattr(easel, "_draw_map", lambda view, ground: view.model_dump_json().encode())


@pytest.fixture(autouse=True)
def request_faults():
    """What Discord would refuse among a test's requests. Raised at the request, the bot would catch it."""
    found, dispatch = [], router.dispatch

    def checked(backend, method, path, **more):
        found.extend(discord_spec.faults(method, path, more.get("json"), more.get("params")))
        return dispatch(backend, method, path, **more)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(router, "dispatch", checked)
        yield found
    assert not found, "\n".join(found[:10])


@pytest.fixture
async def t(tmp_path):
    async with open_table(tmp_path / "data") as table:
        yield table
