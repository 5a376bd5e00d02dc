"""Discord answers 500 to a message of too many bytes, however few its characters."""

import pytest

from bot.cards import spells
from bot.cards.core.card import Button, Card, Field, Menu, Option, Press
from bot.cards.core.markdown import BODY_BYTES, MESSAGE_BYTES, PAGE_WEIGHT, TEXT, fitted, utf8, weight
from bot.cards.core.notes import story
from bot.chat.mentions import Mentions
from bot.chat.render import Address, message
from bot.files.spells.published import CodexFile
from bot.play.spells import importing
from rules.notes import say
from rules.spells.spell import Spell
from tests.support.discord_spec import bytes_in
from tests.support.game import GM, Game

ADDRESS = Address(10**19, 99)
letters = pytest.mark.parametrize("letter", ["x", "я", "語", "😀"])


def sent(card):
    parts = message(card, ADDRESS)
    embeds = [one.to_dict() for one in parts["embeds"]]
    return {"content": parts["content"], "embeds": embeds, "components": parts["view"].to_components()}


@letters
@pytest.mark.parametrize("menus", [0, 1, 3])
def test_the_fullest_card_is_within_the_budget_and_keeps_every_choice(letter, menus):
    options = tuple(Option(letter * 100, f"key{number}", letter * 100) for number in range(25))
    card = Card(
        **dict.fromkeys(("content", "title", "text", "footer"), letter * 5000),
        fields=(Field(letter * 50, letter * 1024),) * 25,
        more_menus=tuple(Menu(Press("pick", step=step), "Pick", options) for step in range(menus)),
        buttons=tuple(Button("Go", Press("go", step=step)) for step in range(3)),
    )
    body = sent(card)
    assert MESSAGE_BYTES * 0.8 < bytes_in(body) <= MESSAGE_BYTES
    assert [len(row["components"][0]["options"]) for row in body["components"][:-1]] == [25] * menus


@letters
def test_a_page_that_is_filled_by_weight_loses_nothing(letter):
    field = Field("Day 1", letter * 250)
    fields = (field,) * (PAGE_WEIGHT // (weight(field.name) + weight(field.value)))
    buttons = tuple(Button("Older", Press("history", "c1>100", step)) for step in range(3))
    (embed,) = sent(Card(title=letter * 64, fields=fields, footer="Page 1", buttons=buttons))["embeds"]
    assert [one["value"] for one in embed["fields"]] == [field.value] * len(fields)


def test_a_story_gives_up_its_oldest_notes_and_a_list_counts_what_it_left_out():
    told = story([say("common.written", text=letter * 1300) for letter in "一二三"])
    assert told == "\n".join(["*1 earlier not shown*", "二" * 1300, "三" * 1300])
    listed = fitted(["語" * 100] * 40, TEXT)
    assert utf8(listed) <= BODY_BYTES and listed.endswith(f"…and {40 - listed.count('語' * 100)} more")


def test_a_command_is_not_made_clickable_at_the_cost_of_words():
    mentions = Mentions()
    mentions.learn({"roll": 10**18})
    card = Card(text="語" * (MESSAGE_BYTES // 3 - 3) + " `/roll`")
    assert sent(mentions.linked(card))["embeds"][0]["description"] == card.text


def test_a_page_of_the_longest_japanese_spells_lists_them_all():
    scene = Game(0).scene(GM)
    spell = Spell(name="x", school="語" * 64, type="Weapon", cost=10_000, description="語" * 2000)
    read = CodexFile(spells=[spell.but(name=f"00{number}".ljust(64, "語")) for number in range(20)])
    importing.carry_out(scene, read, importing.plan(scene, read))
    cards = [spells.listing(scene, None, page) for page in range(4)]
    assert any("語" in card.text for card in cards)
    assert all(sent(card)["embeds"][0]["description"] == card.text for card in cards)
