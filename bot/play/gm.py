"""A GM's adjustments to sites and characters."""

from bot.play.scene import Scene
from bot.store import campaigns
from bot.store.records import Site
from rules.base import Refusal, given
from rules.character import Character
from rules.sites import needs_a_reason, random_rating
from rules.text import counted


def set_site(scene: Scene, channels: tuple[int, ...], rating: int | None, random: bool, unsafe: bool | None) -> Site:
    """`channels` are the site and its ancestors."""
    scene.require_gm()
    channel = channels[0]
    if campaigns.covering(scene.things.db, channels) != scene.things.campaign:
        raise Refusal("That channel belongs to another campaign. Run this there, or move it with /campaign bind.")
    if random and rating is not None:
        raise Refusal("Give a rating or ask for a random one, not both.")
    site = scene.things.get(Site, str(channel)) or Site(key=str(channel))
    rating = random_rating(scene.die) if random else rating
    if rating is not None:
        reminder = " A place like that needs a reason in the story." if needs_a_reason(rating) else ""
        scene.confide(None, "Site", f"Flux Rating {rating}{', rolled at random' if random else ''}.{reminder}")
    if unsafe is not None:
        scene.confide(None, "Site", "Unsafe: no swapping spells." if unsafe else "Safe for swapping spells.")
    return scene.things.put(site.but(**given(rating=rating, unsafe=unsafe))) if scene.told else site


def set_points(scene: Scene, character: Character, change: int | None, basic: int | None) -> None:
    scene.require_gm()
    fluxon = character.as_fluxon()
    standing = f"{counted(fluxon.points, 'Flux Point')} of a basic {fluxon.basic_points:,}"
    if change is None and basic is None:
        raise Refusal(f"{character.name} has {standing}. Give change to adjust the balance, or basic to set the total.")
    fluxon = fluxon.but(points=fluxon.points + (change or 0), **given(basic_points=basic))
    scene.things.put(character.but(fluxon=fluxon))
    granted = f"{change:+,} from the GM. " if change else ""
    scene.tell(character, "Flux Points", detail=f"{granted}Now {fluxon.points:,}, basic {fluxon.basic_points:,}.")


def set_slots(scene: Scene, character: Character, extra: int) -> None:
    scene.require_gm()
    arcanist = character.as_arcanist().but(bonus_slots=extra).fitted()
    scene.things.put(character.but(arcanist=arcanist))
    scene.tell(character, "Slots", detail=f"{counted(arcanist.slots, 'slot')}, {extra} of them from the GM.")
