"""Where erasure, undo and the story meet fights, groups and contests."""

import pytest

from rules.attempts.attempt import Attempt
from rules.combat.encounter import Encounter
from tests.support.arena import begin, gurps, hp, newest, undo
from tests.support.journal import erase, on_disk, undo_offer, whole_history
from tests.support.table import text


@pytest.fixture
async def duel(t):
    await gurps(t, t.ann, "Fern")
    await gurps(t, t.ben, "Bo", Dodge=5)
    await begin(t, t.ann, t.ben, {"name": "Orc"})
    t.dice.totals(10)
    await t.ok(t.ann, "attack", target="Bo")


def notice(t):
    return next(one for one in reversed(t.public()) if "took back" in text(one))


@pytest.mark.parametrize("then", [None, "combat next", "combat end"])
async def test_a_blow_that_was_defended_can_be_undone_after_its_attacker_is_erased(t, duel, then):
    t.dice.exactly(4, 3, 3, 3, 3)
    await t.step(t.ben, newest(t), "Dodge")
    if then:
        await t.ok(t.gm, then)
    await erase(t, t.ann)
    fights = await t.things(Encounter)
    assert await hp(t, "Bo") == [11]
    await t.step(t.gm, await undo_offer(t, "Bo · Dodge"), "Confirm")
    assert await hp(t, "Bo") == [20] and await t.things(Encounter) == fights and not on_disk(t, "Fern")


async def test_a_blow_still_awaiting_its_defence_goes_with_its_attacker(t, duel):
    await erase(t, t.ann)
    assert not (await t.things(Encounter))[0].blows and "to defend" not in text(t.tracker())


async def test_harm_to_someone_who_is_gone_for_good_is_refused_in_words(t):
    await gurps(t, t.ann, "Fern")
    await begin(t, t.ann, {"name": "Orc"})
    await t.ok(t.gm, "combat damage", target="Orc 1", amount=1)
    await t.ok(t.gm, "combat end")
    await erase(t, t.ann)
    assert "can no longer be undone" in text(await t.ok(t.gm, "gm undo"))


async def test_a_private_request_is_erased_from_those_who_were_told_it(t):
    await t.fluxon(t.ann, "Fern")
    await t.fluxon(t.ben, "Bo")
    await t.ok(t.ann, "manifest", kind="group", intent="marzipan", private=True)
    await t.step(t.ben, t.card(), "Join")
    assert "Bo · Is told what is asked: “marzipan”" in text(await t.ok(t.ben, "recap", since="all"))
    assert text(await t.ok(t.gm, "recap", since="all")).split("Waiting for")[0].count("marzipan") == 1
    await erase(t, t.ann)
    assert not on_disk(t, "marzipan") and not on_disk(t, str(t.ann.id))
    told = await whole_history(t, t.gm)
    assert "Bo: Joins" in told and "Erased" not in told


async def test_a_target_typed_as_a_player_is_their_character_from_then_on(t):
    player = t.member("Annabel")
    await t.ok(player, "character create", name="Fern")
    await t.fluxon(t.ben, "Bo")
    await t.ok(t.gm, "gm wards", subject="Fern", rating=4)
    await t.contact(t.ben, intent="Frost", target="the door, annabel")
    await t.ok(player, "character create", name="Other")
    assert "the door, Fern" in text(t.card()) and "Wards: -4" in text(await t.step(t.gm, t.card(), "GM"))
    await erase(t, player)
    assert not any(on_disk(t, word) for word in ("nnabel", "Fern"))


async def test_undo_says_whose_turn_it_is_and_which_conditions_and_rules_hold(t):
    await gurps(t, t.ann, "Fern")
    await gurps(t, t.ben, "Bo")
    await begin(t, t.ann, t.ben)
    await t.ok(t.gm, "combat next")
    await undo(t)
    assert "It is Fern's turn again." in text(notice(t)) and t.ann.mention in notice(t).content
    await t.ok(t.gm, "combat condition", target="Bo", name="Prone")
    assert "conditions Prone → none" in text(await t.ok(t.gm, "gm undo"))
    await undo(t)
    assert "Restored: no conditions" in text(notice(t))
    await t.ok(t.gm, "campaign rules", bias_days=3)
    await undo(t)
    assert "A bias lasts 7 game days" in text(notice(t))
    await t.site(3)
    assert "Flux Rating 3 → not set" in text(await t.ok(t.gm, "gm undo"))


