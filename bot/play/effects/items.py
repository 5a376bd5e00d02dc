"""Items: writing one in the codex, carrying some and using one."""

from collections.abc import Callable, Sequence
from typing import Any

from bot.play.characters.editing import on_sheet
from bot.play.combat import attacks, completions, strikes, targets, turns
from bot.play.core import roster
from bot.play.core.completions import Choices, among, known_to_caller
from bot.play.core.figures import tell_removed
from bot.play.core.scene import Scene
from bot.play.fighters import copies, lookup, telling
from bot.play.fighters.spell_telling import in_sight
from bot.play.spells import codex
from rules.base import Refusal
from rules.characters.character import Character
from rules.combat import harm
from rules.combat.strike import Strike, of_item
from rules.effects import line
from rules.effects.amounts import amount_in
from rules.effects.gear import MAX_ITEMS, Item
from rules.effects.words import left_in_words
from rules.language import tr
from rules.notes import say
from rules.spells.arcanist import Target
from rules.spells.casting import Cause
from rules.text import fingerprint, fold, match, nearest, suggestion, tidy


def _damage(typed: str) -> str | None:
    if not typed:
        return None
    if (amount := amount_in(typed))[:1] in ("", "-") or amount.replace(" ", "") != fold(typed).replace(" ", ""):
        raise Refusal(
            'An item\'s damage is dice or a number that is not negative, such as 2d6+3, and "{typed}" is not.',
            "Anything more goes in effects, as in hurt 3d cr or hurt 1d4 per turn: see `/help effects`.",
            typed=typed,
        )
    return amount


_READERS: dict[str, Callable[[str], Any]] = {"effects": line.read, "damage": _damage}


def _in_codex(scene: Scene, name: str, advice: str) -> Item:
    if (item := scene.things.get(Item, fingerprint(name))) is None:
        raise Refusal.worded(
            tr(
                "The codex has no item called {name}.{hint}",
                name=tidy(name),
                hint=suggestion(name, known_to_caller(scene, Item)),
            ),
            advice,
        )
    return item


def write(scene: Scene, name: str, typed: dict[str, str]) -> Item:
    """Add an item, or change the given fields of one. "none" clears a field."""
    scene.require_gm()
    old = scene.things.get(Item, fingerprint(name))
    if not typed:
        return _in_codex(scene, name, tr("To add it, give its effects, damage or description too."))
    fields: dict[str, Any] = {field: "" if fold(text) == "none" else text for field, text in typed.items()}
    fields |= {field: read(fields[field]) for field, read in _READERS.items() if field in fields}
    codex.require_inflictable(scene, fields.get("effects", ()))
    if not old and scene.things.count(Item) >= MAX_ITEMS:
        raise Refusal(
            "A codex holds at most {max_items:,} items.", "Remove one with `/gm item` first.", max_items=MAX_ITEMS
        )
    new = (old or Item(name=name)).but(**fields)
    if "resist" in fields and new.resist and not new.damage:
        raise Refusal("Resist is what an item's damage meets, and this has none. Give damage too, or leave resist out.")
    scene.confide(None, say("items.written", **{"changed" if old else "added": new.name}))
    return scene.things.put(new if new == old else new.but(left=None))


def remove(scene: Scene, name: str) -> None:
    scene.require_gm()
    gone = _in_codex(scene, name, tr("Pick one from the list."))
    scene.things.drop(gone)
    scene.confide(None, say("items.removed", name=gone.name))


def set_count(scene: Scene, character: Character, name: str, count: int) -> Character:
    if not count:
        name = on_sheet(character, name, character.items, "item")
        return tell_removed(scene, character.with_item_count(name, 0), name)
    item = scene.things.peek(Item, fingerprint(name))
    name = match(name, character.items) or (item.name if item else tidy(name))
    character = character.with_item_count(name, count).marking("items", name)
    hint = None if item else nearest(name, known_to_caller(scene, Item))
    scene.whisper(character, say("items.carried", name=name, count=count, unknown=not item, nearest=hint))
    return scene.things.put(character)


