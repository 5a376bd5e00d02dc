"""The installed fluxbot command, as a process that can only reach the loopback server."""

import asyncio
import os
import signal
import sysconfig
from pathlib import Path

import pytest

from tests.hosting.loopback import PATIENCE, TOKEN

FLUXBOT = os.environ.get("FLUXBOT") or Path(sysconfig.get_path("scripts")) / "fluxbot"
"""Set it to test another installation, such as a wheel's."""
CHECKOUT = None if os.environ.get("FLUXBOT") else Path(__file__).parents[2]

needs_sigkill = pytest.mark.skipif(not hasattr(signal, "SIGKILL"), reason="this system has no SIGKILL")


class Process:
    def __init__(self, child, server):
        self.child, self.server, self.log = child, server, ""
        self._reading = asyncio.create_task(self._read())

    async def _read(self):
        async for line in self.child.stdout:
            self.log += line.decode()
            self.server.stir()

    async def says(self, words):
        await self.server.until(lambda: words in self.log)

    async def ended(self):
        async with asyncio.timeout(PATIENCE):
            await self._reading
            return await self.child.wait()

    async def stop(self, number=signal.SIGTERM):
        self.child.send_signal(number)
        return await self.ended()


class Host:
    def __init__(self, server, folder, code=CHECKOUT):
        """`code` is the checkout to run, which need not be the one that is installed."""
        self.server, self.folder, self.data, self.processes = server, folder, folder / "data", []
        self._code = {"PYTHONPATH": str(code)} if code else {}

    async def launch(self, *arguments, **settings):
        # Nothing is inherited, and the folder has no .env, so a developer's own token is never used.
        environment = {
            "PATH": os.defpath,
            "DISCORD_TOKEN": TOKEN,
            "FLUX_DATA_DIR": str(self.data),
            "FLUX_ACTIONS_PER_MINUTE": "0",
            **self._code,
            **settings,
            "FLUX_API_URL": self.server.api_url,
            "FLUX_GATEWAY_URL": self.server.gateway_url,
        }
        child = await asyncio.create_subprocess_exec(
            FLUXBOT,
            *arguments,
            cwd=self.folder,
            env=environment,
            stdout=asyncio.subprocess.PIPE,
            stderr=asyncio.subprocess.STDOUT,
            umask=0,
        )
        self.processes.append(process := Process(child, self.server))
        return process

    async def start(self, **settings):
        """Returns once every shard has identified."""
        expected = len(self.server.greetings) + self.server.shards
        process = await self.launch(**settings)
        await self.server.until(lambda: len(self.server.greetings) >= expected)
        return process

    async def run(self, *arguments, **settings):
        process = await self.launch(*arguments, **settings)
        return await process.ended(), process.log

    async def close(self):
        for process in self.processes:
            if process.child.returncode is None:
                process.child.kill()
                await process.ended()
