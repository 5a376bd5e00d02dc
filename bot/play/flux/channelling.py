"""This module plays drawing Power and letting it go, and keeps the quirks that channelling leaves."""

from bot.play.core import inbox_items, roster
from bot.play.core.scene import Audience, Scene
from bot.play.fighters import sustaining
from bot.store.records import InboxItem
from rules.base import Refusal
from rules.characters.character import Character
from rules.flux import channelling
from rules.flux.fluxon import Channelling
from rules.notes import say
from rules.text import fold, match, suggestion
from rules.wording import Said, phrase


def _audience_of(drawn: Channelling) -> Audience:
    return Audience.of(hidden=drawn.unseen)


def channel(scene: Scene, character: Character, extra: int) -> Character:
    """Spend a character's hold to roll Power and duration with `extra` dice, then store and return the character."""
    fluxon = character.as_fluxon()
    drawn, power, duration = channelling.channel(fluxon, scene.site, scene.rating, extra, scene.die)
    seen = scene.tell(character, say("channelling.power"), roll=power).public
    figures = {"power": drawn.power, "turns": drawn.duration, "penalty": drawn.penalty or None, "risk": drawn.risk}
    scene.tell(character, say("channelling.duration", steady=not drawn.penalty, **figures), Audience.GMS, roll=duration)
    return roster.acted(scene, character, fluxon=fluxon.let_go().but(channelling=drawn.but(unseen=not seen)))


def stop(
    scene: Scene, character: Character, drawn: Channelling, why: Said | str, of_npc: Audience | None, lasted: int = 0
) -> Character:
    """End a channelling and what it sustained, then store and return the character.

    However channelling ends, it costs a Will roll, and a failure asks the GMs to name a quirk. `lasted` is how many
    minutes into a move of the clock the end came.
    """
    fluxon, roll = channelling.release(character.as_fluxon(), drawn, character.will, scene.now + lasted, scene.die)
    told = scene.tell(
        character, say("channelling.will", why=why, mark=channelling.quirks_left_by(roll)), of_npc, roll=roll
    )
    if not roll.success:
        inbox_items.leave(scene, "quirk", told.note, told.public is None, severe=roll.fumble)
    scene.things.put(character.but(fluxon=fluxon))
    sustaining.end(scene, sustaining.source_of(character))
    return scene.things.need(Character, character.key)


def release(scene: Scene, character: Character) -> Character:
    """End a character's channelling, and let go of their find and hold. Refuse if they have none of these."""
    fluxon = character.as_fluxon()
    if fluxon.channelling:
        character = stop(scene, character, fluxon.channelling, phrase("channelling.released"), None)
    elif fluxon.hold or fluxon.find:
        scene.tell(character, say("channelling.let_go"))
    else:
        raise Refusal("{character} has nothing to let go of.", "Start with `/flux find`.", character=character.name)
    return roster.acted(scene, character, fluxon=character.as_fluxon().let_go())


def end_turn(scene: Scene, character: Character) -> Character:
    """Pass one turn of a character's channelling, rolling to renew it if it runs out, and return the character.

    The caller must store them.
    """
    if character.fluxon is None or character.fluxon.channelling is None:
        return character
    drawn = character.fluxon.channelling
    left, roll = channelling.end_turn(character.fluxon, drawn, scene.die)
    if roll:
        note = say("channelling.renewed", turns=drawn.duration, power=drawn.power) if left else say("channelling.spent")
        scene.tell(character, note, _audience_of(drawn), roll=roll)
    if left is None:
        return stop(scene, character, drawn, phrase("channelling.ended"), _audience_of(drawn))
    return character.but(fluxon=character.fluxon.but(channelling=left))


def outlast(scene: Scene, character: Character, minutes: int, on_clock: bool) -> Character:
    """Pass those minutes of a character's channelling, with its renewals, and return the character.

    With `on_clock`, the rest of the fluxon's time passes too, before and after the channelling ends.
    """

    def aged(one: Character, since: int, until: int) -> Character:
        return one.after(until - since, scene.now + until, scene.house) if on_clock else one

    if (fluxon := character.fluxon) is None:
        return character
    if (drawn := fluxon.channelling) is None:
        return aged(character, 0, minutes)
    left, lasted, roll = channelling.outlast(fluxon, drawn, minutes, scene.house if on_clock else None, scene.die)
    character = aged(character.but(fluxon=fluxon.but(channelling=left)), 0, lasted)
    if roll:
        scene.tell(character, say("channelling.last_renewal"), _audience_of(drawn), roll=roll)
    if left:
        scene.tell(character, say("channelling.outlasted", power=left.power, turns=left.left))
    else:
        why = phrase("channelling.ran_out", minutes=lasted or None)
        character = stop(scene, character, drawn, why, _audience_of(drawn), lasted if on_clock else 0)
    return aged(character, lasted, minutes)


def add(scene: Scene, character: Character, *quirks: str, answering: InboxItem | None = None) -> None:
    """Give a character quirks, as a GM. That also answers a failed Will roll that was waiting for a quirk."""
    scene.require_gm()
    character = scene.things.put(character.but(quirks=(*character.quirks, *quirks)))
    scene.tell(character, say("gm.quirk", quirks=character.quirks[-len(quirks) :]))
    waiting = (item for item in scene.things.all(InboxItem) if item.kind == "quirk" and item.who == character.key)
    if item := answering or next(waiting, None):
        scene.things.drop(item)


def remove(scene: Scene, character: Character, quirk: str) -> None:
    """Take a quirk from a character, as a GM. Refuse if they have no such quirk."""
    scene.require_gm()
    # Autocomplete can send only the first hundred characters.
    name = match(quirk, character.quirks) or next(
        (known for known in character.quirks if fold(known[:100]) == fold(quirk)), None
    )
    if name is None:
        raise Refusal(
            "{character} has no such quirk.{hint}",
            "See `/character show`.",
            character=character.name,
            hint=suggestion(quirk, character.quirks),
        )
    index = character.quirks.index(name)
    scene.things.put(character.but(quirks=character.quirks[:index] + character.quirks[index + 1 :]))
    scene.tell(character, say("gm.quirk_removed", quirk=name))
