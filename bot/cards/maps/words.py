"""This module puts a map on a card: its picture, and the same facts in words."""

from collections.abc import Iterator

from bot.cards.core.card import Card, Colour
from bot.cards.core.card import Field as CardField
from bot.cards.core.markdown import FIELD, TEXT, bold, fitted, plain, stack
from bot.cards.maps import view
from bot.play.core.scene import Audience, Scene
from rules.characters.character import Character
from rules.combat.field import Field
from rules.combat.harm import Health, health
from rules.combat.sides import unusual_side
from rules.combat.walking import Walker
from rules.language import figure, tr
from rules.text import shortened
from rules.wording import term

_ROOM_ON_A_TURN_CARD = 400
_LONGEST_NAME = 32


def _facts(field: Field, character: Character) -> Iterator[str]:
    """Yield what a token shows besides its cell."""
    if side := unusual_side(character):
        yield term("combat.stands_as", side)
    if health(character) is not Health.UNHURT:
        yield term("combat.looks", health(character))
    if character.key == field.encounter.current:
        yield tr("is up")
    if character.key not in field.encounter.in_view:
        yield tr("hidden")
    elif not field.is_seen(character):
        yield tr("out of sight")


def _walk_left(walker: Walker | None) -> str:
    if walker is None:
        return ""
    return tr(
        "{name} can walk {metres} m.", name=shortened(walker.character.name, _LONGEST_NAME), metres=walker.metres_left
    )


def _last_seen(field: Field) -> str:
    """Say what the last move or area was, as far as the table saw it."""
    board = field.board
    if len(board.last_way) > 1:
        return tr("Last move: {start} to {end}.", start=board.last_way[0].name, end=board.last_way[-1].name)
    if board.last_area:
        first, last = view.box_round(board.last_area)
        return tr("Last area: between {first} and {last}.", first=first.name, last=last.name)
    return ""


def _alt_text(field: Field, audience: Audience, walker: Walker | None) -> str:
    tokens = (
        " ".join(
            (shortened(one.name, _LONGEST_NAME), field.cell_of(one).name, *(f"({fact})" for fact in _facts(field, one)))
        )
        for one in view.shown_to(field, audience)
    )
    return stack(tr("Battle map."), _walk_left(walker), _last_seen(field), ", ".join(tokens), gap=" ")


def _place(field: Field, character: Character) -> str:
    """Write a name and its cell. On a phone, a line never breaks between a copy's name, its number and its cell."""
    *first, last = plain(shortened(character.name, _LONGEST_NAME)).rsplit(" ", 1)
    place = "\N{NO-BREAK SPACE}".join((*first, last, bold(field.cell_of(character).name)))
    return place if character.key in field.encounter.in_view else tr("{name} (hidden)", name=place)


def with_map(scene: Scene, card: Card, field: Field, audience: Audience, centre: Character | None) -> Card:
    """Add to a card the map round one combatant, and a line that says where everyone is, with the nearest first.

    If that audience does not see the combatant, the map is round the first whom it does.
    """
    shown = view.shown_to(field, audience)
    if not shown:
        return card
    middle = next((one for one in shown if centre and one.key == centre.key), shown[0])
    walker = view.walker_shown(scene, field, audience)
    places = [_place(field, one) for one in sorted(shown, key=lambda one: field.distance(middle, one))]
    words = stack(plain(_walk_left(walker)), fitted(places, _ROOM_ON_A_TURN_CARD, " · "))
    picture = view.view_of(field, audience, walker, _alt_text(field, audience, walker), centre=middle)
    return card.but(fields=(*card.fields, CardField(tr("🗺️ Map"), words)), battle_map=picture)


def _token_line(field: Field, character: Character, label: str) -> str:
    name = plain(shortened(character.name, _LONGEST_NAME))
    return " · ".join((f"`{label}` {name} {field.cell_of(character).name}", *_facts(field, character)))


def map_card(scene: Scene, field: Field, audience: Audience, news: str = "") -> Card:
    """Draw all of a map that an audience knows, with each token's name and cell. `news` is markdown that goes first."""
    if audience is Audience.TABLE and not field.known:
        advice = tr("The party has seen none of it yet. Join the fight with `/combat join` to look around.")
        return Card(title=tr("🗺️ Map"), text=advice, colour=Colour.ARCANE)
    layout, walker, labels = field.layout, view.walker_shown(scene, field, audience), view.labels(field)
    size = tr("A1 to {last}, at {scale} m a cell.", last=layout.last_cell.name, scale=figure(layout.scale, "g"))
    if audience is Audience.GMS or layout.start in field.known:
        size += " " + tr("The party starts at {start}.", start=layout.start.name)
    tokens = [_token_line(field, one, labels[one.key]) for one in view.shown_to(field, audience)]
    doors = [
        f"{field.cell_by_door(door, field.known).name} {term('maps.states', state)}"
        for door, state in view.doors_shown(field, audience).items()
    ]
    heading = stack(news, size, plain(_walk_left(walker)), _last_seen(field))
    return Card(
        title=tr("🗺️ Map"),
        text=stack(heading, fitted(tokens, TEXT - len(heading) - 2) or tr("Nobody is on it yet."), gap="\n\n"),
        fields=(CardField(tr("Doors"), fitted(doors, FIELD, " · ")),) if doors else (),
        colour=Colour.SECRET if audience is Audience.GMS else Colour.ARCANE,
        battle_map=view.view_of(field, audience, walker, _alt_text(field, audience, walker), centre=None),
    )
