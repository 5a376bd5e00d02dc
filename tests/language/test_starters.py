"""The starter codex and the stock tables in each language, and how a campaign comes by its language."""

import re

import pytest

from bot.play.characters.ready_made import add_arcanist
from bot.play.core.scene import Caller, Scene
from bot.store.records import House
from rules.characters.character import Character
from rules.data import starter_codex, starter_items, stock_table
from rules.effects.conditions import Condition
from rules.effects.gear import Item
from rules.effects.line import written
from rules.language import languages, speaking
from rules.spells.spell import Spell
from tests.support.table import open_table, text

OTHERS = languages()[1:]


def dice(words):
    return sorted(re.findall(r"\d+d\d*(?:[-+×]\d+)?", words))


@pytest.fixture
def french(monkeypatch):
    """From this call on, everyone's Discord is in French."""
    return lambda: monkeypatch.setattr("bot.chat.access.nearest", lambda _: "fr")


async def language(t, campaign=1):
    return next((one.rules.language for one in await t.things(House, campaign)), "en")


async def spells(t, campaign=1):
    return {one.name for one in await t.things(Spell, campaign)}


async def undo(t):
    await t.step(t.gm, (await t.ok(t.gm, "gm undo")).response, "Confirmer")


def names(language):
    return {one.name for one in starter_codex(language)}


@pytest.mark.parametrize("language", OTHERS)
def test_every_starter_has_its_own_words_and_the_same_figures(language):
    own = (*starter_codex(language), *starter_items(language))
    assert len({one.key for one in own}) == len(own)
    for english, other in zip((*starter_codex(), *starter_items()), own, strict=True):
        assert other.description != english.description and dice(other.description) == dice(english.description)
        assert other.but(name=english.name, description=english.description) == english


@pytest.mark.parametrize("language", OTHERS)
@pytest.mark.parametrize("name", ["failure", "manifestation"])
def test_every_row_has_its_own_words_and_the_same_dice(name, language):
    with speaking(language):
        own = stock_table(name)
    for english, other in zip(stock_table(name).rows, own.rows, strict=True):
        assert other.effect != english.effect and (other.low, other.high) == (english.low, english.high)
        assert all(
            dice(getattr(other, part)) == dice(getattr(english, part)) for part in ("effect", "duration", "damage")
        )
        assert (other.effects == english.effects) == ("mark" not in written(english.effects))


def test_a_row_marks_the_condition_that_the_rules_know():
    with speaking("fr"):
        assert Condition(name=stock_table("failure").row(13).effects[1].what.name).is_named_as("prone")
        assert Condition(name="Prone").is_named_as("prone")


async def test_a_change_of_language_keeps_characters_in_step_and_is_undone_whole(tmp_path):
    async with open_table(tmp_path) as t:
        await t.arcanist(t.ann, "Ada", "Ember Dart", "Glimmer Shield", "Steady Aim", "Rime Lance")
        await t.ok(t.gm, "gm spell", name="Ember Dart", cost=1, effects="inflict Muffle")
        await t.ok(t.gm, "gm spell", name="Verglas", school="Frost", type="Alteration")
        await t.arcanist(t.ben, "Bo", "Glimmer Shield")
        await t.ok(t.gm, "combat condition", target="Bo", name="Glimmer Shield")
        await t.ok(t.ann, "cast", spell="Steady Aim")
        before = await t.state()
        assert "Français" in text(await t.ok(t.gm, "campaign rules", language="fr"))
        assert await spells(t) == names("fr") - {"Dard de braise"} | {"Ember Dart", "Black Ice"}
        ada, bo = await t.things(Character)
        assert ada.arcanist.prepared == ("Ember Dart", "Bouclier de lueur", "Visée posée", "Lance de givre")
        assert list(ada.arcanist.ready_on) == ["Visée posée"]
        assert [one.name for one in bo.fighting.conditions] == ["Bouclier de lueur"]
        dart = next(one for one in await t.things(Spell) if one.name == "Ember Dart")
        assert written(dart.effects) == "inflict Sourdine"
        assert "Chaque son arrive" in (await t.download(await t.ok(t.gm, "gm table", name="manifestation"))).decode()
        await undo(t)
        assert await t.state() == before


async def test_a_ready_made_arcanist_plays_in_either_language(tmp_path):
    async with open_table(tmp_path) as t:
        await t.ok(t.gm, "campaign rules", language="fr")
        await t.bot.services.store.write(
            t.guild.id, lambda db: add_arcanist(Scene(db, Caller(t.guild.id, t.ann.id)), "Ada")
        )
        (ada,) = await t.things(Character)
        assert ada.arcanist.prepared == ("Dard de braise", "Lance de givre", "Bouclier de lueur", "Coup d’épaule")
        assert ada.items == {"Potion réparatrice": 1}
        await t.ok(t.gm, "campaign rules", language="en")
        (ada,) = await t.things(Character)
        assert ada.items == {"Mending Draught": 1} and await t.things(Item) == list(starter_items())
        assert await spells(t) == names("en") and ada.arcanist.prepared[3] == "Shoulder Check"


async def test_a_first_gm_who_names_themselves_gives_their_language(tmp_path, french):
    french()
    async with open_table(tmp_path, gm=False) as t:
        await t.ok(t.admin, "campaign gm", user=t.admin)
        assert (await language(t), await spells(t)) == ("fr", names("fr"))


async def test_one_named_by_another_gives_it_when_they_first_act_and_undo_leaves_it(tmp_path, french):
    french()
    async with open_table(tmp_path) as t:
        await t.arcanist(t.ann, "Ada", "Ember Dart")
        assert await language(t) == "en"
        await t.site(3)
        await undo(t)
        assert await language(t) == "fr" and (await t.things(Character))[0].arcanist.prepared == ("Dard de braise",)
        await t.ok(t.gm, "campaign rules", language="en")
        await t.site(2)
        assert await language(t) == "en"


async def test_a_created_campaign_takes_its_founders_and_one_in_play_keeps_its_own(tmp_path, french):
    async with open_table(tmp_path) as t:
        await t.site(3)
        french()
        await t.ok(t.gm, "campaign create", name="Le Barrage")
        assert (await language(t, 2), await spells(t, 2)) == ("fr", names("fr"))
        assert (await language(t), await spells(t)) == ("en", names("en"))
