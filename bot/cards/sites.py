"""A GM's card for a site."""

from bot.cards.card import Card, Colour
from bot.cards.story import story
from bot.cards.words import stack
from bot.play.scene import Scene
from bot.store.records import Site
from rules.clock import moment


def _rating(rating: int | None) -> str:
    return "not set, so its parent's or else 1" if rating is None else f"**{rating}**"


def site_card(scene: Scene, site: Site) -> Card:
    standing = f"<#{site.key}>: Flux Rating {_rating(site.rating)}{', unsafe' if site.unsafe else ''}."
    to_come = (f"⏳ From {moment(lapse.at)}: {_rating(lapse.back_to)}." for lapse in reversed(site.lapses))
    return Card(title="Site", text=stack(standing, *to_come, story(scene.private)), colour=Colour.SECRET)
