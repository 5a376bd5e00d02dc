"""Fight twice with the same outcomes and different secrets: all that players can get at must be the same."""

import json
import re

import pytest

from rules.characters.character import Character
from tests.support.arena import arcanotech, begin, gurps, hp, newest, offered, turn_card, write_spell
from tests.support.rooms import shut_out
from tests.support.table import labels, open_table, parts, replies, text

LOOKS = ("combat show", "flux status", "history", "character list", "character show", "privacy export", "recap")
OFFERS = (("attack", "target"), ("cast", "target"), ("combat damage", "target"), ("combat condition", "name"))


class Watcher:
    def __init__(self, t):
        self.t, self.seen = t, []

    def add(self, thing):
        self.seen.append(re.sub(r"\d{17,}|<t:\d+|(?<=:\d):[0-9a-f]{12,}", "id", json.dumps(thing, ensure_ascii=False)))

    async def note(self, message):
        message = getattr(message, "message", message)
        files = [re.sub(r'"(at|time)": ?[^,]+', "", (await one.read()).decode()) for one in message.attachments]
        self.add([message.content, [one.to_dict() for one in message.embeds], parts(message), files])

    async def answer(self, result):
        self.add(result.modal)
        for reply in replies(result):
            await self.note(reply)

    async def look(self):
        t = self.t
        for command in LOOKS:
            await self.answer(await t.do(t.ann, command))
        for command, option in OFFERS:
            self.add(await offered(t, t.ann, command, option))
        for label in (one for one in ("Attack", "Cast") if one in labels(turn_card(t))):
            await self.answer(await t.ann.click(turn_card(t), label=label))
        for message in t.public():
            await self.note(message)
        self.add(sum(one.method == "PATCH" and f"/{t.channel.id}/" in one.path for one in t.env.http_requests))
        assert not t.dms(t.ann)


async def gurps_figures(t, watcher, more):
    figures = {"HT": 10 + more, "DR": more, "Parry" if more else "Dodge": 8 + more, "Basic_Speed": 5 + more / 4}
    await gurps(t, t.gm, "Orc", f"1d+{1 + more} cr", 12 + more, hp=12 + more, npc=True, **figures)
    await gurps(t, t.ann, "Ada", Dodge=8)
    await begin(t, t.ann, {"name": "Orc"})
    for defence, damage in ((6 + more, ()), (13 - more, (2, 2)), (12 + more, (5, 5, 2, 2, 3 + more))):
        t.dice.totals(10, defence)
        t.dice.exactly(*damage)
        await watcher.answer(await t.ok(t.ann, "attack", target="Orc 1"))
    t.dice.totals(7 + more)
    await watcher.answer(await t.ok(t.ann, "combat next"))
    t.dice.totals(17 if more else 13, 7 + more)
    await t.ok(t.gm, "attack", target="Ada")
    await t.ok(t.gm, "attack", target="Ada")
    await watcher.look()
    t.dice.exactly(4 - more)
    await watcher.answer(await t.step(t.ann, newest(t), "No defence"))
    await t.ok(t.gm, "combat next")
    t.dice.totals(14 + more)
    await watcher.answer(await t.ok(t.ann, "combat next"))


async def arcanotech_figures(t, watcher, more):
    await write_spell(t, "Burn", damage="1d4 per turn", area="1d6", duration="2")
    stats = dict.fromkeys(("dexterity", "intelligence", "precision"), 10 + 2 * more)
    await arcanotech(t, t.gm, "Mage", "Ember Dart", npc=True, hp=30 + more, rmec=more, reserve=20 + more, **stats)
    await arcanotech(t, t.ann, "Ada", "Burn")
    await t.ok(t.gm, "character use", none=True)
    await begin(t, t.ann, {"name": "Mage", "count": 2})
    t.dice.exactly(2, 15, 6, 15, 5, 4)
    for command, options in (("attack", {}), ("attack", {}), ("cast", {"spell": "Burn"})):
        target = "Mage 1, Mage 2" if options else "Mage 1"
        await watcher.answer(await t.ok(t.ann, command, target=target, **options))
    await watcher.answer(await t.ok(t.ann, "combat next"))
    t.dice.exactly(9 + more, 3, 12 - more, 2)
    await t.ok(t.gm, "attack", target="Ada")
    await t.ok(t.gm, "cast", spell="Ember Dart", target="Ada")


