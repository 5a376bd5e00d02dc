"""The most of everything, with the longest and oddest names, on every card that lists things."""

import pytest

from bot.cards import campaign, character, encounter, history, live, spells
from bot.cards.attempt import details
from bot.cards.card import Press
from bot.cards.odds import odds_card
from bot.cards.status import status
from bot.cards.story import told
from bot.play import clock, codex, combat, odds, ready_made, roster, wards
from bot.play import history as pages
from bot.play.attempts import contact, gathering, starting
from bot.play.attempts.views import table_view
from bot.play.record import record
from bot.play.tracker import tracker
from rules.arcanist.arcanist import Arcanist, Concentration
from rules.arcanist.spell import Spell
from rules.character import Character
from rules.fluxon.attempt import Request
from rules.fluxon.wards import Ward, WardPlan
from tests.game import GM, Game, fits


@pytest.fixture(params=["😀", "語", "*", "@"])
def names(request):
    return lambda count, length=64: [f"{number:03}".ljust(length, request.param) for number in range(count)]


@pytest.fixture
def scene():
    return Game(0).scene(GM)


def test_a_full_sheet_and_status(scene, names):
    spell = Spell(name=names(1)[0], school=names(1)[0], type="Weapon", cost=10_000, description=names(1, 2000)[0])
    arcanist = Arcanist(
        affinities=dict.fromkeys(names(100), 1000),
        prepared=names(300),
        ready_on=dict.fromkeys(names(300), 9),
        concentration=Concentration(spell=spell),
    )
    full = roster.actor(scene, None).but(
        skills=dict.fromkeys(names(500, 100), 1000),
        psi=names(250, 100),
        attributes=dict.fromkeys(names(50), 1000),
        quirks=names(100, 200),
        arcanist=arcanist,
    )
    for number in range(40):
        scene.things.put(Ward(key=f"a{number}", plan=WardPlan(rating=9999, subjects=names(100)), maker=full.key))
    many = [spell.but(name=name) for name in names(40)]
    codex.import_spells(scene, many)
    plan = codex.plan(scene, [one.but(cost=1) for one in many] + [spell.but(name=name) for name in names(400, 60)])
    for card in (
        character.sheet(full, "x" * 1200),
        status(scene, full),
        campaign.wards_card(scene, wards.listed(scene)),
        spells.spell_card(scene, spell, full),
        spells.listing(scene, None, 0),
        spells.import_plan(plan, 10**19),
    ):
        fits(card)


def test_the_largest_group_and_encounter(scene, names):
    crowd = [ready_made.add_fluxon(scene, name, npc=True) for name in names(100)]
    scene.shown.update(one.key for one in crowd)
    request = Request(intent=names(1, 500)[0], target=names(1, 200)[0])
    ritual = starting.manifest(scene, crowd[0], "group", request, None, (0, 0))
    gathering.add_npcs(ritual, ",".join(one.name for one in crowd[1:]), None)
    fits(odds_card(crowd[0].name, odds.of_attempt(ritual, None, 0, 0), 0, Press("odds$")))
    contact.in_order(ritual)
    ritual.narrate(names(1, 2000)[0])
    fight = combat.start(scene)
    for one in crowd[:50]:
        combat.join(scene, combat.here(scene), scene.things.need(Character, one.key), -10_000)
    record(scene, "test")
    clock.pass_time(scene, 60)
    whole = table_view(ritual, whole=True)
    for card in (
        live.table.table_card(whole),
        live.for_gm(scene, ritual.attempt),
        *(details(whole, request, page) for page in range(8)),
        encounter.tracker_card(tracker(scene, combat.on_card(scene, fight.key), whole=True)),
        character.listing(scene, 0),
        told(scene).public,
        history.history_card(pages.page(scene, None, False, 0)[0][:1] * pages.PAGE, None, False, 0, True),
    ):
        fits(card)
