"""This module draws a GM's view of the players' characters, of the secret notes on them, and of a site."""

from collections.abc import Sequence

from bot.cards.core.card import Answer, Button, Card, Colour, Field, Press, pager
from bot.cards.core.markdown import TEXT, clip, fitted, plain, stack
from bot.cards.core.notes import story
from bot.cards.fighters import conditions_text
from bot.cards.rolls import among_others
from bot.play.core import roster
from bot.play.core.pages import page_of
from bot.play.core.roster import party
from bot.play.core.scene import Scene
from bot.play.gm import adjustments
from bot.store.records import Site
from rules.characters.character import Character
from rules.clock import moment
from rules.combat.harm import is_out
from rules.language import later, tr
from rules.notes import Note
from rules.text import counted

PAGE = 10
ROLLS_A_CARD = 10
_A_ROLL = 400
_AT_A_GLANCE = ("Per", "Will", "HT", later("Dodge"), later("DR"))


def note_card(scene: Scene, character: Character) -> Card:
    """Draw the GMs' secret note on a character, with buttons to write, edit or remove it."""
    text = adjustments.note_on(scene, character.key)
    buttons = (Button(tr("Edit") if text else tr("Write"), Press("note", character.key), "primary"),)
    remove = Button(tr("Remove"), Press("unnote", character.key, adjustments.stamp_of(text)))
    return Card(
        title=tr("🔒 Your note on {character}", character=plain(character.name)),
        text=plain(text) or tr("There is none."),
        footer=tr("Only GMs see it, on this character's cards."),
        colour=Colour.SECRET,
        buttons=(*buttons, remove) if text else buttons,
    )


def _member(scene: Scene, character: Character) -> Field:
    """Return the field that sums up one character's pools, levels and present doings."""
    pools = [tr("HP **{hp:,}/{max_hp:,}**", hp=character.hp, max_hp=character.max_hp)]
    conditions = conditions_text(((one.name, one.turns, one.control) for one in character.fighting.conditions), 80)
    doing = []
    if is_out(character):
        doing.append(tr("**out**"))
    if conditions:
        doing.append(conditions)
    levels = [f"{tr(name)} {character.scores[name]}" for name in _AT_A_GLANCE if name in character.scores]
    if fluxon := character.fluxon:
        pools.append(
            tr("Flux Points **{points:,}/{basic_points:,}**", points=fluxon.points, basic_points=fluxon.basic_points)
        )
        skills = (
            (tr("Awareness"), fluxon.awareness),
            (tr("Mastery"), fluxon.mastery),
            (tr("Affinity"), fluxon.affinity),
        )
        levels += [f"{name} {level}" for name, level in skills if level]
        if fluxon.channelling:
            doing.append(tr("channelling Power {power}", power=fluxon.channelling.power))
        if fluxon.hold:
            doing.append(tr("holding the Flux"))
        if character.mood.biased_until is not None:
            doing.append(tr("the Matrix is biased"))
    if arcanist := character.arcanist:
        pools.append(
            tr(
                "Flux Reserve **{reserve:,}/{max_reserve:,}**",
                reserve=arcanist.reserve,
                max_reserve=arcanist.max_reserve,
            )
        )
        levels += [
            f"{tr('Intelligence')} {character.stat('intelligence')}",
            f"{tr('Perception')} {character.stat('perception')}",
        ]
        if arcanist.concentration:
            doing.append(tr("casting {spell}", spell=plain(arcanist.concentration.spell.name)))
    if character.attempt:
        doing.append(tr("in an attempt"))
    if character.encounter:
        doing.append(tr("in a fight"))
    if character.quirks:
        doing.append(counted(len(character.quirks), "quirk"))
    note = stack(*adjustments.note_on(scene, character.key).splitlines(), gap=" · ")
    rows = (" · ".join(one.replace(" ", "\u00a0") for one in row) for row in (pools, levels))
    counters = fitted([f"{plain(name)}\u00a0**{one}**" for name, one in character.counters.items()], 120, " · ")
    return Field(
        plain(stack(character.name, roster.player_of(scene, character.owner), gap=" · ")),
        clip(stack(*rows, counters, clip(", ".join(doing), 120), note and f"🔒 {clip(plain(note), 160)}"), 460),
    )


def party_card(scene: Scene, number: int) -> Card:
    """Draw page `number` of the GM's summary of the players' characters."""
    page = page_of(party(scene), number, PAGE)
    footer = tr("{characters}. The roll option tests them all in secret.", characters=counted(page.total, "character"))
    return Card(
        title=tr("🔒 The party"),
        text="" if page.total else tr("No player has a character yet. They can take one with `/help`."),
        fields=tuple(_member(scene, one) for key in page.items if (one := scene.things.peek(Character, key))),
        footer=footer if page.total else "",
        colour=Colour.SECRET,
        buttons=pager("party", "", page.number, page.more),
    )


def party_rolls(what: str, notes: Sequence[Note]) -> Answer:
    """Answer with the party's secret rolls, on as many cards as they need."""
    rows = [clip(among_others(note.name, note), _A_ROLL) for note in notes]
    return Answer(
        private=[
            Card(
                title=tr("🔒 {what}, for the party", what=plain(what)),
                text=fitted(rows[start : start + ROLLS_A_CARD], TEXT),
                footer=tr("The players are not told that anything was rolled."),
                colour=Colour.SECRET,
            )
            for start in range(0, len(rows), ROLLS_A_CARD)
        ]
    )


def _rating(rating: int | None) -> str:
    return tr("not set, so its parent's or else 1") if rating is None else f"**{rating}**"


def site_card(scene: Scene, site: Site) -> Card:
    """Draw a site's Flux Rating and safety, and the ratings that it is due to go back to."""
    if site.unsafe:
        standing = tr("<#{channel}>: Flux Rating {rating}, unsafe.", channel=site.key, rating=_rating(site.rating))
    else:
        standing = tr("<#{channel}>: Flux Rating {rating}.", channel=site.key, rating=_rating(site.rating))
    to_come = (
        tr("⏳ From {moment}: {rating}.", moment=moment(lapse.at), rating=_rating(lapse.back_to))
        for lapse in reversed(site.lapses)
    )
    return Card(title=tr("Site"), text=stack(standing, *to_come, story(scene.private)), colour=Colour.SECRET)
