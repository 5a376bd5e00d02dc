"""Wards in lists and menus."""

from collections.abc import Container, Sequence
from zlib import crc32

from bot.cards.core.card import Card, Colour, Menu, Option, Press, pager
from bot.cards.core.markdown import TEXT, clip, fitted, plain, stack
from bot.cards.core.notes import story
from bot.play.attempts.views import GMView
from bot.play.attempts.wards import told_apart
from bot.play.core.pages import Page, page_of
from bot.play.core.scene import Scene
from rules.attempts.wards import Ward
from rules.language import tr, tr_n
from rules.text import counted

MENU = 25


def ward_options(wards: Sequence[Ward], chosen: Container[Ward] = ()) -> tuple[Option, ...]:
    return tuple(
        Option(
            ward.plan.text, ward.key, tr("By {maker_name}", maker_name=ward.maker_name or tr("a GM")), ward in chosen
        )
        for ward in wards[:MENU]
    )


def ward_menu(wards: Sequence[Ward]) -> Menu | None:
    return Menu(Press("unward"), tr("End a ward"), ward_options(wards)) if wards else None


def ward_lines(wards: Sequence[Ward], room: int) -> str:
    return fitted([clip(plain(ward.plan.text), 200) for ward in wards], room)


def _line(ward: Ward) -> str:
    return tr(
        "{text} · by {maker_name}",
        text=clip(plain(ward.plan.text), 80),
        maker_name=clip(plain(ward.maker_name or tr("a GM")), 40),
    )


def wards_card(scene: Scene, wards: list[Ward], page: int = 0, marks: Sequence[str] = ()) -> Card:
    """`marks` stand for the subjects that it is narrowed to. If they overflow a button, it pages on through all."""
    shown = page_of(wards, page, MENU)
    labelled = told_apart(scene, shown.items)
    return Card(
        title=tr("🔒 {wards} in force", wards=counted(len(wards), "ward")),
        text=stack(story(scene.private, 600), fitted(list(map(_line, labelled)), TEXT - 700), gap="\n\n"),
        footer=tr("Grant one with subject and rating. End those on a subject with end."),
        colour=Colour.SECRET,
        menu=ward_menu(labelled),
        buttons=pager("wardlist", "~".join(marks) if len(marks) <= 7 else "", shown.number, shown.more),
    )


def own_wards_card(key: str, wards: list[Ward], page: int) -> Card:
    shown = page_of(wards, page, MENU)
    text = tr("Which ward ends?") if wards else tr("You have no wards in force.")
    buttons = pager("mywards", key, shown.number, shown.more)
    return Card(text=text, colour=Colour.QUIET, menu=ward_menu(shown.items), buttons=buttons)


def seal(page: Page[Ward]) -> str:
    """A menu carries this, so that it never unmarks a ward that it did not show."""
    return str(crc32(" ".join(ward.key for ward in page.items).encode()))


def marking_card(view: GMView, page: int) -> Card:
    """Every ward in force, a menu's worth at a time."""
    shown, key, marked = page_of(view.likely_first, page, MENU), view.attempt.key, {one.key for one in view.applying}
    lines = [f"{'✅' if ward.key in marked else '▫️'} {_line(ward)}" for ward in shown.items]
    press = Press("markwards", f"{key}~{seal(shown)}", shown.number)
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
