import re

import pytest

from tests.support.browser import CHROMIUM, demo

pytestmark = pytest.mark.slow


@pytest.mark.skipif(CHROMIUM is None, reason="Chromium is not installed")
def test_a_player_and_the_gm_finish_a_manifestation_in_the_browser():
    pytest.importorskip("PIL", reason="the demo extra is not installed")
    with demo() as table:
        assert "Welcome to the Fluxbot demo" in table.text()
        table.command("manifest", intent="A storm")
        while table.offers("Try again"):
            table.press("Try again")
        table.be("GM")
        table.command("dms")
        table.press("Set penalties", "+20", "-15")
        table.be("Ann")
        table.press("Ask the Matrix", 0)
        table.press("Imprint", 5)
        assert "GM -15" not in table.text()
        table.be("GM")
        table.command("gm inbox")
        assert "GM -15" in table.text()
        table.press("Narrate", "The sky splits.")
        table.be("Ben")
        assert "The sky splits." in table.text()


@pytest.mark.skipif(CHROMIUM is None, reason="Chromium is not installed")
def test_the_welcome_leads_to_a_fight_and_names_no_npc():
    pytest.importorskip("PIL", reason="the demo extra is not installed")
    with demo() as table:
        assert "/combat add" in table.text() and not re.search("Warden|Raider|Drone", table.text())
        table.be("GM")
        table.command("combat start")
        table.command("combat add", name="Sentry Drone", initiative=1)
        table.be("Ben")
        table.press("Join")
        table.press("Next")
        table.command("attack", target="Sentry Drone 1")
        assert re.search(r"Corvin → Sentry Drone 1: \S+ (Hit|Missed)", table.text())
        table.press("End turn")
        assert "Round 1 · Sentry Drone 1" in table.text()


@pytest.mark.skipif(CHROMIUM is None, reason="Chromium is not installed")
def test_the_prepared_fight_is_played_on_its_walled_map():
    with demo() as table:
        table.be("GM")
        table.command("combat start", encounter="The Pump House")
        table.be("Ben")
        table.command("combat join", initiative=99)
        table.press("Next")
        table.press("Move", "E4")
        assert "Walks to E4" in table.text() and "River Raider 1 H4" in table.text() and "Drone" not in table.text()
        assert table.page.locator("#channel-timeline img.embed-image").count() >= 2
