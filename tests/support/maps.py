"""Setting up fights on maps, and reading them back."""

from bot.cards.core.map_view import MapView
from rules.combat.encounter import Encounter
from tests.support.arena import newest, stored
from tests.support.table import menu, replies


async def on_map(t, *order, walls=None, begun=True, **options):
    """Each is a player with their cell, or the options of a /combat add. They act in this order."""
    await t.ok(t.gm, "map set", **options)
    if walls:
        await t.ok(t.gm, "map wall", cells=walls)
    # The players come first, so that the enemies who are in sight are not hidden for a moment.
    for place, one in sorted(enumerate(order), key=lambda pair: isinstance(pair[1], dict)):
        if isinstance(one, dict):
            await t.ok(t.gm, "combat add", initiative=50 - place, **one)
        else:
            member, cell = one
            name = (await t.sheet(member))["name"]
            await t.ok(t.gm, "combat join", character=name, initiative=50 - place, at=cell)
    if begun:
        await t.ok(t.gm, "combat next")


async def fight(t):
    return (await t.things(Encounter))[0]


async def cells(t, *names):
    board = (await fight(t)).board
    return [board.cells[(await stored(t, name)).key].name for name in names]


async def view_on(message):
    """Return the data of a message's picture, which tests are given in its place."""
    return MapView.model_validate_json(await message.attachments[0].read())


async def shown(t, member):
    return await view_on(replies(await t.ok(member, "map show"))[0])


def offered_on(message):
    """Return the description of each target in a turn card's menu, by its label."""
    return {option["label"]: option["description"] for option in menu(message)["options"]}


async def pick(t, member, name):
    """Pick a target from the newest turn card's menu."""
    card = newest(t)
    value = next(option["value"] for option in menu(card)["options"] if option["label"] == name)
    return await member.select(card, [value], custom_id=menu(card)["custom_id"])
