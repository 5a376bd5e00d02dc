"""The demo, as the installed command runs it."""

import re

import aiohttp
import pytest
from yarl import URL

pytestmark = pytest.mark.slow


async def test_the_demo_serves_its_page_and_leaves_nothing_behind(host, server, tmp_path):
    demo = await host.launch("demo", "--no-browser", DISCORD_TOKEN="", TMPDIR=str(tmp_path))
    await demo.says("Press Ctrl+C")
    url = URL(re.search(r"Play at (\S+)", demo.log)[1])
    assert url.host in ("127.0.0.1", "localhost") and list(tmp_path.glob("fluxbot-demo-*/*.db"))
    async with aiohttp.ClientSession() as browser, browser.get(url, allow_redirects=False) as page:
        assert page.status == 200 and "<html" in await page.text()
    assert await demo.stop() == 0
    assert not list(tmp_path.iterdir()) and not server.requests
