"""This module sets a campaign's language, and translates the starter spells and items when it changes."""

import sqlite3
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import TypeVar

from bot.play.commit import record
from bot.play.core import budgeting
from bot.play.core.scene import Caller, Scene
from bot.store import campaigns
from bot.store.records import ONLY, Campaign, House
from rules import budget
from rules.characters.character import MAX_COUNT, Character
from rules.data import own_name, starter_codex, starter_items
from rules.effects.gear import Gear, Item
from rules.effects.line import new_name, renamed
from rules.effects.powers import Power
from rules.gm.tables import Table
from rules.language import languages
from rules.notes import say
from rules.spells.spell import Spell
from rules.wording import phrase

Starter = TypeVar("Starter", Spell, Item)
Names = Mapping[str, str]


_FIELDS_WITH_NAMES = (
    "arcanist.prepared",
    "arcanist.ready_on",
    "arcanist.concentration",
    "items",
    "by_hand",
    "fighting.conditions",
)
"""Only these fields of a character can name a spell or an item."""


def _swap(scene: Scene, starters: Callable[[str], Sequence[Starter]], language: str) -> dict[str, str]:
    """Replace the starter spells or items with those of `language`, and return each new name by the old one.

    One that a GM has changed stays as it is, and so does one whose new name is taken.
    """
    things, names = scene.things, {}
    for other in languages():
        for old, new in zip(starters(other), starters(language), strict=True):
            model = type(old)
            if things.peek(model, old.key) == old != new and (new.key == old.key or not things.peek(model, new.key)):
                things.drop(old)
                names[old.name] = things.put(new).name
    return names


def _in_step(scene: Scene, character: Character, spells: Names, items: Names) -> Character:
    """Return the character with the new names of the spells and items that were replaced."""
    if arcanist := character.arcanist:
        gathering = arcanist.concentration
        if gathering and gathering.spell.name in spells:
            gathering = gathering.but(spell=scene.things.named(Spell, spells[gathering.spell.name])[0])
        arcanist = arcanist.but(
            prepared=tuple(dict.fromkeys(new_name(name, spells) for name in arcanist.prepared)),
            ready_on={new_name(name, spells): turn for name, turn in arcanist.ready_on.items()},
            concentration=gathering,
        )
    carried: Counter[str] = Counter()
    for name, count in character.items.items():
        carried[new_name(name, items)] += count
    names, fighting = {**spells, **items}, character.fighting
    conditions = [one.but(given=new_name(one.given, names)) if one.given else one for one in fighting.conditions]
    marks = {f"items:{old}": f"items:{new}" for old, new in items.items()}
    return character.but(
        arcanist=arcanist,
        by_hand=character.by_hand and tuple(marks.get(mark, mark) for mark in character.by_hand),
        items={name: min(count, MAX_COUNT) for name, count in carried.items()},
        fighting=fighting.but(conditions=conditions),
    )


def _rename_in_effects(scene: Scene, names: Names) -> None:
    things = scene.things
    models: tuple[type[Spell | Gear | Item | Power], ...] = (Spell, Gear, Item, Power)
    for model in models:
        for one in things.mentioning(model, names, "effects"):
            things.put(one.but(effects=renamed(one.effects, names)))
    for table in things.all(Table):
        things.put(table.but(rows=[row.but(effects=renamed(row.effects, names)) for row in table.rows]))


def switch(scene: Scene, language: str) -> None:
    """Change the campaign's language, and rename its starter spells and items wherever they are named."""
    campaigns.settle_language(scene.things)
    scene.things.put(House(rules=scene.house.but(language=language)))
    spells, items = _swap(scene, starter_codex, language), _swap(scene, starter_items, language)
    if names := spells | items:
        _rename_in_effects(scene, names)
        with budgeting.on_renaming():
            for character in scene.things.mentioning(Character, names, *_FIELDS_WITH_NAMES):
                scene.things.put(_in_step(scene, character, spells, items))
    scene.aloud()


def take_from_first_gm(scene: Scene) -> None:
    """Give the server's first campaign the caller's language, if it still awaits one and they are its first GM.

    That campaign is made before it has a GM, so its language has to wait for theirs.
    """
    campaign, language = scene.things.peek(Campaign, ONLY), scene.caller.language
    first = campaign is not None and campaign.gms[:1] == (scene.caller.user,)
    if first and campaigns.settle_language(scene.things) and language != scene.language:
        # Nobody asked for this change, so it must not be what refuses their command.
        budget.lift()
        switch(scene, language)
        scene.undoable = False
        scene.tell(None, say("house.changed", rules=[phrase("house.language", value=own_name(language))]))


def before_acting(db: sqlite3.Connection, caller: Caller, campaign: int | None) -> None:
    """Settle the language of the server's first campaign before the caller's action, if it is theirs to settle.

    This is recorded as an action of its own, so that undoing the GM's first move does not take the language back. Once
    the language is settled, this costs one small query and reads no campaign.
    """
    if campaigns.awaits_language(db):
        scene = Scene(db, replace(caller, interaction=0), campaign)
        take_from_first_gm(scene)
        if scene.told:
            record(scene, "campaign rules")
