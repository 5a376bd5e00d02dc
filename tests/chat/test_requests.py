"""Every request crosses the internet, so each must be one that someone will see, or that guards a secret."""

import re

import pytest

from benchmarks import traffic
from tests.support.table import labels, text


@pytest.mark.parametrize(
    ("scene", "counts"),
    [
        (traffic.roll, (1, 0, 0, 0, 0)),
        (traffic.manifestation, (8, 4, 3, 1, 7)),
        (traffic.joint_manifestation, (14, 5, 4, 1, 8)),
        (traffic.fight, (6, 2, 5, 0, 0)),
        (traffic.melee, (7, 1, 7, 0, 0)),
    ],
)
async def test_answers_posts_edits_deletions_and_look_ups(t, scene, counts):
    assert await scene(t) == counts


@pytest.mark.parametrize(("scene", "in_channel"), [(traffic.manifestation, 2), (traffic.joint_manifestation, 3)])
async def test_the_messages_that_a_manifestation_leaves_and_its_one_ping(t, scene, in_channel):
    before, first = len(t.public()), len(t.env.http_requests)
    await scene(t)
    assert (len(t.public()) - before, len(t.dms())) == (in_channel, 2)
    sent = [(one.json or {}).get("content") or "" for one in t.env.http_requests[first:]]
    assert re.findall(r"<@(\d+)>", " ".join(sent)) == [str(t.ann.id)]


async def test_a_press_that_changes_only_its_own_card_is_one_request(t):
    await t.fluxon(t.ann, "Ada")
    await t.fluxon(t.ben, "Bo")
    await t.ok(t.ann, "manifest", kind="group")
    # The other is the form.
    assert await traffic.counted(t, t.step(t.ben, t.card(), "Join", pledge=1)) == (2, 0, 0, 0, 0)
    assert "Bo" in text(t.card())


async def test_two_presses_at_once_leave_the_card_showing_both(t):
    for member, name in ((t.ann, "Ada"), (t.ben, "Bo"), (t.cat, "Cy")):
        await t.fluxon(member, name)
    await t.ok(t.ann, "manifest", kind="group")
    await t.at_once(*((member, t.card(), "Join", {"pledge": 1}) for member in (t.ben, t.cat)))
    assert "3 members" in text(t.card()) and await t.owes_nothing()


async def test_a_card_is_still_changed_if_the_answer_to_its_press_is_lost(t):
    await t.fluxon(t.ann, "Ada")
    await t.contact(t.ann)
    t.env.inject_error("POST", "/interactions/*", status=404, code=10062, times=None)
    await t.press(t.ann, t.card(), "Withdraw")
    assert "Withdraw" not in labels(t.card()) and await t.owes_nothing()
