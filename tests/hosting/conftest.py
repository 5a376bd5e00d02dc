import os

import pytest

from bot.store.disk.directory import DataDirectory
from tests.hosting.care import Shell
from tests.hosting.guild import Guild
from tests.hosting.loopback import TOKEN, open_loopback
from tests.hosting.played import load
from tests.hosting.process import Host
from tests.support.discord_spec import faults


@pytest.fixture
async def server(request_faults):
    async with open_loopback() as loopback:
        yield loopback
    for one in loopback.requests:
        if not one.path.startswith("/attachments/"):
            request_faults += faults(one.method, one.path, one.body, one.query)


@pytest.fixture
def guild(server):
    return Guild(server)


@pytest.fixture
async def host(server, tmp_path):
    """Whatever else a test checks, no process may log a token or an error."""
    host = Host(server, tmp_path)
    yield host
    await host.close()
    log = "".join(process.log for process in host.processes)
    for unwanted in (TOKEN.rpartition(".")[2], "interaction-token", "Traceback", " ERROR ", "Warning:"):
        assert unwanted not in log, log


@pytest.fixture
def data(tmp_path):
    """A data directory with two played guilds."""
    directory = DataDirectory(tmp_path / "data")
    for number in (11, 22):
        load(directory.file(number))
    return directory


@pytest.fixture
def fluxbot(monkeypatch, capsys, tmp_path):
    monkeypatch.chdir(tmp_path)
    for name in [name for name in os.environ if name.startswith("FLUX_")]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("DISCORD_TOKEN", TOKEN)
    return Shell(monkeypatch, capsys)
