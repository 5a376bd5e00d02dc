"""This module writes an item in the codex, counts how many are carried, and makes one a source of strikes."""

from dataclasses import dataclass
from typing import Any

from bot.play.characters.editing import on_sheet
from bot.play.combat import attacks
from bot.play.combat.completions import aims
from bot.play.combat.performing import Source, perform
from bot.play.combat.strikes import Deed
from bot.play.combat.targets import Wanted
from bot.play.core import entries, roster
from bot.play.core.codex_items import codex_item, item_key
from bot.play.core.completions import Choices, among, known_to_caller
from bot.play.core.figures import tell_removed
from bot.play.core.scene import Scene
from bot.play.fighters import lookup, telling
from bot.play.fighters.spell_telling import to_announce
from rules.base import Refusal
from rules.characters.character import Character
from rules.combat import sources
from rules.combat.actions import SourceKind, TurnEnd
from rules.combat.strike import Strike
from rules.combat.sums import Fighter
from rules.effects import line
from rules.effects.amounts import amount_in
from rules.effects.gear import Item
from rules.effects.words import left_in_words
from rules.language import later
from rules.notes import say
from rules.text import by_fingerprint, fold, nearest, suggestion, tidy


def _read_damage(typed: str) -> str | None:
    """Return an item's damage as it is stored. Refuse anything but bare dice or a number that is not negative."""
    if not typed:
        return None
    amount = amount_in(typed)
    is_all_of_it = amount.replace(" ", "") == fold(typed).replace(" ", "")
    if not is_all_of_it or amount.startswith("-"):
        raise Refusal(
            'An item\'s damage is dice or a number that is not negative, such as 2d6+3, and "{typed}" is not.',
            "Anything more goes in effects, as in hurt 3d cr or hurt 1d4 per turn: see `/help effects`.",
            typed=typed,
        )
    return amount


def _read_fields(typed: dict[str, str]) -> dict[str, Any]:
    """Return an item's fields from what a GM typed. The word "none" clears a field."""
    fields: dict[str, Any] = {field: "" if fold(text) == "none" else text for field, text in typed.items()}
    if "effects" in fields:
        fields["effects"] = line.read(fields["effects"])
    if "damage" in fields:
        fields["damage"] = _read_damage(fields["damage"])
    return fields


def _in_codex(scene: Scene, name: str, advice: str) -> Item:
    item = scene.things.get(Item, item_key(scene, name))
    if item is None:
        hint = suggestion(name, known_to_caller(scene, Item))
        raise Refusal("The codex has no item called {name}.{hint}", advice, name=tidy(name), hint=hint)
    return item


def write(scene: Scene, name: str, typed: dict[str, str]) -> Item:
    """Let a GM add an item, or change the given fields of one, and return it."""
    scene.require_gm()
    if not typed:
        return _in_codex(scene, name, later("To add it, give its effects, damage or description too."))
    old = scene.things.get(Item, item_key(scene, name))
    fields = _read_fields(typed)
    new = (old or Item(name=name)).but(**fields)
    if "resist" in fields and new.resist and not new.damage:
        raise Refusal("Resist is what an item's damage meets, and this has none. Give damage too, or leave resist out.")
    if new != old:
        # Nobody has compared its description with what it does now.
        new = new.but(left=None)
    entries.write(scene, new, fields.get("effects", ()))
    scene.confide(None, say("items.written", changed=new.name) if old else say("items.written", added=new.name))
    return new


def remove(scene: Scene, name: str) -> None:
    """Let a GM remove an item from the codex. Whoever carries one keeps it."""
    scene.require_gm()
    gone = _in_codex(scene, name, later("Pick one from the list."))
    scene.things.drop(gone)
    scene.confide(None, say("items.removed", name=gone.name))


def _on_sheet(character: Character, typed: str) -> str:
    """Return the name under which a character carries an item, or refuse because they have none."""
    return character.item_called(typed) or on_sheet(character, typed, character.items, "item")


