"""Setting up fights, and reading them back."""

from rules.characters.character import Character
from tests.support.table import boxes, labels, text


async def gurps(t, member, name, damage="2d cut", level=14, hp=20, npc=False, **attributes):
    await t.ok(member, "character create", name=name, hp=hp, npc=npc)
    await t.ok(member, "character attack", name="Sword", damage=damage, level=level)
    for attribute, value in attributes.items():
        await t.ok(member, "character attribute", name=attribute.replace("_", " "), value=str(value))


async def arcanotech(t, member, name, *spells, hp=20, npc=False, damage="1d12", **figures):
    await t.ok(member, "character create", name=name, hp=hp, npc=npc)
    await t.ok(member, "character arcanist", **{"reserve": 20, **figures})
    await t.ok(member, "character attack", name="Rifle", damage=damage, stat="precision", defended_by="dexterity")
    for spell in spells:
        await t.ok(member, "spell prepare", spell=spell)


async def write_spell(t, name, **fields):
    await t.ok(t.gm, "gm spell", name=name, school="Fire", type="Destruction", **fields)


async def begin(t, *order):
    """Each is a player, or the options of a /combat add. They act in this order, and the first is up."""
    await t.ok(t.gm, "combat start")
    for place, one in enumerate(order):
        if isinstance(one, dict):
            await t.ok(t.gm, "combat add", initiative=50 - place, **one)
        else:
            await t.ok(one, "combat join", initiative=50 - place)
    await t.ok(t.gm, "combat next")


async def stored(t, name):
    return next(one for one in await t.things(Character) if one.name == name)


async def hp(t, *names):
    return [(await stored(t, name)).hp for name in names]


def newest(t):
    return t.public()[-1]


def turn_card(t):
    return [one for one in t.public() if "Attack" in labels(one)][-1]


def up(t):
    return text(t.tracker()).partition("▶️ ")[2].partition(" · ")[0]


def choices(form, blank):
    return {option["label"]: option for option in boxes(form)[blank]["options"]}


async def fill(member, form, **picks):
    """Submit a form, choosing in its menus by label."""
    values = {
        blank: [choices(form, blank)[label]["value"] for label in ([pick] if isinstance(pick, str) else pick)]
        if "options" in boxes(form)[blank]
        else pick
        for blank, pick in picks.items()
    }
    return await member.submit_modal(form, values)


async def offered(t, member, command, option, typed="", **filled):
    return await member.autocomplete(t.channel, command, option, typed, **filled)


async def undo(t):
    await t.step(t.gm, (await t.ok(t.gm, "gm undo")).response, "Confirm")
