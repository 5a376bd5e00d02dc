"""The largest fight, with the longest and oddest names, inside Discord's limits."""

import pytest

from bot.cards.combat.forms import attack_form, cast_form
from bot.cards.combat.outcome import after_attack
from bot.cards.encounter import after_next, tracker_card
from bot.cards.story import told
from bot.cards.words import TEXT, size
from bot.chat import render
from bot.play import casting, characters, combat
from bot.play.combat import targets
from bot.play.tracker import tracker
from rules.arcanist.arcanist import MAX_TARGETS, Arcanist
from rules.arcanist.spell import Spell
from rules.character import MAX_HP, Character
from rules.combat.fighting import MAX_CONDITIONS, MAX_DURATION, Condition, Fighting
from rules.encounter import MAX_COMBATANTS
from rules.gear import MAX_ATTACKS, Attack
from tests.game import GM, Game, fits


@pytest.mark.parametrize("filler", ["😀", "*", "@"])
def test_fifty_combatants_with_ten_conditions_each(filler):
    def names(count, length=64):
        return [f"{number:03}".ljust(length, filler) for number in range(count)]

    scene = Game(0).scene(GM)
    spells = [
        Spell(name=name, school="Fire", type="Weapon", damage="9d6", description=filler * 2000) for name in names(30)
    ]
    figures = {
        "hp": MAX_HP,
        "max_hp": MAX_HP,
        "arcanist": Arcanist(
            reserve=10_000, max_reserve=10_000, prepared=[scene.things.put(one).name for one in spells]
        ),
        "attacks": [Attack(name=name, damage=filler * 200, level=1000) for name in names(MAX_ATTACKS, 100)],
        "fighting": Fighting(conditions=[Condition(name=name, turns=MAX_DURATION) for name in names(MAX_CONDITIONS)]),
    }
    crowd = [characters.add(scene, True, name=name, **figures) for name in names(MAX_COMBATANTS)]
    scene.shown.update(one.key for one in crowd)
    combat.start(scene)
    for one in crowd:
        combat.join(scene, combat.here(scene), one, -9999.125)
    scene.told.clear()
    turn = after_next(scene, combat.advance(scene, combat.here(scene), None))
    first = scene.things.need(Character, crowd[0].key)
    aims = targets.picked(scene, first, [targets.handle(one) for one in crowd[-MAX_TARGETS:]])
    struck = after_attack(scene, casting.cast_at(scene, first, spells[0], aims, 0, 1000))
    trackers = [tracker_card(tracker(scene, combat.here(scene), whole)) for whole in (False, True)]
    for card in trackers:
        assert size(card.text) <= TEXT and all(f"{number:03}" in card.text for number in range(MAX_COMBATANTS))
    for form in (attack_form(scene, first), cast_form(scene, first)):
        parts = [label["component"] for label in render.modal(form, "id").to_dict()["components"]]
        assert len(parts) <= 5 and all(len(part.get("options", ())) <= 25 for part in parts)
        assert all(
            size(str(value)) <= 100 for part in parts for one in part.get("options", ()) for value in one.values()
        )
    combat.end(scene, combat.here(scene))
    for card in (*trackers, turn.public, *turn.private, struck.public, *struck.private, told(scene).public):
        fits(card)
