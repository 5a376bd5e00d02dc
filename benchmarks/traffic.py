"""Requests to Discord, counted under simcord with scripted dice."""

from collections.abc import Awaitable
from pathlib import Path

from benchmarks.report import Report
from tests.support.table import Table, open_table

KINDS = ("answers", "posts", "edits", "deletions", "look-ups")


def _kind(method: str, path: str) -> str:
    if path.startswith(("/interactions/", "/webhooks/")):
        return "answers"
    if method == "DELETE":
        return "deletions"
    return "edits" if method == "PATCH" else "posts" if (method, path[-9:]) == ("POST", "/messages") else "look-ups"


async def counted(t: Table, play: Awaitable[object]) -> tuple[int, ...]:
    """How many of each kind."""
    first = len(t.env.http_requests)
    await play
    kinds = [_kind(one.method, one.path) for one in t.env.http_requests[first:]]
    return tuple(map(kinds.count, KINDS))


async def roll(t: Table) -> tuple[int, ...]:
    await t.fluxon(t.ann, "Ada")
    t.dice.totals(10)
    return await counted(t, t.ok(t.ann, "flux find"))


async def manifestation(t: Table) -> tuple[int, ...]:
    async def play() -> None:
        await t.accepted(t.ann, "Ada", intent="A bolt")
        t.dice.totals(10)
        await t.step(t.ann, t.card(), "Imprint")
        await t.rule("Narrate", text="Thunder.")

    await t.fluxon(t.ann, "Ada")
    return await counted(t, play())


async def joint_manifestation(t: Table) -> tuple[int, ...]:
    async def play() -> None:
        await t.ok(t.ann, "manifest", kind="group", pledge=10, intent="Raise the river")
        for member in (t.ben, t.cat):
            await t.step(member, t.card(), "Join", pledge=10)
        t.dice.totals(*[10] * 6, 14, 10)
        await t.step(t.ann, t.card(), "Begin")
        await t.rule("No penalties")
        await t.step(t.ann, t.card(), "Ask the Matrix")
        await t.step(t.ann, t.card(), "Imprint")
        await t.rule("Finish imprint")
        await t.rule("Narrate", text="The river rises.")

    for member, name in ((t.ann, "Ada"), (t.ben, "Bo"), (t.cat, "Cy")):
        await t.fluxon(member, name)
    return await counted(t, play())


async def _muster(t: Table) -> None:
    await t.ok(t.gm, "combat start")
    for place, (member, name) in enumerate(((t.ann, "Ada"), (t.ben, "Bo"), (t.gm, "Ogre"))):
        await t.ok(member, "character create", name=name, npc=member is t.gm)
        await t.ok(member, "combat join", initiative=9 - place, hidden=False)
    await t.step(t.gm, t.tracker(), "Next")


async def fight(t: Table) -> tuple[int, ...]:
    async def play() -> None:
        for member, target in ((t.ann, "Ogre"), (t.ben, "Ogre"), (t.gm, "Ada")):
            await t.ok(t.gm, "combat damage", target=target, amount=1)
            await t.step(member, t.tracker(), "Next")

    await _muster(t)
    return await counted(t, play())


async def melee(t: Table) -> tuple[int, ...]:
    async def play() -> None:
        for member, target in ((t.ann, "Ogre"), (t.ben, "Ogre"), (t.gm, "Ada")):
            t.dice.totals(10, *(() if member is t.gm else (12,)))
            t.dice.exactly(*(() if member is t.gm else (2,)))
            await t.ok(member, "attack", target=target)
            if member is t.gm:
                t.dice.totals(8)
                await t.step(t.ann, t.public()[-1], "Dodge")
            await t.step(member, t.tracker(), "Next")

    await _muster(t)
    for member in (t.ann, t.ben, t.gm):
        await t.ok(member, "character attribute", name="Dodge", value="9")
        await t.ok(member, "character attack", name="Club", damage="1d cr", level=12)
    return await counted(t, play())


SCENES = {
    "A roll": roll,
    "A solo manifestation, from /manifest to Narrate": manifestation,
    "A joint one of three": joint_manifestation,
    "A round for three: /combat damage, then Next": fight,
    "The same with /attack, two hits and a Dodge": melee,
}


async def measure(folder: Path) -> Report:
    report, counts = Report("Requests to Discord"), {}
    for name, scene in SCENES.items():
        async with open_table(folder / scene.__name__) as t:
            if scene is not melee or t.bot.tree.get_command("attack"):
                counts[name] = await scene(t)
    heads = ("Play", "Requests", *map(str.capitalize, KINDS))
    report.table(heads, ((name, sum(kinds), *kinds) for name, kinds in counts.items()))
    report.target("A roll is one request", str(sum(counts["A roll"])), sum(counts["A roll"]) == 1)
    return report
