"""The picture of the odds."""

import asyncio
import io
import threading
from fractions import Fraction
from unittest.mock import Mock

import pytest
from PIL import Image

from bot.cards.attempts.chart import Priced, chart_of
from bot.chat import picture
from bot.chat.jobs import easel
from bot.chat.render import Address
from rules.attempts import odds
from tests.attempts.test_guide import guided
from tests.support.table import replies, text

pytestmark = pytest.mark.usefixtures("real_pictures")


def roll(skill, worst=None):
    prices = [odds.price(lambda spent, at=at: odds.success(at + spent)) for at in (skill, worst or skill)]
    return Priced("Imprint", *prices)


@pytest.fixture
def charts(monkeypatch):
    """Every chart that is drawn."""
    drawn, png = [], picture.png
    monkeypatch.setattr(picture, "png", lambda chart: drawn.append(chart) or png(chart))
    return drawn


async def image(message):
    (file,) = message.attachments
    assert message.embeds[0].image.url.endswith("odds.png")
    data = await file.read()
    assert data.startswith(b"\x89PNG")
    return data


def test_the_band_lies_between_the_best_and_the_worst_that_is_known():
    chart = chart_of([roll(10, 5)], 30)
    (curve,), at = chart.curves, chart.points.index
    assert (curve.highest[at(0)], curve.lowest[at(5)], curve.lowest[at(30)]) == (0.5, 0.5, float(Fraction(53, 54)))
    assert chart.mark == 30 < chart.points[-1]


@pytest.mark.parametrize(("skill", "purse"), [(10, 0), (10, 1_000_000), (-10_000, 30), (40, None)])
def test_any_scale_keeps_the_climb_in_sight(skill, purse):
    chart = chart_of([roll(skill)], purse)
    assert len(chart.points) < 70 and chart.points[-1] <= max(11, (16 - skill) * 1.1)
    assert chart.curves[0].highest[-1] > 0.98
    drawn = Image.open(io.BytesIO(picture.png(chart))).convert("RGBA")
    assert drawn.width == 800 and drawn.getextrema()[3] == (255, 255)


async def test_odds_show_it_beside_the_figures_and_redraw_it_in_place(t, ada, charts):
    (card,) = replies(await t.ok(t.ann, "flux odds", roll="imprint", modifier=-20))
    first, count = await image(card), len(t.channel.history(viewer=t.ann))
    assert card.ephemeral and "50% takes 5 points" in text(card)
    assert charts[0].curves[0].highest[5] == 0.5 and charts[0].marked == "Balance 30"
    await t.step(t.ann, card, "Try other numbers", modifier=-25)
    assert len(t.channel.history(viewer=t.ann)) == count and "50% takes 10 points" in text(card)
    assert await image(card) != first


async def test_a_secret_penalty_changes_no_pixel(t, ada):
    await t.contact(t.ann)
    pictures = set()
    for reaction, imprint in ((0, 0), (-9, -50)):
        await t.rule("Set penalties", reaction=reaction, imprint=imprint)
        pictures.add(await image(replies(await t.step(t.ann, t.card(), "Odds"))[0]))
    assert len(pictures) == 1


async def test_the_guide_draws_both_rolls_together_and_its_picture_leaves_with_it(t, ada, charts):
    await t.contact(t.ann)
    card = await guided(t, t.dm(), scale="village")
    assert await image(card) and [curve.title for curve in charts[0].curves] == ["Together"]
    await t.gm.user.click(card, label="Use these")
    assert "Your penalties" in text(card) and not card.attachments


async def test_a_flood_from_one_server_keeps_another_waiting_for_one_picture(monkeypatch):
    order, gate, one = [], threading.Event(), easel.Easel(store=None)
    monkeypatch.setattr(easel, "PATIENCE_SECONDS", 60)
    monkeypatch.setattr(picture, "png", lambda chart: gate.wait(60) and order.append(chart))
    asked = asyncio.gather(*(one.draw(Address(guild, 1), guild) for guild in (1, 1, 1, 1, 2)))
    await asyncio.sleep(0)
    gate.set()
    await asked
    assert order == [1, 2, 1, 1, 1]


async def test_with_too_long_a_queue_the_figures_come_alone(t, ada, monkeypatch):
    monkeypatch.setattr(easel, "PATIENCE_SECONDS", 0)
    async with t.bot.services.easel._charts.places:
        (card,) = replies(await t.ok(t.ann, "flux odds"))
    assert "Finding" in text(card) and not card.attachments and not card.embeds[0].image.url


@pytest.mark.parametrize("fault", [OSError("no room for the font cache"), ValueError("a bug")])
async def test_when_drawing_fails_the_figures_come_alone(t, ada, monkeypatch, fault):
    monkeypatch.setattr(picture, "png", Mock(side_effect=fault))
    (card,) = replies(await t.ok(t.ann, "flux odds"))
    assert "Finding" in text(card) and not card.attachments and not card.embeds[0].image.url


async def test_so_they_do_when_discord_will_not_take_the_picture(t, ada):
    t.env.inject_error("PATCH", "/webhooks/*/*/messages/@original", status=413, code=40005)
    (card,) = replies(await t.ok(t.ann, "flux odds"))
    assert "Finding" in text(card) and not card.attachments and not card.embeds[0].image.url


async def test_a_picture_has_alt_text_with_its_figures(t, ada):
    (card,) = replies(await t.ok(t.ann, "flux odds", roll="imprint", modifier=-20))
    assert card.attachments[0].description == (
        "A chart of the chance against the Flux Points spent. Imprint: at best 5% with none, and 98% with 33."
    )
