"""This module finds the character that someone means, and checks that they may know of them or act as them."""

import re
from collections.abc import Iterator, Sequence
from functools import partial

from bot.play.core.places import Unasked
from bot.play.core.scene import Scene
from bot.store.journal import journal
from bot.store.records import Player
from bot.store.things import Listed
from rules.base import Refusal
from rules.characters.character import Character
from rules.effects.gear import Gear, Loadout
from rules.language import tr
from rules.text import fingerprint, fold, has_words, shortened, suggestion, tidy
from rules.wording import Named

NOBODY = "nobody"
"""This is stored in place of an active character's key when a player has put their character down."""


def active(scene: Scene) -> Character | None:
    """Return the caller's active character, or None if they have none or have put theirs down.

    If the one that they chose is gone or is no longer theirs to play, this is the first of their own by name.
    """
    player = scene.things.peek(Player, str(scene.caller.user))
    if player and player.active == NOBODY:
        return None
    chosen = scene.things.get(Character, player.active) if player else None
    if chosen and scene.controls(chosen.owner):
        return chosen
    own = scene.things.listed(Character, owner=scene.caller.user, limit=1)
    return scene.things.get(Character, own[0].key) if own else None


def make_active(scene: Scene, character: Character) -> None:
    """Store a character as the caller's active one."""
    scene.things.put(Player(key=str(scene.caller.user), active=character.key, name=scene.caller.name))


def put_down(scene: Scene) -> None:
    """Store that the caller has chosen to have no active character."""
    scene.things.put(Player(key=str(scene.caller.user), active=NOBODY, name=scene.caller.name))


def follow_new_name(scene: Scene) -> None:
    """Store the caller's display name if it has changed, since others may type it as a target."""
    # In a DM, Discord gives their account's name rather than their nickname on the server.
    if not scene.caller.channels:
        return
    player = scene.things.peek(Player, str(scene.caller.user))
    if player and scene.caller.name and player.name != scene.caller.name:
        scene.things.put(player.but(name=scene.caller.name))


def ref(character: Character) -> Named:
    """Return a reference to a character, for use as a value in a note."""
    return Named(key=character.key, name=character.name)


def player_of(scene: Scene, owner: int) -> str:
    """Return a player's stored display name, which may be empty, or "NPC" for owner 0."""
    player = scene.things.peek(Player, str(owner))
    if player:
        return player.name
    return "" if owner else tr("NPC")


def handle(key: str, name: str, owner: int) -> str:
    """Return the text that tells a character from a namesake.

    An NPC's key reveals how many NPCs the GM has made, so its handle is made from its name instead.
    """
    return f"#{key if owner else fingerprint(name)}"


def handle_of(character: Character) -> str:
    """Return a character's handle, which is the value of their option in a menu."""
    return handle(character.key, character.name, character.owner)


def label(scene: Scene, name: str, key: str, owner: int) -> str:
    """Return a character's name followed by their player's, to tell namesakes apart.

    If the players share a name too, the labels are numbered.
    """
    player = player_of(scene, owner) or tr("a player")
    alike = [
        one.key for one in scene.things.named(Character, name) if fold(player_of(scene, one.owner)) == fold(player)
    ]
    place = sorted(alike, key=lambda one: (len(one), one)).index(key) + 1 if key in alike and owner else 1
    number = f", {place}" if place > 1 else ""
    return f"{name} ({shortened(player, 28)}{number})"


def called(scene: Scene, name: str) -> list[Character]:
    """Return every character with that name, label or handle, whether or not the caller may know of them."""
    found = scene.things.named(Character, name)
    if name.startswith("#") and not found:
        listed = (one for one in scene.things.listed(Character) if handle(one.key, one.label, one.owner) == name)
        return [scene.things.need(Character, one.key) for one in listed]
    namesakes = (one for at in re.finditer(r" \(", name) for one in scene.things.named(Character, name[: at.start()]))
    return found + [
        one
        for one in namesakes
        if fold(name) == fold(label(scene, one.name, one.key, one.owner))
        or (one.owner and fold(name) == fold(f"{one.name} (#{one.key})"))
    ]


def is_players_name(scene: Scene, typed: str, owner: int) -> bool:
    """Return whether some text is the name of that player, or a mention of them."""
    if not owner:
        return False
    player = fold(player_of(scene, owner))
    return typed == f"<@{owner}>" or (bool(player) and fold(typed) in (player, f"@{player}"))


def is_short_for(scene: Scene, typed: str, name: str, owner: int) -> bool:
    """Return whether some text is a whole word of a character's name, or is their player's name."""
    return has_words(name, typed) or is_players_name(scene, typed, owner)


def maybe_short_for(scene: Scene, typed: str) -> list[str]:
    """Return the key of everyone whose name some text begins or is short for, whether or not the caller knows them."""
    return [
        one.key
        for one in scene.things.listed(Character)
        if fold(one.label).startswith(fold(typed)) or is_short_for(scene, typed, one.label, one.owner)
    ]


def _appearances(scene: Scene, key: str) -> Iterator[dict[int, int]]:
    """Yield, a batch at a time, the places where a character appeared, with the earliest time in that batch."""
    return ({spot.site: spot.at for spot in batch} for batch in journal.spots(scene.things, [f"open:{key}"]))


def has_seen(scene: Scene, key: str) -> bool:
    """Return whether a character has appeared in a place that the caller sees."""
    for places in _appearances(scene, key):
        scene.survey(places)
        if any(scene.sees_past(place, at) for place, at in places.items()):
            return True
    return False