async def test_an_attack_out_of_turn_is_known_by_its_roll_and_its_target_is_told(t):
    await gurps(t, t.ann, "Fern", Dodge=5)
    await gurps(t, t.ben, "Bo")
    await begin(t, t.ann, t.ben)
    t.dice.totals(10)
    await t.ok(t.ben, "attack", target="Fern")
    await t.step(t.gm, await undo_offer(t, "Sword at Fern"), "Confirm")
    assert "Bo · Sword at Fern" in text(notice(t)) and t.ann.mention in notice(t).content


@pytest.fixture
async def taken(t):
    await t.fluxon(t.ann, "Fern")
    await t.fluxon(t.ben, "Bo")
    await t.accepted(t.ann, "Fern", intent="A storm")
    await t.accepted(t.ben, "Bo", 16, kind="contest", intent="Calm")
    t.dice.totals(10)
    await t.step(t.ben, t.card("Bo"), "Imprint")
    await t.rule("Narrate and sustain", text="It clears.")


async def test_undoing_a_narration_says_where_the_attempt_stands_and_calls_its_player(t, taken):
    assert "waiting for the GM's narration again" in text(await t.ok(t.gm, "gm undo"))
    await undo(t)
    assert "Bo's attempt is waiting" in text(notice(t)) and t.ben.mention in notice(t).content


async def test_a_takeover_is_told_once_and_is_the_latest_to_reveal(t, taken):
    assert text(await t.ok(t.cat, "recap", since="all")).lower().count("takes control") == 1
    assert "Bo's attempt" in text(await t.ok(t.gm, "gm reveal"))


async def test_a_players_history_has_their_private_lines_where_they_happened(t):
    await t.fluxon(t.ann, "Fern")
    await t.contact(t.ann, intent="marzipan", private=True)
    told = await whole_history(t, t.ann)
    assert told.index("Reaches for") < told.index("marzipan") < told.index("Find")


async def test_harm_can_be_undone_whatever_its_erased_dealer_did_next(t):
    await gurps(t, t.ann, "Fern")
    await begin(t, t.ann, {"name": "Orc"})
    t.dice.exactly(4, 3, 3, 2, 2)
    await t.ok(t.ann, "attack", target="Orc 1")
    await t.ok(t.ann, "character skill", name="Noise", level=3)
    await erase(t, t.ann)
    await undo(t)
    assert await hp(t, "Orc 1") == [10]


async def test_what_others_aimed_at_the_erased_can_still_be_undone(t):
    await t.fluxon(t.ann, "Fern")
    await t.fluxon(t.ben, "Bo")
    await t.accepted(t.ben, "Bo", intent="Frost", target="Fern")
    await erase(t, t.ann)
    await t.step(t.gm, await undo_offer(t, "Frost"), "Confirm")
    assert not await t.things(Attempt) and not on_disk(t, "Fern")


async def test_actions_that_had_only_the_erased_in_common_are_undone_apart(t):
    await gurps(t, t.ann, "Fern")
    await begin(t, t.ann, {"name": "Orc", "count": 2})
    for target in ("Orc 1", "Orc 2"):
        t.dice.exactly(4, 3, 3, 2, 2)
        await t.ok(t.ann, "attack", target=target)
    await erase(t, t.ann)
    await t.step(t.gm, await undo_offer(t, "Orc 1 · 🎯"), "Confirm")
    assert await hp(t, "Orc 1", "Orc 2") == [10, 4]


async def test_a_finished_group_no_longer_expects_anything_of_its_npcs(t):
    await t.fluxon(t.ann, "Fern")
    await t.fluxon(t.gm, "Imp", npc=True)
    await t.ok(t.ann, "manifest", kind="group", pledge=6)
    await t.step(t.gm, (await t.step(t.gm, t.card(), "GM")).response, "Add NPCs", names="Imp")
    assert "6 Flux Points, and what the NPCs give" in text(t.card())
    await t.step(t.ann, t.card(), "Withdraw")
    assert "6 Flux Points of the players' pledges" in text(t.card())