def set_count(scene: Scene, character: Character, name: str, count: int) -> Character:
    """Set how many of an item a character carries, and return the character. A count of 0 removes it."""
    if not count:
        name = _on_sheet(character, name)
        return tell_removed(scene, character.with_item_count(name, 0), name)
    item = codex_item(scene, name)
    name = character.item_called(name) or (item.name if item else tidy(name))
    character = character.with_item_count(name, count).marking("items", name)
    hint = None if item else nearest(name, known_to_caller(scene, Item))
    scene.whisper(character, say("items.carried", name=name, count=count, unknown=not item, nearest=hint))
    return scene.things.put(character)


def who_uses(scene: Scene, name: str | None, hidden: bool | None) -> Character:
    """Return who uses an item. Unless `hidden` says otherwise, an NPC on the tracker does so in public."""
    return lookup.taking_part(scene, attacks.who_casts(scene, name, hidden), hidden=hidden)


def require_some(character: Character) -> None:
    """Refuse a character who carries no items."""
    if not character.items:
        raise Refusal(
            "{character} carries no items.", "Give them one with `/character item`.", character=character.name
        )


def carried(scene: Scene, character: Character, typed: str) -> Item:
    """Return the carried item that was typed. One that the codex lacks has only its name."""
    require_some(character)
    name = _on_sheet(character, typed)
    item = scene.things.get(Item, item_key(scene, name))
    return item.but(name=name) if item else Item(name=name)


def on_menu(scene: Scene, character: Character, key: str) -> Item:
    """Return the carried item that was picked from a menu."""
    name = by_fingerprint(key, character.items)
    if name is None:
        raise Refusal(
            "{character} no longer has that item. Press Use again to see what they have.", character=character.name
        )
    return carried(scene, character, name)


@dataclass(frozen=True)
class ItemInUse(Source):
    """An item is paid for by using one up."""

    kind = SourceKind.ITEM

    item: Item

    def strike(self, actor: Fighter, *, on_npc: bool) -> Strike | None:
        return sources.of_item(self.item, actor, on_npc=on_npc)

    def pay(self, scene: Scene, actor: Character, deed: Deed) -> Deed:
        item = self.item
        actor = roster.acted(scene, actor.with_item_spent(item.name))
        targets = to_announce(scene, actor, deed.targets, deed.audience)
        scene.tell(actor, say("items.used", item=item.name, targets=targets, count=actor.items.get(item.name, 0)))
        self._tell_what_is_left(scene, actor, is_applied=deed.strike is not None)
        telling.movement_left(scene, actor, item.effects)
        return deed

    def _tell_what_is_left(self, scene: Scene, user: Character, *, is_applied: bool) -> None:
        """Tell what the GM must apply. The table does not hear it of an NPC's item."""
        description = self.item.description
        if not is_applied:
            note = say("items.left", description=description, all=True)
        elif left := left_in_words(self.item.left, described=bool(description)):
            note = say("items.left", description=description, left=left)
        else:
            return
        if user.npc:
            scene.confide(None, note)
        else:
            scene.tell(None, note)


def use(scene: Scene, user: Character, item: Item, wanted: Wanted, ending: TurnEnd = TurnEnd.NO) -> Character:
    """Use up one of an item, and return its user. `ending` counts only if the item is hostile."""
    return perform(scene, user, ItemInUse(item), wanted, ending=ending)


def in_codex(scene: Scene, typed: str, _: str | None) -> Choices:
    """Suggest the codex's items to a GM."""
    scene.require_gm()
    return among("", known_to_caller(scene, Item, typed))


def to_carry(scene: Scene, typed: str, name: str | None) -> Choices:
    """Suggest the items that a character carries, and then the others that the caller knows of."""
    return among(typed, dict.fromkeys((*roster.actor(scene, name).items, *known_to_caller(scene, Item, typed))))


def to_use(scene: Scene, typed: str, name: str | None) -> Choices:
    """Suggest the items that a character carries."""
    return among(typed, who_uses(scene, name, None).items)


def is_hostile(scene: Scene, name: str) -> bool:
    """Return whether using the item of that name is an attack."""
    item = codex_item(scene, name)
    strike = sources.of_item(item) if item else None
    return strike is not None and strike.is_hostile


def targets(scene: Scene, typed: str, character: str | None) -> Choices:
    """Complete the last name in a list of targets, with friends first if the carried item that was chosen is help."""
    name = str(scene.caller.filled_in.get("item", ""))
    return aims(scene, typed, character, lambda user: bool(user.item_called(name)) and not is_hostile(scene, name))
