"""Draw the tokens of those who fight. Whatever a colour says of one, its shape says too."""

import math
from collections.abc import Iterable, Sequence

from PIL import Image, ImageDraw

from bot.cards.core.map_view import Token
from bot.chat.maps.crop import Crop
from bot.chat.maps.lettering import font, size_that_fits
from rules.effects.clauses import Side
from rules.maps.cells import Point

DARK, WHITE, GOLD, FALLEN, WOUND = "#17151a", "#ffffff", "#ffd21f", "#55575e", "#ff5040"
FILLS: dict[Side, str] = {"party": "#1560d4", "enemy": "#c4231f", "neutral": "#1c7a45"}
GHOSTLY = 150
"""The body of a hidden token has this opacity, out of 255."""
SMOOTHING = 2
"""Pillow draws jagged shapes, so a token is drawn this many times as large and then reduced."""
SPRITE_CELLS = 2
"""A token is drawn on a square of this many cells, since the marks of whoever is up reach beyond their own."""


def _polygon(corners: int, radius: float, turn: float) -> list[Point]:
    angles = (math.tau * (corner + turn) / corners for corner in range(corners))
    return [(radius * math.sin(angle), -radius * math.cos(angle)) for angle in angles]


SHAPES: dict[Side, list[Point]] = {
    "party": _polygon(48, 0.48, 0),
    "enemy": _polygon(4, 0.63, 0.5),
    "neutral": _polygon(6, 0.54, 0),
}
"""These are the corners of a circle, a square and a hexagon, in cells from the token's centre."""


class _Sprite:
    """A _Sprite is a clear square that one token is drawn on. It is measured in cells from its centre."""

    def __init__(self, cell_pixels: int) -> None:
        self.unit = cell_pixels * SMOOTHING
        self.picture = Image.new("RGBA", (self.unit * SPRITE_CELLS,) * 2)
        self.pen = ImageDraw.Draw(self.picture)

    def at(self, points: Iterable[Point], scale: float = 1) -> list[Point]:
        middle = self.picture.width / 2
        return [(middle + x * scale * self.unit, middle + y * scale * self.unit) for x, y in points]

    def fill(self, shape: Iterable[Point], colour: str | tuple[int, ...], scale: float = 1) -> None:
        self.pen.polygon(self.at(shape, scale), colour)

    def line(self, points: Iterable[Point], colour: str, thickness: float) -> None:
        self.pen.line(self.at(points), colour, round(thickness * self.unit))


def _draw_up(sprite: _Sprite, shape: list[Point]) -> None:
    """Draw the gold ring round whoever is up, and the pointer above them."""
    sprite.fill(shape, DARK, 1.34)
    sprite.fill(shape, GOLD, 1.26)
    sprite.fill([(-0.33, -0.96), (0.33, -0.96), (0, -0.5)], DARK)
    sprite.fill([(-0.24, -0.91), (0.24, -0.91), (0, -0.58)], GOLD)


def _draw_body(sprite: _Sprite, token: Token) -> None:
    shape = SHAPES[token.side]
    colour = FALLEN if token.health == "out" else FILLS[token.side]
    sprite.fill(shape, DARK)
    sprite.fill(shape, WHITE, 0.93)
    if token.is_hidden:
        # Clear wedges break the rim into dashes, and the body then covers their middles.
        rays = _polygon(24, 0.7, 0.5)
        for one, other in zip(rays[::2], rays[1::2], strict=True):
            sprite.fill([(0, 0), one, other], (0, 0, 0, 0))
        sprite.fill(shape, f"{colour}{GHOSTLY:02x}", 0.78)
    else:
        sprite.fill(shape, colour, 0.83)


def _draw_health(sprite: _Sprite, token: Token) -> None:
    """Cross out a token that is out, and put a half-empty bar at the foot of one that is hurt."""
    if token.health == "out":
        for colour, reach, thickness in ((DARK, 0.47, 0.17), (WOUND, 0.44, 0.1)):
            for slope in (reach, -reach):
                sprite.line([(-reach, -slope), (reach, slope)], colour, thickness)
    elif token.health == "hurt":
        sprite.line([(-0.48, 0.39), (0.48, 0.39)], WHITE, 0.26)
        sprite.line([(-0.44, 0.39), (0.44, 0.39)], DARK, 0.18)
        sprite.line([(-0.44, 0.39), (0, 0.39)], WOUND, 0.18)


def _draw_label(sprite: _Sprite, token: Token) -> None:
    size = min(round(sprite.unit * 0.62), size_that_fits(token.label, sprite.unit * 0.8))
    (middle,) = sprite.at([(0, -0.04 if token.health == "hurt" else 0)])
    rim = round(sprite.unit * 0.03)
    sprite.pen.text(middle, token.label, WHITE, font(size), anchor="mm", stroke_width=rim, stroke_fill=DARK)


def _drawn(token: Token, cell_pixels: int) -> Image.Image:
    sprite = _Sprite(cell_pixels)
    if token.is_up:
        _draw_up(sprite, SHAPES[token.side])
    _draw_body(sprite, token)
    _draw_health(sprite, token)
    _draw_label(sprite, token)
    return sprite.picture.reduce(SMOOTHING)


def draw_tokens(floor: Image.Image, crop: Crop, tokens: Sequence[Token]) -> None:
    """Draw those who are out first, and then whoever is up, whose ring and pointer must cover no neighbour."""
    stood_on = {token.cell for token in tokens if token.health != "out"}
    for token in sorted(tokens, key=lambda token: (token.health != "out", not token.is_up)):
        if not crop.has(token.cell):
            continue
        centre, cell_pixels = token.cell.centre, crop.cell_pixels
        if token.health == "out" and token.cell in stood_on:
            # At full size, its cross would seem to belong to whoever stands on it.
            centre, cell_pixels = (token.cell.x + 0.92, token.cell.y + 0.08), cell_pixels // 2
        sprite, (x, y) = _drawn(token, cell_pixels), crop.pixel_at(centre)
        floor.paste(sprite, (x - sprite.width // 2, y - sprite.height // 2), sprite)