async def a_hidden_name(t, watcher, more):
    await arcanotech(t, t.ann, "Ada", "Ember Dart")
    await begin(t, t.ann, {"name": "Lurker" if more else "Skulker", "hidden": True})
    t.dice.exactly(15, 9, 15, 4)
    await watcher.answer(await t.ok(t.ann, "attack", target="Lurker 1"))
    await watcher.answer(await t.ok(t.ann, "cast", spell="Ember Dart", target="Lurker 1"))
    for command, options in (("combat damage", {"amount": 1}), ("combat condition", {"name": "Prone"})):
        await watcher.answer(await t.do(t.ann, command, target="Lurker 1", **options))


async def how_many_hide(t, watcher, more):
    """With more, some are last in the round and some first."""
    await arcanotech(t, t.gm, "Spy", npc=True)
    await arcanotech(t, t.ann, "Ada")
    await begin(t, t.ann, {"name": "Spy", "hidden": True, "count": 1 + more})
    if more:
        await t.ok(t.gm, "combat edit", target="Spy 1", initiative=99)
        await t.ok(t.gm, "combat edit", target="Spy 1", initiative=0)
        await t.ok(t.gm, "combat add", name="Spy", hidden=True, initiative=99)
    await watcher.answer(await t.ok(t.ann, "combat next"))
    assert "Spy" in text(t.dm())
    for _ in range(more and more + 1):
        assert "Spy" in text(await t.step(t.gm, t.tracker(), "Next"))
    t.dice.exactly(15, 3)
    await t.ok(t.gm, "attack", target="Ada")
    await watcher.look()
    await t.step(t.gm, turn_card(t), "End turn")


async def a_volley(t, watcher, more):
    await gurps(t, t.gm, "Orc", f"1d+{1 + more} cr", 12 + more, hp=12 + more, npc=True)
    await gurps(t, t.ann, "Ada", Dodge=8)
    await begin(t, {"name": "Orc", "count": 2}, {"name": "Rat", "hidden": True, "count": 1 + more}, t.ann)
    t.dice.totals(9 + more, 13 + more)
    await t.ok(t.gm, "combat volley")
    await watcher.note(newest(t))
    t.dice.exactly(4 - more)
    await watcher.answer(await t.step(t.ann, newest(t), "No defence"))


async def sides_and_shots(t, watcher, more):
    """An ally's figures and ammunition differ, as do the side of someone hidden and whether it lies in ambush."""
    await gurps(t, t.ann, "Ada")
    await t.ok(t.gm, "character create", name="Scout", hp=10 + more, npc=True)
    await t.ok(t.gm, "character attack", name="Gun", damage="1 pi", level=12 + more, magazine=5 + more, reload=1 + more)
    await t.ok(t.gm, "combat start", **({"ambush": "enemy"} if more else {}))
    await t.ok(t.gm, "combat add", name="Spy", hidden=True, initiative=99, side="enemy" if more else "neutral")
    await t.ok(t.gm, "combat add", name="Scout", initiative=9, side="party")
    await t.ok(t.gm, "combat add", name="Post", initiative=5, side="neutral")
    await t.ok(t.ann, "combat join", initiative=1)
    await t.ok(t.gm, "combat next")
    await watcher.look()
    await t.ok(t.gm, "combat edit", target="Post 1", side="enemy")
    await t.ok(t.gm, "combat edit", target="Spy 1", side="party" if more else "enemy")
    t.dice.totals(10)
    await t.ok(t.gm, "combat volley")


async def a_guard_and_a_reload(t, watcher, more):
    """The attack that a player opposes differs, and so does how long its maker then takes to reload."""
    await arcanotech(t, t.ann, "Ada", dexterity=14)
    await arcanotech(t, t.gm, "Orc", npc=True, precision=12 + more)
    await t.ok(t.gm, "character attack", name="Bow", damage="1", stat="precision", magazine=1, reload=2 + more)
    await begin(t, t.ann, {"name": "Orc"})
    await t.step(t.ann, turn_card(t), "Defend")
    t.dice.exactly(12, 3)
    await t.ok(t.gm, "attack", target="Ada", using="Bow", end=True)
    assert "Dodge" in text(newest(t))
    await t.ok(t.ann, "combat next")
    await t.ok(t.gm, "combat manoeuvre", name="reload", character="Orc 1")


async def watch(folder, scene, more):
    async with open_table(folder) as t:
        watcher = Watcher(t)
        await scene(t, watcher, more)
        await watcher.look()
        secrets = text(await t.ok(t.gm, "combat show"))
        await t.ok(t.gm, "combat end")
        await watcher.note(newest(t))
        return watcher.seen, secrets


