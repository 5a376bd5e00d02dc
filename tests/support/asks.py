"""Asking for a roll, and picking from a menu."""

from tests.support.arena import arcanotech, gurps
from tests.support.table import menu


async def party(t):
    """Ann plays Ada, in GURPS, and Ben plays Lys, an arcanist."""
    await gurps(t, t.ann, "Ada", DX=12, HT=10, Per=13)
    await arcanotech(t, t.ben, "Lys", perception=15, dexterity=12, constitution=9)


async def ask(t, roll, where=None, **options):
    """Return a function that gives the ask's card as it now stands."""
    await t.ok(t.gm, "gm ask", roll=roll, where=where, **options)
    posted = t.public(where)[-1].id
    return lambda: next(one for one in t.public(where) if one.id == posted)


async def pick(member, message, label):
    offered = menu(message)
    value = next(one["value"] for one in offered["options"] if one["label"] == label)
    return await member.select(message, [value], custom_id=offered["custom_id"])
