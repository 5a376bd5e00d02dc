"""This module draws wards in lists and menus."""

from collections.abc import Container, Sequence
from zlib import crc32

from bot.cards.core.card import Card, Colour, Menu, Option, Press, pager
from bot.cards.core.markdown import TEXT, clip, fitted, plain, stack
from bot.cards.core.notes import story
from bot.play.attempts.views import GMView
from bot.play.attempts.wards import told_apart
from bot.play.core.keys import packed_list
from bot.play.core.pages import Page, page_of
from bot.play.core.scene import Scene
from rules.attempts.wards import Ward
from rules.language import tr, tr_n
from rules.text import counted

MENU = 25


def ward_options(wards: Sequence[Ward], chosen: Container[Ward] = ()) -> tuple[Option, ...]:
    """Return a menu option for each of the first wards that fit in a menu, with those in `chosen` picked."""
    return tuple(
        Option(
            ward.plan.text, ward.key, tr("By {maker_name}", maker_name=ward.maker_name or tr("a GM")), ward in chosen
        )
        for ward in wards[:MENU]
    )


def ward_menu(wards: Sequence[Ward]) -> Menu | None:
    """Return a menu that ends the ward that is picked, or None if there are no wards."""
    return Menu(Press("unward"), tr("End a ward"), ward_options(wards)) if wards else None


def ward_lines(wards: Sequence[Ward], room: int) -> str:
    """Return a line for each ward, as far as they fit in `room`."""
    return fitted([clip(plain(ward.plan.text), 200) for ward in wards], room)


def _line(ward: Ward) -> str:
    return tr(
        "{text} · by {maker_name}",
        text=clip(plain(ward.plan.text), 80),
        maker_name=clip(plain(ward.maker_name or tr("a GM")), 40),
    )


def wards_card(scene: Scene, wards: list[Ward], page: int = 0, marks: Sequence[str] = ()) -> Card:
    """Return one page of a GM's list of wards.

    `marks` stand for the subjects that the list is narrowed to. If they do not fit in a button, the other pages go
    through all the wards.
    """
    shown = page_of(wards, page, MENU)
    labelled = told_apart(scene, shown.items)
    return Card(
        title=tr("🔒 {wards} in force", wards=counted(len(wards), "ward")),
        text=stack(story(scene.private, 600), fitted(list(map(_line, labelled)), TEXT - 700), gap="\n\n"),
        footer=tr("Grant one with subject and rating. End those on a subject with end."),
        colour=Colour.SECRET,
        menu=ward_menu(labelled),
        buttons=pager("wardlist", packed_list(*marks) if len(marks) <= 7 else "", shown.number, shown.more),
    )


def own_wards_card(key: str, wards: list[Ward], page: int) -> Card:
    """Return one page of the menu from which a character's player picks one of their wards to end."""
    shown = page_of(wards, page, MENU)
    text = tr("Which ward ends?") if wards else tr("You have no wards in force.")
    buttons = pager("mywards", key, shown.number, shown.more)
    return Card(text=text, colour=Colour.QUIET, menu=ward_menu(shown.items), buttons=buttons)


def seal(page: Page[Ward]) -> str:
    """Return a checksum of the wards on a page.

    A menu carries it, so that it never unmarks a ward that it did not show.
    """
    return str(crc32(" ".join(ward.key for ward in page.items).encode()))


def marking_card(view: GMView, page: int) -> Card:
    """Return one page of all the wards in force, with a menu in which a GM marks those that apply."""
    shown, key, marked = page_of(view.likely_first, page, MENU), view.attempt.key, {one.key for one in view.applying}
    lines = [f"{'✅' if ward.key in marked else '▫️'} {_line(ward)}" for ward in shown.items]
    press = Press("markwards", packed_list(key, seal(shown)), shown.number)
    options = ward_options(shown.items, view.applying)
    return Card(
        title=tr_n(
            "🔒 {number:,} of {count:,} ward marked",
            "🔒 {number:,} of {count:,} wards marked",
            shown.total,
            number=len(marked),
        ),
        text=fitted(lines, TEXT) or tr("None in force."),
        footer=tr("Page {number} · The likeliest come first", number=shown.number + 1),
        colour=Colour.SECRET,
        menu=Menu(press, tr("Wards that apply"), options, many=True) if lines else None,
        buttons=pager("wardpage", key, shown.number, shown.more),
    )
