"""This module makes a GM's adjustments to sites, characters and house rules, and keeps their secret notes."""

from typing import Any
from zlib import crc32

from bot.play.core.scene import Audience, Scene
from bot.store import campaigns
from bot.store.records import GmNote, Site, SlotLoan
from rules.base import Refusal, given
from rules.characters.character import Character
from rules.clock import DAY, HOUR, lapsed, lasting
from rules.data import own_name
from rules.flux.sites import needs_a_reason, random_rating
from rules.gm.house import HouseRules
from rules.notes import Note, say
from rules.text import PROSE_LENGTH, counted, tidy_prose
from rules.wording import Said, phrase


def set_site(
    scene: Scene,
    channels: tuple[int, ...],
    rating: int | None,
    random: bool,
    unsafe: bool | None,
    hours: int | None = None,
) -> Site:
    """Set a site's Flux Rating or its safety, and return the site. With `hours`, the rating lasts only that long.

    `channels` holds the site's own channel and then its ancestors.
    """
    scene.require_gm()
    channel = channels[0]
    if campaigns.covering(scene.things.db, channels) != scene.things.campaign:
        raise Refusal("That channel belongs to another campaign.", "Run this there, or move it with `/campaign bind`.")
    if random and rating is not None:
        raise Refusal("Give a rating or ask for a random one, not both.")
    if hours and rating is None and not random:
        raise Refusal("Only a Flux Rating can last a number of hours. Give a rating too, or ask for a random one.")
    site = scene.things.get(Site, str(channel)) or Site(key=str(channel))
    rating = random_rating(scene.die) if random else rating
    if rating is not None:
        until = scene.now + hours * HOUR if hours else None
        site = site.but(rating=rating, lapses=lasting(site.rating, site.lapses, until))
        scene.confide(None, say("gm.rated", rating=rating, random=random, until=until, rare=needs_a_reason(rating)))
    if unsafe is not None:
        site = site.but(unsafe=unsafe)
        scene.confide(None, say("gm.safety", unsafe=unsafe, safe=not unsafe))
    return scene.things.put(site) if scene.told else site


def set_points(scene: Scene, character: Character, change: int | None, basic: int | None) -> None:
    """Add `change` to a fluxon's Flux Points, or set their basic total, or do both."""
    scene.require_gm()
    fluxon = character.as_fluxon()
    if change is None and basic is None:
        raise Refusal(
            "{character} has {points} of a basic {basic:,}. "
            "Give change to adjust the balance, or basic to set the total.",
            character=character.name,
            points=counted(fluxon.points, "Flux Point"),
            basic=fluxon.basic_points,
        )
    fluxon = fluxon.but(points=fluxon.points + (change or 0), **given(basic_points=basic))
    scene.things.put(character.but(fluxon=fluxon))
    scene.tell(character, say("gm.points", change=change or None, points=fluxon.points, basic=fluxon.basic_points))


def _with_slots(scene: Scene, character: Character, extra: int, loan: SlotLoan, **values: Any) -> Note:
    """Store an arcanist's extra slots and when they lapse, and return the note that tells of it."""
    before = character.as_arcanist()
    after = before.but(bonus_slots=extra).fitted()
    scene.things.put(character.but(arcanist=after))
    if loan.lapses:
        scene.things.put(loan)
    else:
        scene.things.drop(loan)
    dropped = tuple(name for name in before.prepared if name not in after.prepared)
    until = loan.lapses[-1].at if loan.lapses else None
    return say("gm.slots", slots=after.slots, extra=extra, until=until, dropped=dropped, **values)


def set_slots(scene: Scene, character: Character, extra: int, days: int | None = None) -> None:
    """Give an arcanist `extra` spell slots, for a number of game days or for good."""
    scene.require_gm()
    loan = scene.things.get(SlotLoan, character.key) or SlotLoan(key=character.key, lapses=())
    lapses = lasting(character.as_arcanist().bonus_slots, loan.lapses, scene.now + days * DAY if days else None)
    scene.tell(character, _with_slots(scene, character, extra, loan.but(lapses=lapses)))


def lapse(scene: Scene, audience: Audience) -> None:
    """Put back every rating and number of slots whose time is up."""
    for site in scene.things.all(Site):
        rating, lapses = lapsed(site.rating, site.lapses, scene.now)
        if lapses != site.lapses:
            scene.things.put(site.but(rating=rating, lapses=lapses))
            scene.confide(None, say("clock.site", was=site.rating, rating=rating, inherited=rating is None))
    for loan in scene.things.all(SlotLoan):
        extra, lapses = lapsed(None, loan.lapses, scene.now)
        if extra is not None and (character := scene.things.get(Character, loan.key)) and character.arcanist:
            note = _with_slots(scene, character, extra, loan.but(lapses=lapses), lapsed=True)
            if audience is Audience.GMS:
                scene.whisper(character, note)
            else:
                scene.tell(character, note)


def note_on(scene: Scene, key: str) -> str:
    """Return the GMs' secret note on a character. It is empty for anyone but a GM."""
    if not scene.is_gm:
        return ""
    note = scene.things.peek(GmNote, key)
    return note.text if note else ""


def add_note(scene: Scene, character: Character, text: str) -> None:
    """Add text to the secret note on a character, on a line of its own after what is there."""
    if not (text := tidy_prose(text)):
        raise Refusal("There is nothing to add. Give text, or leave it out to edit or remove the note.")
    whole = f"{note_on(scene, character.key)}\n{text}".strip()
    if len(whole) > PROSE_LENGTH:
        raise Refusal(
            "The note on {character} would pass {prose_length:,} characters.",
            "Run `/gm note` with no text, and press Edit to shorten it.",
            character=character.name,
            prose_length=PROSE_LENGTH,
        )
    set_note(scene, character, whole)


def stamp_of(note: str) -> int:
    """Return a number by which a button or a form can tell later whether the note that it showed has changed."""
    return len(note) << 32 | crc32(note.encode())


def edit_note(scene: Scene, character: Character, text: str, stamp: int) -> None:
    """Replace the note that had that stamp. Lines that any GM has added to it since are kept."""
    present = note_on(scene, character.key)
    shown, added = present[: stamp >> 32], present[stamp >> 32 :]
    if stamp_of(shown) != stamp or (shown and added and not added.startswith("\n")):
        raise Refusal(
            "The note on {character} was changed meanwhile, so nothing was saved.",
            "Read it with `/gm note`, and edit it again.",
            character=character.name,
        )
    set_note(scene, character, f"{text.rstrip()}\n{added.strip()}".strip())


def set_note(scene: Scene, character: Character, text: str) -> None:
    """Replace the secret note on a character, or remove it if the text is empty."""
    scene.require_gm()
    note = GmNote(key=character.key, text=text)
    if note.text:
        scene.confide(character, say("gm.noted", text=scene.things.put(note).text))
    elif scene.things.get(GmNote, character.key):
        scene.things.drop(note)
        scene.confide(character, say("gm.unnoted"))
    else:
        raise Refusal(
            "There is no note on {character} to remove.", "Write one with `/gm note`.", character=character.name
        )


def stated(rules: HouseRules, name: str) -> Said:
    """Return the phrase that states one house rule's value."""
    value = own_name(rules.language) if name == "language" else getattr(rules, name)
    if name == "remind_hours" and not value:
        return phrase("house.remind_hours", never=True)
    return phrase(f"house.{name}", value=int(value) if isinstance(value, bool) else value)