def who_uses(scene: Scene, name: str | None, hidden: bool | None) -> Character:
    return lookup.taking_part(scene, attacks.who_casts(scene, name, hidden), hidden)


def require_some(character: Character) -> None:
    if not character.items:
        raise Refusal(
            "{character} carries no items.", "Give them one with `/character item`.", character=character.name
        )


def carried(scene: Scene, character: Character, typed: str) -> Item:
    """One that the codex lacks is only a name."""
    require_some(character)
    name = on_sheet(character, typed, character.items, "item")
    return (scene.things.get(Item, fingerprint(name)) or Item(name=name)).but(name=name)


def on_menu(scene: Scene, character: Character, key: str) -> Item:
    if (name := next((one for one in character.items if fingerprint(one) == key), None)) is None:
        raise Refusal(
            "{character} no longer has that item. Press Use again to see what they have.", character=character.name
        )
    return carried(scene, character, name)


def _aimless(scene: Scene, user: Character, item: Item) -> Refusal:
    others = [name for name, one in completions.in_reach(scene, user).items() if one.key != user.key]
    return Refusal.worded(
        tr("{item} needs a target: {names}? Nothing was spent.", item=item.name, names=copies.either(others))
        if others
        else tr("{item} needs a target. Nothing was spent.", item=item.name),
        tr("Use it again with one."),
    )


def _spend(scene: Scene, user: Character, item: Item, aims: Sequence[Target], unseen: bool) -> Character:
    user = roster.acted(scene, user.with_item_spent(item.name))
    named = in_sight(scene, user, aims) if user.npc and not unseen else aims
    scene.tell(user, say("items.used", item=item.name, targets=named, count=user.items.get(item.name, 0)))
    idle = not (item.effects or item.damage)
    if (left := None if idle else left_in_words(item.left, bool(item.description))) or idle:
        note = say("items.left", description=item.description, left=left, all=idle)
        (scene.confide if user.npc else scene.tell)(None, note)
    return user


def _attack_with(scene: Scene, user: Character, item: Item, strike: Strike, aims: Sequence[Target]) -> None:
    user, broken = harm.interrupted(turns.about_to_act(scene, user, at_table=True), Cause.ATTACKING)
    telling.events(scene, user, [*broken])
    _resolve(scene, user, item, strike, aims)


def _resolve(scene: Scene, user: Character, item: Item, strike: Strike, aims: Sequence[Target]) -> None:
    unseen = user.npc and user.key not in scene.shown
    user = _spend(scene, user, item, aims, unseen)
    if strike.attack or strike.effects:
        strikes.resolve(scene, user, strike, aims, 0, unseen)


def use_on(scene: Scene, user: Character, item: Item, aims: Sequence[Target], ends: bool | None) -> Character:
    """`ends` is as for an attack, and counts only if this is one."""
    harm.require_able(user)
    strike = of_item(item, strikes.aims_at_npc(scene, user, aims))
    strikes.require_few_enough(strike, aims)
    if strike.is_friendly:
        if user.encounter:
            lookup.on_card(scene, user.encounter)
        _resolve(scene, user, item, strike, aims)
    elif aims:
        with turns.action(scene, user, ends) as user:
            _attack_with(scene, user, item, strike, aims)
    else:
        raise _aimless(scene, user, item)
    return scene.things.need(Character, user.key)


def use(scene: Scene, user: Character, name: str, target: str) -> Character:
    item = carried(scene, user, name)
    return use_on(scene, user, item, targets.typed(scene, user, target, of_item(item).is_friendly), False)


def in_codex(scene: Scene, typed: str, _: str | None) -> Choices:
    scene.require_gm()
    return among("", known_to_caller(scene, Item, typed))


def to_carry(scene: Scene, typed: str, name: str | None) -> Choices:
    return among(typed, dict.fromkeys((*roster.actor(scene, name).items, *known_to_caller(scene, Item, typed))))


def to_use(scene: Scene, typed: str, name: str | None) -> Choices:
    return among(typed, who_uses(scene, name, None).items)
