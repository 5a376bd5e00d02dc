"""Play twice with different things under the fog: all that the table gets must be the same, byte for byte."""

import hashlib
import json
import re

import pytest
from PIL import Image

from tests.support.arena import arcanotech, hp, newest, offered, write_spell
from tests.support.map_files import saved, uvtt
from tests.support.maps import on_map
from tests.support.table import labels, open_table, parts, replies, text

WALL = [[(8, 0), (8, 2)], [(8, 3), (8, 6)]]
DOOR = ((8, 2), (8, 3), True)


def dungeon(other):
    """The east room, from column I on, differs in its picture, its walls and its doors."""
    image = Image.new("RGB", (16 * 32, 6 * 32), "tan")
    image.paste("red" if other else "blue", (8 * 32, 0, 16 * 32, 6 * 32))
    walls, doors = ([[(12, 0), (12, 4)]], [((12, 4), (12, 5), True)]) if other else ([], [])
    return "dungeon.uvtt", uvtt(16, 6, WALL + walls, [*doors, DOOR], saved(image, "PNG"))


async def seen_in(message):
    message = getattr(message, "message", message)
    files = [(one.description, hashlib.sha256(await one.read()).hexdigest()) for one in message.attachments]
    shown = json.dumps([message.content, [one.to_dict() for one in message.embeds], parts(message)], ensure_ascii=False)
    return re.sub(r"\d{17,}|(?<=:\d):[0-9a-f]{12,}", "id", shown), files


async def play(folder, other):
    seen = []

    async def note(result):
        seen.append(re.sub(r"\d{17,}|:[0-9a-f]{12,}", "id", json.dumps(result.modal)))
        seen.extend([await seen_in(reply) for reply in replies(result)])

    async with open_table(folder) as t:
        await write_spell(t, "Blast", cost=0, damage="1d6", area="1d4", effects="burst 2; push 1; drain 50%")
        await write_spell(t, "Hop", cost=0, effects="teleport 20")
        await arcanotech(t, t.ann, "Ada", "Blast", "Hop", speed=12)
        await arcanotech(t, t.gm, "Orc", npc=True)
        await on_map(
            t,
            (t.ann, "A3"),
            {"name": "Orc", "called": "Seen", "at": "G1"},
            {"name": "Orc", "called": "Gone", "at": "G6"},
            {"name": "Orc", "count": 2, "at": "O1" if other else "J5"},
            {"name": "Orc", "called": "Imp", "hidden": True, "at": "B3" if other else "F2"},
            {"name": "Orc", "called": "Wisp", "hidden": True, "at": "H6" if other else "D3"},
            file=dungeon(other),
            start="A3",
            walls="K2, I4" if other else "P6",
        )
        await t.ok(t.gm, "move", character="Gone", to="N6" if other else "I1")
        await t.ok(t.gm, "move", character="Gone", to="P1" if other else "J3")
        await t.ok(t.gm, "combat damage", target="Ada", amount=10)

        for cell in ("K2", "J5", "O1", "P6", "L3", "Gone", "Imp"):
            await note(await t.do(t.ann, "move", to=cell))
            await note(await t.do(t.ann, "cast", spell="Hop", target=cell))
        for command, options in (
            ("cast", {"spell": "Blast", "target": "K2"}),
            ("cast", {"spell": "Blast", "target": "P6"}),
            ("attack", {"target": "Gone"}),
            ("map door", {"at": "L5"}),
            ("move", {"to": "D3"}),
        ):
            await note(await t.do(t.ann, command, **options))
        for label in ("Move", "Attack", "Cast"):
            await note(await t.ann.click(newest(t), label=label))
        seen.append(await offered(t, t.ann, "move", "to"))
        t.dice.exactly(19, 4, *([] if other else [3]))
        await note(await t.ok(t.ann, "cast", spell="Blast", target="Seen"))
        assert await hp(t, "Imp") == [20 if other else 17] and bool(t.dms()) != other
        for _ in range(4):
            await t.ok(t.gm, "combat next")
        for command in ("map show", "combat show", "history", "recap"):
            await note(await t.do(t.ann, command))
        seen.extend([await seen_in(message) for message in t.public()])
        assert sum(bool(one.attachments) for one in t.public()) > 4 and "Move" in labels(newest(t))
        assert not re.search("Imp|Wisp|Orc", "".join(map(text, t.public())))
    return seen


@pytest.mark.slow
async def test_the_table_gets_the_same_bytes_whatever_is_under_the_fog(tmp_path, real_pictures):
    assert await play(tmp_path / "one", other=False) == await play(tmp_path / "other", other=True)
