"""The commands, options and button verbs are public, so they are compared with the lists in `surface`."""

from pathlib import Path

import pytest

from tests.support.surface import surface

LISTS = Path(__file__).with_name("surface")


def listed(name):
    lines = (LISTS / name).read_text(encoding="utf-8").splitlines()
    return {line for line in lines if line and not line.startswith("#")}


@pytest.fixture
async def today(tmp_path):
    return set(await surface(tmp_path))


async def test_nothing_that_was_released_has_gone_or_changed(today):
    lost = sorted(listed("released.txt") - today)
    assert not lost, "\n".join(
        ["People and old messages rely on these, so put them back as they were. Do not edit released.txt.", *lost]
    )


async def test_todays_surface_is_the_listed_one(today):
    added, new = listed("added.txt"), today - listed("released.txt")
    changes = [f"Add: {line}" for line in sorted(new - added)] + [f"Remove: {line}" for line in sorted(added - new)]
    assert not changes, "\n".join(
        ["If you meant to change the public names, edit these lines in tests/chat/surface/added.txt.", *changes]
    )
