"""Nothing bypasses the catalogue, and French keeps to Discord's limits and to every secret."""

import re
from collections import Counter
from contextlib import contextmanager

import discord
import pytest

from bot.app import create_bot
from bot.chat.translator import Translator
from bot.settings import Settings
from bot.store.records import House
from bot.store.things import Things
from cogs.core.options import COMMANDS
from rules import wording
from rules.base import Refusal
from rules.gm.house import HouseRules
from rules.language import ENGLISH, locales, speak, translations
from tests.effects import test_secrets as fight_secrets
from tests.properties import test_secrecy
from tests.support import table
from tests.support.game import GM, Game

FRENCH = House(rules=HouseRules(language="fr"))
WORD = re.compile("[A-Za-z]{3,}")
KEPT = re.compile(r"(\{[^{}]*\})")
WIDE = {code: code + 0xFEE0 for code in range(128) if chr(code).isalpha()}
# Typed alike in every language.
NOTATION = {
    "RMEC",
    "RRAD",
    "RINT",
    "Per",
    "Will",
    "imp",
    "cut",
    "burn",
    "cor",
    "tox",
    "fat",
    "https",
    "discord",
    "com",
    "channels",
}


@pytest.fixture(autouse=True)
def _english_afterwards():
    yield
    speak(ENGLISH)


class FrenchGame(Game):
    def __init__(self, seed):
        self.said = []
        super().__init__(seed)
        self.scene(GM).things.put(FRENCH)
        self.cards, self.said = [], []

    def scene(self, user):
        return super().scene(user).aloud()

    def act(self, user, work):
        def heard(scene):
            try:
                return work(scene)
            except Refusal as refusal:
                self.said.append(str(refusal))
                raise

        return super().act(user, heard)


def words_on(card):
    menus = [one for one in (card.menu, *card.more_menus) if one]
    yield from (card.content, card.title, card.text, card.footer, *(one.label for one in card.buttons))
    yield from (text for one in card.fields for text in (one.name, one.value))
    yield from (text for one in menus for text in (one.placeholder, *(option.label for option in one.options)))


@contextmanager
def catalogue_as(monkeypatch, change):
    """`change` is given each message's English and its French."""
    french = translations("fr")
    plain, within, plural = french.gettext, french.pgettext, french.ngettext
    with monkeypatch.context() as patch:
        patch.setattr(french, "gettext", lambda text: change(text, plain(text)))
        patch.setattr(french, "pgettext", lambda context, text: change(text, within(context, text)))
        patch.setattr(french, "ngettext", lambda one, many, count: change(many, plural(one, many, count)))
        wording._translated.cache_clear()
        yield
    wording._translated.cache_clear()


def in_wide_letters(english, _):
    return "".join(piece if KEPT.fullmatch(piece) else piece.translate(WIDE) for piece in KEPT.split(english))


@pytest.mark.slow
def test_random_play_finds_no_word_that_bypasses_the_catalogue(monkeypatch):
    """All of the catalogue is in letters of another shape, so a plain word must be a name or data."""
    data = "".join(one.read_text() for one in (locales() / "fr").iterdir() if one.suffix == ".toml")
    commands = " ".join(one.name for top in COMMANDS for one in (top, *getattr(top, "commands", ())))
    strays, cards = Counter(), 0
    with catalogue_as(monkeypatch, in_wide_letters):
        for seed in range(3):
            game, names = FrenchGame(seed), set()
            for _ in range(300):
                game.move()
                names |= {label for (label,) in game.db.execute("SELECT label FROM things")}
                names |= {one.name for who in game.state()["character"] for one in who.fighting.conditions}
            names |= {name for one in game.state()["character"] for name in (*one.skills, *one.items)}
            names |= {attack.name for one in game.state()["character"] for attack in one.attacks}
            known = {*WORD.findall(" ".join((*names, data, commands, "Duke"))), *NOTATION}
            for text in filter(None, (*game.said, *(text for card in game.cards for text in words_on(card)))):
                strays.update(f"{word} in {text[:90]}" for word in set(WORD.findall(text)) - known)
            cards += len(game.cards)
    assert cards > 500 and not strays, "\n".join({one.split()[0]: one for one in strays}.values())


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(2))
def test_french_cards_and_forms_fit(seed):
    """The game checks each as it is drawn."""
    game = FrenchGame(50 + seed)
    for _ in range(350):
        game.move()
    assert any("Fin du tour" in words_on(card) for card in game.cards) and len(game.cards) > 200


async def test_the_french_command_tree_keeps_to_its_limits(tmp_path):
    tree = create_bot(Settings(_env_file=None, data_dir=tmp_path)).tree

    def length(part):
        """Discord counts each field's longest version."""
        french = part.get("description_localizations", {}).get(discord.Locale.french.value)
        assert ("description" not in part or 0 < len(french) <= 100) and not (
            "type" in part and part.get("name_localizations")
        )
        longest = max(map(len, (part["name"], *part.get("name_localizations", {}).values())))
        own = longest + max(len(french or ""), len(part.get("description", ""))) + len(str(part.get("value", "")))
        return own + sum(map(length, (*part.get("options", ()), *part.get("choices", ()))))

    for command in tree.get_commands():
        assert length(await command.get_translated_payload(tree, Translator())) <= 8000, command.name


@pytest.mark.translated_commands
async def test_the_commands_are_synced_with_their_french(t):
    (sent,) = (one.json for one in t.env.http_requests if one.method == "PUT" and one.path.endswith("/commands"))
    assert all(one["description_localizations"].keys() == {"fr"} and not one.get("name_localizations") for one in sent)


@pytest.fixture
def french_tables(monkeypatch):
    """Every table plays in French, but for short labels, by which the scenes find their buttons."""
    plain_ok = table.Table.ok

    async def ok(t, member, command, /, **options):
        result = await plain_ok(t, member, command, **options)
        if command == "campaign gm":
            await t.bot.services.store.write(t.guild.id, lambda db: Things(db, 1).put(FRENCH))
        return result

    monkeypatch.setattr(table.Table, "ok", ok)
    with catalogue_as(
        monkeypatch, lambda english, french: french if re.search(r"[{.:]|( .*){3}", english) else english
    ):
        yield


@pytest.mark.slow
@pytest.mark.parametrize("scene", ["group_and_contest", "wild_flux", "effects"])
async def test_secrets_are_kept_in_french(french_tables, tmp_path, scene):
    await test_secrecy.test_players_see_the_same_whatever_the_secrets(tmp_path, getattr(test_secrecy, scene))


async def test_an_npcs_figures_are_kept_in_french(french_tables, tmp_path):
    await fight_secrets.test_players_see_the_same_whatever_the_figures(tmp_path)


async def test_changing_the_language_redraws_history(t):
    await t.fluxon(t.ann, "Ada")
    t.dice.totals(10)
    english = table.text(await t.ok(t.ann, "flux find")), table.text(await t.ok(t.ann, "history"))
    await t.ok(t.gm, "campaign rules", language="fr")
    assert "Réussite" in table.text(await t.ok(t.ann, "history")) and "Success" in english[1]
    assert "MJ" in table.text(await t.do(t.ann, "gm time", days=1))
    await t.restart()
    t.dice.totals(10)
    assert "Saisir" in table.labels((await t.ok(t.ann, "flux find")).response)
    await t.ok(t.gm, "campaign rules", language="en")
    t.dice.totals(10)
    assert table.text(await t.ok(t.ann, "flux find")) == english[0]
