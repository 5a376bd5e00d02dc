"""A member's own data."""

from bot.cards.card import Answer, aside
from bot.cards.story import notice
from bot.files.exports import to_json
from bot.files.upload import packed
from bot.play import privacy
from bot.play.scene import Scene


def download(scene: Scene) -> Answer:
    card = notice("Your characters and your play, in every campaign on this server.")
    return aside(card, packed("my-data.json", to_json(privacy.export(scene))))
