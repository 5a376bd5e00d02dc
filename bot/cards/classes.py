"""This module draws the choice of a class, and the form in which its player names their character."""

from collections.abc import Sequence

from bot.cards.core.card import Blank, Card, Colour, Form, Menu, Option, Press
from bot.cards.core.markdown import TEXT, bold, fitted, plain, stack
from rules.characters.classes import CharacterClass
from rules.language import tr
from rules.text import NAME_LENGTH, shortened

READY_MADE = "0"
"""This stands in the menu, in place of a class's key, for the ready-made arcanist."""


def _figures(one: CharacterClass) -> str:
    pools = tr("HP {hp:,} · Flux Reserve {reserve:,}", hp=one.max_hp, reserve=one.arcanist.max_reserve)
    return stack(pools, ", ".join(one.weapons), gap=" · ")


def classes_card(classes: Sequence[CharacterClass], *, with_ready_made: bool) -> Card:
    """Draw the codex's classes, with a menu that chooses one."""
    options = [Option(one.name, one.key, _figures(one)) for one in classes]
    if with_ready_made:
        options.append(Option(tr("No class"), READY_MADE, tr("A ready-made arcanist, with starter spells")))
    rows = [stack(bold(one.name), plain(shortened(one.role, 60)), gap=" · ") for one in classes]
    return Card(
        title=tr("Pick a class"),
        text=fitted(rows, TEXT),
        footer=tr("Each comes with its gear, feats and spells. You name yours next."),
        colour=Colour.ARCANE,
        menu=Menu(Press("class"), tr("Pick a class"), tuple(options)),
    )


def naming_form(key: str, title: str, player: str) -> Form:
    """Return the form that names a new character. A form's submission has no pick, so its step holds the class."""
    blank = Blank("name", tr("Your character's name"), player, required=True, length=NAME_LENGTH)
    return Form(title, (blank,), step=int(key, 16))


def key_in(step: int) -> str:
    """Return the key of the class that `naming_form` put in a step."""
    return f"{step:016x}" if step else READY_MADE
