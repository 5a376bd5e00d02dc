"""What must follow a campaign through an export and an import, and what must not."""

import pytest

from rules.characters.character import Character
from tests.support.arena import begin, gurps, hp
from tests.support.journal import erase, whole_history
from tests.support.table import text


async def exported(t):
    return await t.download(await t.ok(t.gm, "campaign export"))


async def bring_in(t, file):
    """Import it in a new channel, where play goes on. Returns what the GM was told."""
    t.channel = t.guild.create_text_channel("new")
    await t.step(t.gm, (await t.ok(t.gm, "campaign import", file=("c.json", file))).response, "Confirm")
    return "\n".join(map(text, t.channel.history(viewer=t.gm)))


@pytest.mark.parametrize("came_back", [False, True])
async def test_an_older_export_does_not_bring_back_an_erased_member(t, came_back):
    await gurps(t, t.ann, "Ada")
    await gurps(t, t.ben, "Zorblat")
    await begin(t, t.ben, t.ann)
    file = await exported(t)
    await t.env.advance_time(60)
    await erase(t, t.ben)
    if came_back:
        await t.env.advance_time(60)
        await gurps(t, t.ben, "Newcomer")
        file = await exported(t)
    old, posted = t.channel, len(t.public())
    told = await bring_in(t, file)
    assert ("1 member has erased their data" in told) != came_back and len(t.public(old)) == posted
    assert [one.name for one in await t.things(Character, 2)] == ["Ada", "Newcomer"][: 1 + came_back]
    assert "Zorblat" not in await whole_history(t, t.gm) and b"Zorblat" not in await exported(t)
    assert "Ada" in text(await t.ok(t.ann, "combat next"))


async def hold(t, member, **more):
    t.dice.totals(10, 10)
    await t.ok(member, "flux find", **more)
    await t.ok(member, "flux grip", **more)


async def test_finds_and_holds_go_to_the_first_channel(t):
    await t.fluxon(t.ann, "Ada")
    await hold(t, t.ann)
    await bring_in(t, await exported(t))
    await t.ok(t.gm, "campaign bind", channel=(other := t.guild.create_text_channel("other")))
    assert "another site" in text(await t.do(t.ann, "flux channel", dice=0, where=other))
    t.dice.totals(10, 10, 10)
    assert "Carry +5" in text(await t.ok(t.ann, "flux grip"))
    await t.ok(t.ann, "flux channel", dice=0)


async def test_those_from_several_channels_go_where_they_are_next_used(t):
    await t.fluxon(t.ann, "Ada")
    await t.fluxon(t.ben, "Bo")
    await hold(t, t.ann)
    await hold(t, t.ben, where=t.guild.create_text_channel("cellar"))
    await bring_in(t, await exported(t))
    await t.ok(t.gm, "campaign bind", channel=(other := t.guild.create_text_channel("other")))
    t.dice.totals(10, 10, 10)
    await t.ok(t.ann, "flux channel", dice=0)
    await t.ok(t.ben, "flux grip", where=other)
    assert "another site" in text(await t.do(t.ben, "flux grip"))


async def test_nothing_lands_in_a_fight_with_no_channel_but_it_can_be_left(t):
    await gurps(t, t.ann, "Ada")
    await gurps(t, t.ben, "Bo")
    await gurps(t, t.cat, "Cy")
    await begin(t, t.ann, t.ben, t.cat)
    await t.ok(t.gm, "combat start", where=t.guild.create_text_channel("cellar"))
    await bring_in(t, await exported(t))
    await t.refused(t.do(t.ann, "attack", target="Bo"), "no channel", "combat move")
    assert "Leaves the encounter" in text(await t.do(t.ann, "combat leave"))
    await t.press(t.ben, (await t.ok(t.ben, "privacy erase")).response, "Confirm")
    assert [(one.name, one.encounter) for one in await t.things(Character, 2)] == [("Ada", ""), ("Cy", "e1")]
    assert await hp(t, "Ada") == [20]
