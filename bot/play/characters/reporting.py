"""This module reports every change that a player makes to their sheet.

The GMs can read each change, and if the character is in a fight, its table is told as well.
"""

from typing import Any, NamedTuple

from bot.play.characters import merging
from bot.play.core.figures import figure, some
from bot.play.core.pages import Page, page_of
from bot.play.core.scene import Scene
from bot.play.fighters import lookup
from bot.store.journal import journal
from bot.store.journal.entries import SHEET_CHANGED, SHEET_CHANGES_READ, Entry
from rules.base import Refusal
from rules.characters.character import Character
from rules.combat import harm
from rules.flux.points import most_rolled
from rules.notes import Note, say
from rules.wording import LONGEST_VALUE, Said, phrase

MOST_LISTED = 40
"""An import can change thousands of figures. A card lists this many, and those that count in a fight come first."""
_FIRST = ("gauges", "basics", "fluxon", "arcanist", "items", "counters", "attacks", "attributes", "gear")
PAGE = 10


def _figures(character: Character) -> dict[tuple[str, str], Any]:
    """Return all that a player can set on a sheet, by list and name."""
    gauges = {"name": character.name, "hp": character.hp, "fp_now": character.fp}
    if character.fluxon:
        gauges["points"] = character.fluxon.points
        gauges["basic_points"] = character.fluxon.basic_points
    if character.arcanist:
        gauges["reserve_now"] = character.arcanist.reserve
    figures = {("gauges", name): value for name, value in gauges.items() if value is not None}
    figures |= merging.figures(character)
    figures |= {("based_on", name): phrase("sheets.based", on=base) for name, base in character.based_on.items()}
    return figures | {("psi", name): phrase("sheets.psi") for name in character.psi}


def _differences(before: Character | None, after: Character) -> list[Said]:
    """Return a phrase for each figure that differs, with those that count in a fight first."""
    old, new = _figures(before) if before else {}, _figures(after)
    changed = [place for place in new | old if place not in old or place not in new or old[place] != new[place]]
    changed.sort(key=lambda place: _FIRST.index(place[0]) if place[0] in _FIRST else len(_FIRST))
    differences = []
    for place in changed:
        group, name = place
        if before is None:
            differences.append(figure(name, new[place]))
        elif group == "items" or (place in old and place in new):
            differences.append(phrase("sheets.change", name=name, old=old.get(place, 0), new=new.get(place, 0)))
        elif place in new:
            differences.append(phrase("sheets.gained", figure=figure(name, new[place])))
        else:
            differences.append(phrase("sheets.lost", figure=figure(name, old[place])))
    return differences


def _unlisted(differences: list[Said]) -> list[str]:
    """Return, in pieces, the text of those that no card lists. As facts they would slow down every page of history."""
    text = "\n".join(map(str, differences[MOST_LISTED:]))
    return [text[start : start + LONGEST_VALUE] for start in range(0, len(text), LONGEST_VALUE)]


def in_full(note: Note) -> list[str]:
    """Return a line for every change that a note holds."""
    listed, unlisted = (note.values.get(name, ()) for name in ("figures", "unlisted"))
    if not (isinstance(listed, tuple) and isinstance(unlisted, tuple)):
        return [note.text]
    return [*map(str, listed), *"".join(map(str, unlisted)).splitlines()]


def _tell_fight(scene: Scene, before: Character, after: Character) -> None:
    """Tell the table of the character's fight, if they are in one, that their sheet has changed."""
    if (encounter := lookup.of(scene, after)) is None:
        return
    # A public reply would show the figures that were typed.
    scene.discreet = True
    scene.site = lookup.home(scene, encounter) or scene.site
    hit_points = {}
    if (before.hp, before.max_hp) != (after.hp, after.max_hp):
        hit_points = {"old_hp": before.hp, "old_max_hp": before.max_hp, "hp": after.hp, "max_hp": after.max_hp}
    scene.tell(after, say("sheets.changed_in_fight", **hit_points))


def _alert_to_many_points(scene: Scene, before: Character | None, after: Character) -> None:
    """Call the GMs at once if a new fluxon has unusually many Flux Points. A roll counts, since traits multiply it."""
    if after.fluxon and not (before and before.fluxon):
        points = max(after.fluxon.points, after.fluxon.basic_points)
        if points > most_rolled():
            scene.alert(after, say("sheets.many_points", points=points, most=most_rolled()))


def report(scene: Scene, *, table_knows: bool = False) -> None:
    """Record what this action changed on a player's sheet. With `table_knows`, its own card has said so.

    Every way of changing a sheet ends here, so this is also where a player is kept from raising the dead.
    """
    if scene.is_gm:
        return
    for _, was, after in list(scene.things.changed()):
        before = was if isinstance(was, Character) else None
        if before and after is None:
            scene.confide(before, say(SHEET_CHANGED, deleted=True))
        if not isinstance(after, Character):
            continue
        if before and harm.is_dead(before) and after.hp > before.hp:
            raise Refusal("{name} is past healing, and only a GM can raise their HP. Ask one.", name=before.name)
        differences = _differences(before, after)
        if not differences:
            continue
        listed = some("figures", differences, MOST_LISTED)
        scene.whisper(after, say(SHEET_CHANGED, new=before is None, unlisted=_unlisted(differences), **listed))
        _alert_to_many_points(scene, before, after)
        if before and not table_knows:
            _tell_fight(scene, before, after)


class Unread(NamedTuple):
    """An Unread is one page of the changes that no GM has put away."""

    page: Page[int]
    """This holds the numbers of the changes' journal entries, newest first."""
    changes: list[tuple[Entry, Note]]
    newest: int
    """This is the number of the journal entry of the newest unread change on any page."""


def _unread_numbers(scene: Scene) -> list[int]:
    scene.require_gm()
    put_away = journal.standing_under(scene.things, SHEET_CHANGES_READ, after=0)
    return journal.standing_under(scene.things, SHEET_CHANGED, after=max(put_away, default=0))


def unread(scene: Scene, page: int = 0) -> Unread:
    """Return one page of the changes that no GM has put away. Refuse a caller who is not a GM."""
    numbers = _unread_numbers(scene)
    shown = page_of(numbers, page, PAGE)
    entries = filter(None, (journal.entry(scene.things, number) for number in shown.items))
    changes = [(entry, note) for entry in entries for note in entry.story if note.say == SHEET_CHANGED]
    return Unread(shown, changes, max(numbers, default=0))


def put_away(scene: Scene, newest: int) -> bool:
    """Mark every change as read, and return whether that was done.

    It is not done if a change has come since the one numbered `newest`, because no GM has seen that change.
    """
    waiting = _unread_numbers(scene)
    if not waiting:
        raise Refusal("That has already been dealt with.", "See what is left with `/gm inbox`.")
    if max(waiting) > newest:
        return False
    scene.confide(None, say(SHEET_CHANGES_READ, count=len(waiting)))
    return True
