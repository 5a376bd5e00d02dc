"""Put a map's picture together, layer by layer, and encode it."""

import io

from PIL import Image, ImageDraw

from bot.cards.core.map_view import MapView
from bot.chat.maps import marks
from bot.chat.maps.crop import Crop
from bot.chat.maps.ground import Ground
from bot.chat.maps.lettering import EDGE
from bot.chat.maps.scenery import scenery_of
from bot.chat.maps.tokens import draw_tokens


def painted(view: MapView, ground: Ground) -> Image.Image:
    crop = Crop.of(view, ground.width, ground.height)
    scenery = scenery_of(ground, crop)
    floor = scenery.floor.copy()
    pen = ImageDraw.Draw(floor, "RGBA")
    marks.draw_doors(pen, crop, view)
    # Whatever is drawn after the fog comes from the view alone, which holds no secret from its reader.
    marks.draw_fog(pen, crop, view)
    marks.draw_solid(pen, crop, view.solid)
    marks.draw_tint(pen, crop, view.walkable, marks.WALKABLE, 50)
    marks.draw_tint(pen, crop, view.last_area, marks.AREA, 95)
    marks.draw_way(pen, crop, view.last_way)
    draw_tokens(floor, crop, view.tokens)
    marks.draw_arrowhead(pen, crop, view.last_way)

    left, top = scenery.beside.width, scenery.above.height
    picture = Image.new("RGB", (left + floor.width, top + floor.height), EDGE)
    picture.paste(scenery.above, (left, 0))
    picture.paste(scenery.beside, (0, top))
    picture.paste(floor, (left, top))
    return picture


def encoded(picture: Image.Image) -> bytes:
    file = io.BytesIO()
    # Subsampling would blur the red and blue of small tokens.
    picture.save(file, "JPEG", quality=80, subsampling=0)
    return file.getvalue()


def jpeg(view: MapView, ground: Ground) -> bytes:
    return encoded(painted(view, ground))
