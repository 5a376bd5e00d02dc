"""The largest fight, with the longest and oddest names, inside Discord's limits."""

import pytest

from bot.cards.combat.answers import after_action
from bot.cards.combat.forms import attack_form, cast_form
from bot.cards.combat.tracker import tracker_card
from bot.cards.combat.turns import turn_card
from bot.cards.core.markdown import TEXT, size
from bot.cards.core.notes import told
from bot.chat import render
from bot.play.characters import lifecycle
from bot.play.combat import joining, targets, turns
from bot.play.core import roster
from bot.play.core.scene import Audience
from bot.play.fighters import lookup
from bot.play.fighters.tracker import tracker
from bot.play.spells import casting
from rules.characters.character import MAX_HP, Character
from rules.combat.encounter import MAX_COMBATANTS
from rules.effects.conditions import MAX_CONDITIONS, MAX_DURATION, Fighting
from rules.effects.gear import MAX_ATTACKS, Attack
from rules.spells.arcanist import MAX_TARGETS, Arcanist
from rules.spells.spell import Spell
from tests.support.effects import condition
from tests.support.game import GM, Game, fits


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
        "fighting": Fighting(conditions=[condition(name, turns=MAX_DURATION) for name in names(MAX_CONDITIONS)]),
    }
    crowd = [lifecycle.add(scene, npc=True, name=name, **figures) for name in names(MAX_COMBATANTS)]
    scene.shown.update(one.key for one in crowd)
    joining.start(scene)
    for one in crowd:
        joining.join(scene, lookup.here(scene), one, -9999.125)
    scene.told.clear()
    turns.advance(scene, lookup.here(scene))
    first = scene.things.need(Character, crowd[0].key)
    aims = targets.PickedTargets([roster.handle_of(one) for one in crowd[-MAX_TARGETS:]])
    struck = after_action(scene, casting.cast(scene, first, spells[0], aims, 0, 1000))
    up = [turn_card(scene, lookup.here(scene), audience, scene.private) for audience in Audience]
    trackers = [tracker_card(tracker(scene, lookup.here(scene), audience)) for audience in Audience]
    for card in trackers:
        assert size(card.text) <= TEXT and all(f"{number:03}" in card.text for number in range(MAX_COMBATANTS))
    for form in (attack_form(scene, first), cast_form(scene, first)):
        parts = [label["component"] for label in render.modal(form, "id").to_dict()["components"]]
        assert len(parts) <= 5 and all(len(part.get("options", ())) <= 25 for part in parts)
        assert all(
            size(str(value)) <= 100 for part in parts for one in part.get("options", ()) for value in one.values()
        )
    joining.end(scene, lookup.here(scene))
    for card in (*trackers, *up, struck.public, *struck.private, told(scene).public):
        fits(card)
