"""A character with a little of everything, and dice that fall in a known order."""

from itertools import cycle

from bot.store.records import DEFAULT_CAMPAIGN
from bot.store.things import Things
from rules.characters.character import Character

FALL = (1, 3, 5, 4, 2, 6)
FIGURES = {
    "attributes": {"DX": 12, "Per": 11, "Dodge": 8},
    "thrust": "1d-1",
    "swing": "1d+2",
    "based_on": {"Stealth": "DX"},
    "skills": {
        "Stealth": 13,
        "Guns (Pistol)": 14,
        "Fast-Draw (Knife)": 12,
        "3D Printing": 11,
        "Survival (Desert)": 10,
        "Survival (Arctic)": 12,
    },
}
ADA = Character(key="c1", owner=1, name="Ada", **FIGURES)


def falling():
    faces = cycle(FALL)
    return lambda _: next(faces)


async def give(t, name, **figures):
    """Put figures straight on a stored character."""

    def write(db):
        things = Things(db, DEFAULT_CAMPAIGN)
        things.put(things.named(Character, name)[0].but(**figures))

    await t.bot.services.store.write(t.guild.id, write)


async def ada(t):
    await t.ok(t.ann, "character create", name="Ada")
    await give(t, "Ada", **FIGURES)


async def put(t, *things):
    def work(db):
        for thing in things:
            Things(db, DEFAULT_CAMPAIGN).put(thing)

    await t.bot.services.store.write_unsynced(t.guild.id, work)
