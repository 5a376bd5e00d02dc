"""What a newcomer tries first."""

import pytest

from tests.support.arena import offered
from tests.support.files import gcs
from tests.support.table import text


@pytest.mark.parametrize(("topic", "words"), [("sheet", "Bring one"), ("gcs", "Bring one"), ("NPC", "Act as one")])
async def test_help_knows_their_words(t, topic, words):
    assert words in text(await t.ok(t.ann, "help", topic=topic))


async def test_a_sheet_is_no_campaign(t):
    shown = text(await t.refused(t.do(t.gm, "campaign import", file=("ada.gcs", gcs())), "character import"))
    assert "newer" not in shown


async def test_a_character_who_was_put_down_is_still_theirs(t):
    await t.fluxon(t.ann, "Ada")
    await t.ok(t.ann, "character use", none=True)
    await t.refused(t.do(t.ann, "flux find"), "such as Ada", "character use")


async def test_full_slots_still_offer_spells_to_swap_in(t):
    await t.arcanist(t.ann, "Ada", "Ember Dart", "Rime Lance", "Glimmer Shield", "Static Nettle")
    assert [one["name"] for one in await offered(t, t.ann, "spell prepare", "spell", "knit")] == ["Knit Flesh"]
    assert "slots are full" in text(await t.do(t.ann, "spell prepare", spell="Knit Flesh"))


async def test_an_arcanists_sheet_has_no_gurps_figures_and_no_warning_without_a_reserve(t):
    guard = b"name: Guard\nstats: {force: 12, intelligence: 9}\nflux_system: {reserve: 0, per_turn: 0, recovery: 0}"
    shown = text(await t.ok(t.ann, "character import", file=("guard.yaml", guard)))
    assert "Force" in shown and not any(word in shown for word in ("IQ", "Will", "Influx of 0"))
