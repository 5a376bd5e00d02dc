"""What people type: names, labels from autocomplete, prose, and forms."""

import pytest
from discord import app_commands

from bot.cards.core.markdown import prose
from rules.characters.character import Character
from rules.text import fingerprint, fold
from tests.support.table import boxes, labels, open_table, text


@pytest.mark.parametrize(
    ("name", "typed"),
    [
        ("Éowyn", "eowyn"),
        ("Nguyễn", "NGUYEN"),
        ("Ἀθηνᾶ", "αθηνα"),
        ("Алёна", "алена"),
        ("שָׁלוֹם", "שלום"),
        ("أَحْمَد", "احمد"),
        ("ｶﾞｷ", "ガキ"),
    ],
)
def test_accents_that_go_untyped_are_ignored(name, typed):
    assert (fold(name), fingerprint(name)) == (fold(typed), fingerprint(typed))


@pytest.mark.parametrize(
    ("one", "other"),
    [("かき", "がき"), ("はん", "ぱん"), ("мой", "мои"), ("їх", "іх"), ("ข้าว", "ขาว"), ("पक्का", "पकका"), ("ѓ", "г")],
)
def test_marks_that_make_another_letter_count(one, other):
    assert fold(one) != fold(other) and fingerprint(one) != fingerprint(other)


async def test_names_that_differ_do_not_overwrite_each_other(t):
    await t.ok(t.ann, "character create", name="Ada")
    for name, level in (("かき", 11), ("がき", 12), ("мой", 13), ("мои", 14)):
        await t.ok(t.ann, "character skill", name=name, level=level)
    assert (await t.sheet(t.ann))["skills"] == {"かき": 11, "がき": 12, "мой": 13, "мои": 14}


async def test_namesakes_are_told_apart_by_player_and_their_labels_are_accepted(t):
    twin = t.member("ann")
    for member, hp in ((t.ann, 11), (t.ben, 12), (twin, 13), (t.gm, 14)):
        await t.ok(member, "character create", name="Bo (the Bold)", hp=hp, npc=member is t.gm)
    offered = await t.gm.autocomplete(t.channel, "character show", "character", "bo")
    found = {one["name"]: (await t.sheet(t.gm, character=one["name"]))["hp"] for one in offered}
    whose = {"ann": 11, "ben": 12, "ann, 2": 13, "NPC": 14}
    assert found == {f"Bo (the Bold) ({player})": hp for player, hp in whose.items()}
    assert (await t.sheet(t.gm, character="Bo (the Bold) (#c2)"))["hp"] == 12
    await t.refused(t.do(t.cat, "history", character="Bo (the Bold) (NPC)"), "no character")


@pytest.mark.parametrize(
    "typed",
    [
        "See https://x.test/a_b_c~d?q=@e#f, then go",
        "<:ice_wall:123456789012345678> up",
        "Ask <@123456789012345678> in <#123456789012345678> <t:1:R>",
    ],
)
def test_links_emoji_and_mentions_show_as_typed(typed):
    assert prose(typed) == typed


def test_a_link_cannot_carry_markup():
    assert prose("[a](https://x.test)**b** https://x.test/||c||") == (
        r"\[a](https://x.test)\*\*b\*\* https://x.test/\|\|c\|\|"
    )


async def test_an_intent_and_a_narration_show_as_typed_and_ping_nobody(t):
    words = f"{t.ben.mention} <a:fire_ball:123456789012345678> https://x.test/my_map_2"
    await t.fluxon(t.ann, "Ada")
    await t.accepted(t.ann, "Ada", intent=f"Burn {words}")
    t.dice.totals(10)
    await t.step(t.ann, t.card(), "Imprint")
    await t.rule("Narrate", text=f"Ash {words} @everyone")
    for shown in (text(t.card()), text(await t.ok(t.cat, "history")), text(await t.ok(t.cat, "recap"))):
        assert f"Burn {words}" in shown and f"Ash {words}" in shown
    assert f"Ash {words}" in text(t.public()[-1])
    sent = [one.json.get("data", one.json) for one in t.env.http_requests if "my_map" in str(one.json)]
    assert all(one["allowed_mentions"] in ({"parse": []}, {"parse": [], "users": [t.ann.id]}) for one in sent)


async def test_a_form_has_a_new_id_each_time_and_a_released_id_still_works(t):
    await t.fluxon(t.ann, "Ada")
    t.dice.totals(10, 10)
    found = (await t.ok(t.ann, "flux find")).response
    first, second = [(await t.ann.click(found, label="Grip with points")).modal["custom_id"] for _ in range(2)]
    assert first != second
    await t.send(t.ann, first.rpartition(":")[0], {"points": 4})
    assert await t.points(t.ann) == 26


async def test_a_refused_form_reopens_filled_even_after_a_restart(t):
    await t.fluxon(t.ann, "Ada")
    t.dice.totals(10, 10)
    await t.ok(t.ann, "flux find")
    await t.ok(t.ann, "flux grip")
    t.dice.totals(14, count=4)
    await t.ok(t.ann, "manifest", kind="random")
    card = (await t.step(t.gm, t.card(), "GM")).response
    refusal = await t.refused(t.press(t.gm, card, "Describe", text="Sparks everywhere.", modifier="3"), "needs a sign")
    await t.restart()
    opened = await t.gm.click(refusal.response, label="Correct it")
    assert {name: boxes(opened)[name]["value"] for name in ("text", "modifier")} == {
        "text": "Sparks everywhere.",
        "modifier": "3",
    }
    await t.gm.submit_modal(opened, {"text": "Sparks everywhere.", "modifier": "-3"})
    assert "Sparks everywhere." in text(t.card())


async def test_a_stale_form_offers_no_correction(t):
    await t.fluxon(t.ann, "Ada")
    t.dice.totals(10, 10)
    opened = await t.ann.click((await t.ok(t.ann, "flux find")).response, label="Grip with points")
    await t.ok(t.ann, "flux grip")
    assert "Correct it" not in labels((await t.ann.submit_modal(opened, {"points": "2"})).response)


async def test_hidden_is_never_ignored_for_a_players_character(tmp_path):
    async with open_table(tmp_path) as t:
        await t.fluxon(t.ann, "Ada")
        await t.ok(t.ann, "character arcanist")
        await t.ok(t.gm, "combat start")
        commands = [one for one in t.bot.tree.walk_commands() if isinstance(one, app_commands.Command)]
        acting = [one for one in commands if {"hidden", "character"} <= {option.name for option in one.parameters}]
        assert len(acting) > 12
        for command in acting:
            needed = {one.name: "3" if one.type.name == "string" else 1 for one in command.parameters if one.required}
            if command.name != "roll":
                await t.refused(t.do(t.ann, command.qualified_name, hidden=True, **needed), "hidden")
        assert all(one.number == 0 for one in await t.things(Character))