@pytest.mark.parametrize(
    "scene",
    [gurps_figures, arcanotech_figures, a_hidden_name, how_many_hide, a_volley, sides_and_shots, a_guard_and_a_reload],
)
async def test_players_see_the_same_fight_whatever_the_secrets(tmp_path, scene):
    (seen, secrets), (other_seen, other_secrets) = [await watch(tmp_path / str(more), scene, more) for more in (0, 2)]
    assert secrets != other_secrets
    for one, other in zip(seen, other_seen, strict=True):
        assert one == other


async def test_the_gms_own_card_ends_one_hidden_turn_once(t):
    await arcanotech(t, t.ann, "Ada")
    await begin(t, t.ann, {"name": "Spy", "hidden": True, "count": 3})
    await t.ok(t.ann, "combat next")
    call = t.dm()
    assert "Spy 2" in text(await t.step(t.gm, call, "End turn"))
    await t.refused(t.press(t.gm, call, "End turn"), "already ended")


async def test_numbers_and_the_limit_do_not_count_the_hidden(t):
    await arcanotech(t, t.ann, "Ada")
    await begin(t, {"name": "Rat", "hidden": True, "count": 48}, {"name": "Rat", "count": 2})
    await t.ok(t.ann, "combat join", initiative=1)
    assert re.findall(r"Rat \d+", text(t.tracker())) == ["Rat 1", "Rat 2"]
    assert len(set(re.findall(r"Rat \d+", text(await t.ok(t.gm, "combat show"))))) == 50


async def test_hiding_revealing_and_leaving(t):
    await arcanotech(t, t.gm, "Mage", "Rime Lance", "Glimmer Shield", npc=True)
    await arcanotech(t, t.ann, "Ada")
    await begin(t, t.ann, {"name": "Mage"}, {"name": "Spy", "hidden": True, "count": 2})
    t.dice.exactly(15, 3)
    await t.ok(t.gm, "attack", character="Mage 1", target="Spy 1")
    await t.ok(t.gm, "cast", character="Mage 1", spell="Glimmer Shield")
    await t.ok(t.gm, "cast", character="Mage 1", spell="Rime Lance", target="Spy 1", hidden=False)
    assert not any(re.search("Spy|Glimmer", text(one)) for one in t.public())
    await t.ok(t.gm, "combat edit", target="Mage 1", hidden=True)
    posted = len(t.public())
    await t.ok(t.ann, "combat next")
    assert not any("Mage" in text(one) for one in (*t.public()[posted:], t.tracker()))
    await t.ok(t.gm, "combat edit", target="Spy 1", hidden=False)
    assert "Spy 1" in text(t.tracker())
    await t.ok(t.gm, "combat leave", character="Spy 2", hidden=False)
    await t.ok(t.gm, "combat leave", character="Spy 1", hidden=True)
    assert "Spy 2" in text(newest(t)) and "Spy" not in text(t.tracker())


async def test_a_revealed_copys_number_gives_no_other_away(t):
    await t.ok(t.gm, "combat start")
    await t.ok(t.gm, "combat add", name="Goblin", initiative=5)
    await t.ok(t.gm, "combat add", name="Goblin", count=3, initiative=1, hidden=True)
    await t.ok(t.gm, "combat damage", target="Goblin 4", amount=4)
    assert "Goblin 4" in text(await t.ok(t.gm, "combat edit", target="Goblin 4", hidden=False))
    assert "Goblin 2" in text(t.tracker()) and not any("Goblin 4" in text(one) for one in t.public())
    assert await hp(t, "Goblin 2", "Goblin 3", "Goblin 4") == [6, 10, 10]
    await t.ok(t.gm, "combat end")
    assert not await t.things(Character)


@pytest.mark.parametrize("ambush", [{}, {"ambush": "enemy"}])
async def test_the_table_cannot_see_what_a_gm_typed_to_start_a_fight(t, ambush):
    started = await t.ok(t.gm, "combat start", **ambush)
    assert all(one.ephemeral for one in replies(started)) and "/combat add" in text(started)


@pytest.mark.parametrize("ambush", [{}, {"ambush": "enemy"}])
async def test_a_table_that_the_bot_cannot_view_gets_the_tracker(t, ambush):
    await arcanotech(t, t.ann, "Ada")
    await shut_out(t, t.channel, t.bot.user)
    await t.ok(t.gm, "combat start", **ambush)
    (tracker,) = t.public()[-1:]
    t.dice.exactly(7)
    await t.step(t.ann, tracker, "Join")
    assert "Ada" in text(t.tracker()) and "mbush" not in text(t.tracker())