def knows(scene: Scene, character: Character) -> bool:
    """Return whether the caller may know that a character exists."""
    return scene.is_gm or not character.npc or (character.known and has_seen(scene, character.key))


def table_knows(scene: Scene, character: Character) -> bool:
    """Return whether everyone who reads what is told here may know that a character exists."""
    places = (place for some in _appearances(scene, character.key) for place in some)
    return not character.npc or (character.known and any(map(scene.table_sees, places)))


def known(scene: Scene, typed: str = "", limit: int | None = None) -> list[Listed]:
    """List the characters that the caller knows of and whose names contain what was typed."""
    if scene.is_gm:
        return scene.things.listed(Character, typed, limit=limit or -1)
    found, unasked = [], set[int]()
    for one in scene.things.listed(Character, typed, public=True):
        try:
            if one.owner or has_seen(scene, one.key):
                found.append(one)
        except Unasked as more:
            unasked |= more.places
        if len(found) == limit:
            break
    scene.survey(unasked)
    return found


def named(scene: Scene, name: str) -> Character:
    """Return the character of that name whom the caller knows of, preferring their own, or refuse.

    A player who names an NPC that they have never seen gets the same refusal as for a name that nobody has.
    """
    found = [one for one in called(scene, name) if knows(scene, one)]
    found = [one for one in found if one.owner == scene.caller.user] or found
    if not found:
        hint = suggestion(name, (one.label for one in known(scene)))
        raise Refusal(
            "There is no character called {name}.{hint}",
            "See them all with `/character list`.",
            name=tidy(name),
            hint=hint,
        )
    require_one(scene, found)
    return scene.things.need(Character, found[0].key)


def require_one(scene: Scene, found: Sequence[Character]) -> None:
    """Refuse a name that means several characters, and say how to tell them apart."""
    if len(found) > 1:
        labels = tr(" or ").join(label(scene, one.name, one.key, one.owner) for one in found[:5])
        raise Refusal(
            "Several characters are called {found}. Type {labels}, or pick from the list.",
            found=found[0].name,
            labels=labels,
        )


def take_part(scene: Scene, character: Character, hidden: bool = True) -> Character:
    """Return the character, or refuse if the caller may not act as them.

    This also notes on the scene whether an NPC acts in public, and whether a GM is standing in for a player.
    """
    if not scene.controls(character.owner):
        raise Refusal(
            "{character} is not your character: only their player or a GM can act for them.",
            "See yours with `/character list`.",
            character=character.name,
        )
    if character.npc:
        scene.discreet = True
        if not hidden:
            scene.shown.add(character.key)
    elif character.owner != scene.caller.user:
        scene.standing_in = True
    return character


def actor(scene: Scene, name: str | None, hidden: bool = True) -> Character:
    """Return the named character, or else the caller's active one. Refuse if there is none that they may act as."""
    character = named(scene, name) if name else active(scene)
    if character is None:
        if own := scene.things.listed(Character, owner=scene.caller.user, limit=1):
            raise Refusal(
                "You have put your character down, so nobody acts. Give character, such as {own}.",
                "Or take one up again with `/character use`.",
                own=own[0].label,
            )
        raise Refusal(
            "You have no character in this campaign yet.",
            "Take a ready-made one below, or make your own with `/character create`.",
            offer="character",
        )
    return take_part(scene, character, hidden)


def acting(scene: Scene, name: str | None, hidden: bool | None) -> Character:
    """Return who acts, given a command's `character` and `hidden` options. `hidden` is None if it was left out."""
    character = actor(scene, name, hidden is not False)
    if hidden and not character.npc:
        raise Refusal(
            "Only an NPC can act unseen, and {character} is a player's character. Leave hidden out.",
            "To keep something from the table, `/roll` has visibility and `/manifest` has private.",
            character=character.name,
        )
    return character


def if_any(scene: Scene, name: str | None, hidden: bool = True) -> Character | None:
    """Return who acts, or None if nobody is named or active. This is for what can also be done with no character."""
    return actor(scene, name, hidden) if name or active(scene) else None


def from_button(scene: Scene, key: str, number: int | None, hidden: bool = True) -> Character:
    """Return the character on a card, or refuse if they have acted since it was drawn.

    If `number` is None, a card of any age is accepted.
    """
    character = take_part(scene, scene.things.need(Character, key), hidden)
    if number is not None and character.number != number:
        raise Refusal("That button is from an earlier moment, so nothing was rolled or spent.", offer="status", key=key)
    return character


def acted(scene: Scene, character: Character, **changes: object) -> Character:
    """Store a character who has just done something here, which outdates their earlier buttons."""
    return scene.things.put(character.but(number=character.number + 1, site=scene.site, **changes))


def loadout(scene: Scene, character: Character) -> Loadout:
    """Return a character's attacks and protection, with their gear looked up in the campaign's codex."""
    return character.loadout(partial(scene.things.peek, Gear))


def party(scene: Scene) -> list[str]:
    """Return, for a GM only, the keys of the players' characters in the order that they were made."""
    scene.require_gm()
    keys = (one.key for one in scene.things.listed(Character) if one.owner)
    return sorted(keys, key=lambda key: (len(key), key))


def party_characters(scene: Scene, most: int) -> list[Character]:
    """Return, for a GM only, the first of the players' characters, up to `most` of them."""
    return list(scene.things.peek_all(Character, party(scene)[:most]).values())
