import pytest

from tests.hosting.guild import Guild
from tests.hosting.loopback import TOKEN, open_loopback
from tests.hosting.process import Host


@pytest.fixture
async def server():
    async with open_loopback() as loopback:
        yield loopback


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
