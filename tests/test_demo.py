import pytest

from tests.browser import CHROMIUM, demo


@pytest.mark.skipif(CHROMIUM is None, reason="Chromium is not installed")
def test_a_player_and_the_gm_finish_a_manifestation_in_the_browser():
    pytest.importorskip("PIL", reason="the demo extra is not installed")
    with demo() as table:
        assert "Welcome to the Fluxbot demo" in table.text()
        table.command("manifest", intent="A storm")
        while table.offers("Try again"):
            table.press("Try again")
        table.be("GM")
        table.press("GM")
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
