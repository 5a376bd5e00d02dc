"""The most of everything, with the longest and oddest names, on every card that lists things."""

import pytest

from bot.cards import live, spells
from bot.cards.attempts import table
from bot.cards.attempts.odds import odds_card
from bot.cards.attempts.table import details
from bot.cards.attempts.wards import wards_card
from bot.cards.characters import sheet
from bot.cards.characters.status import status
from bot.cards.codex_file import import_plan
from bot.cards.combat.tracker import tracker_card
from bot.cards.core.card import Press
from bot.cards.core.notes import told
from bot.cards.history import history
from bot.files.spells.published import CodexFile
from bot.play.attempts import asking, gathering, odds, starting, wards
from bot.play.attempts.targets import Choice
from bot.play.attempts.views import table_view
from bot.play.characters import ready_made
from bot.play.combat import joining
from bot.play.commit import record
from bot.play.core import roster
from bot.play.core.scene import Audience
from bot.play.fighters import lookup
from bot.play.fighters.tracker import tracker
from bot.play.gm import clock
from bot.play.history import reading
from bot.play.spells import importing
from rules.attempts.attempt import Request
from rules.attempts.wards import Ward, WardPlan
from rules.characters.character import Character
from rules.spells.arcanist import Arcanist, Concentration
from rules.spells.spell import Spell
from tests.support.game import GM, Game, fits

pytestmark = pytest.mark.slow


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
    read = CodexFile(spells=many)
    importing.carry_out(scene, read, importing.plan(scene, read))
    plan = importing.plan(
        scene, CodexFile(spells=[one.but(cost=1) for one in many] + [spell.but(name=name) for name in names(400, 60)])
    )
    for card in (
        sheet.sheet(full, "x" * 1200),
        status(scene, full),
        wards_card(scene, wards.listed(scene)),
        spells.spell_card(scene, spell, full),
        spells.listing(scene, None, 0),
        import_plan(plan, 10**19),
    ):
        fits(card)


def test_the_largest_group_and_encounter(scene, names):
    crowd = [ready_made.add_fluxon(scene, name, npc=True) for name in names(100)]
    scene.shown.update(one.key for one in crowd)
    request = Request(intent=names(1, 500)[0], target=names(1, 200)[0])
    in_play = starting.manifest(scene, crowd[0], "group", request, None, (0, 0))
    gathering.add_npcs(in_play, ",".join(one.name for one in crowd[1:]), None)
    fits(odds_card(crowd[0].name, odds.of_attempt(in_play, None, 0, 0), 0, Press("odds$")))
    asking.in_order(in_play)
    in_play.narrate(names(1, 2000)[0], Choice(), sustained=False)
    fight = joining.start(scene)
    for one in crowd[:50]:
        joining.join(scene, lookup.here(scene), scene.things.need(Character, one.key), -10_000)
    record(scene, "test")
    clock.pass_time(scene, 60)
    whole = table_view(in_play, whole=True)
    for card in (
        table.table_card(whole),
        live.for_gm(scene, in_play.attempt),
        *(details(whole, request, page) for page in range(8)),
        tracker_card(tracker(scene, lookup.on_card(scene, fight.key), Audience.GMS)),
        sheet.listing(scene, 0),
        told(scene).public,
        history.history_card(
            reading.stretch(scene, None, ledger=False, skip=0)[0][:1] * reading.PAGE,
            None,
            ledger=False,
            page=0,
            more=True,
        ),
    ):
        fits(card)
