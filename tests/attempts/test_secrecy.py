"""The same game twice, with a secret changed: every reply, refusal and message that players get must be the same."""

import re

import pytest

from tests.attempts.test_guide import guided
from tests.support.table import open_table, parts, replies, text


class Watcher:
    def __init__(self, t):
        self.t, self.seen = t, []

    def note(self, *messages):
        self.seen += [re.sub(r"\d{17,}", "id", f"{text(one)} {parts(one)}") for one in messages] + [len(messages)]

    async def press(self, member, label, **typed):
        self.note(*replies(await self.t.press(member, self.t.card("Ada"), label, **typed)))

    async def look(self, *players):
        t = self.t
        for player in players or (t.ann, t.ben):
            for command in ("flux status", "flux odds", "history", "recap"):
                self.note(*replies(await t.do(player, command)))
            self.seen.append(await player.autocomplete(t.channel, "manifest", "against", ""))
            self.note(*t.dms(player))
        self.note(*t.public())


async def an_npcs_pledge(t, watcher, secret):
    await t.ok(t.ann, "manifest", kind="group", pledge=4)
    await t.step(t.gm, (await t.step(t.gm, t.card(), "GM")).response, "Add NPCs", names="Warden", pledge=30 * secret)
    t.dice.totals(*[10] * 4, 14, 10)
    await t.step(t.ann, t.card(), "Begin")
    await t.rule("No penalties")
    await watcher.press(t.ann, "Ask the Matrix", points=20)
    await watcher.press(t.ann, "Imprint", points=999)
    await t.rule("Finish imprint")


async def hidden_contest(t, total=None):
    card = (await t.contact(t.gm, kind="contest")).response
    await t.step(t.gm, card, "No penalties")
    if total:
        t.dice.totals(total)
        await t.step(t.gm, card, "Ask the Matrix")
    return card


async def a_hidden_challenger(t, watcher, secret):
    await t.accepted(t.ann, "Ada", 15)
    if secret:
        await hidden_contest(t, 9)
    await t.contact(t.ben, kind="contest")
    await watcher.look(t.ben)
    card = await hidden_contest(t) if secret else None
    await t.step(t.ben, t.card("Bo"), "Withdraw")
    t.dice.totals(10)
    await watcher.press(t.ann, "Imprint")
    await watcher.look()
    if card:
        await t.step(t.gm, card, "Cancel attempt")
    await t.rule("Narrate and sustain", text="It stands.")
    if secret:
        await hidden_contest(t)
    await watcher.press(t.ann, "End manifestation")


async def the_guide(t, watcher, secret):
    await t.contact(t.ann, intent="Rain")
    if secret:
        await guided(t, t.dm(), scale="city")
    await watcher.look()
    await t.rule("Use these" if secret else "No penalties")


async def a_ruling_changed_after_anothers_sense(t, watcher, secret):
    await t.ok(t.ann, "manifest", kind="group")
    await t.step(t.ben, t.card(), "Join", pledge=0)
    t.dice.totals(*[10] * 5, 17)
    await t.step(t.ann, t.card(), "Begin")
    await t.rule("No penalties")
    for player in (t.ann, t.ben):
        await t.step(player, t.card(), "Sense")
    await t.rule("Set penalties", reaction=-20 * secret, imprint=0)
    await watcher.press(t.ben, "Sense")
    return [t.ben]


async def sensing_others(t, watcher, secret):
    if secret:
        await t.contact(t.gm, intent="Seal the vault")
    t.dice.totals(4 if secret else 18)
    watcher.note(*replies(await t.do(t.ann, "flux sense", points=1)))
    await watcher.look()
    await t.rule("Replace", text="A chill.")


async def a_hidden_npc_called_as_a_player_is(t, watcher, secret):
    await t.fluxon(t.gm, "Ben" if secret else "Spy", npc=True)
    watcher.note(*replies(await t.contact(t.ann, "ward", rating=1, subjects="Ben, Spy")))


@pytest.mark.parametrize(
    "scene",
    [
        an_npcs_pledge,
        a_hidden_challenger,
        the_guide,
        a_ruling_changed_after_anothers_sense,
        sensing_others,
        a_hidden_npc_called_as_a_player_is,
    ],
)
async def test_players_get_the_same_whatever_the_secret(tmp_path, scene):
    games = []
    for secret in (0, 1):
        async with open_table(tmp_path / str(secret)) as t:
            for member, name in ((t.ann, "Ada"), (t.ben, "Bo"), (t.gm, "Warden")):
                await t.fluxon(member, name, npc=member is t.gm)
            watcher = Watcher(t)
            await watcher.look(*await scene(t, watcher, secret) or ())
            games.append((watcher.seen, await t.state()))
    assert games[0][0] == games[1][0] and games[0][1] != games[1][1]
