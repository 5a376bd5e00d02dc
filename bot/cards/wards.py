"""Wards in a menu."""

from collections.abc import Container, Sequence

from bot.cards.card import Menu, Option, Press
from rules.fluxon.wards import Ward

MENU = 25


def ward_options(wards: Sequence[Ward], chosen: Container[Ward] = ()) -> tuple[Option, ...]:
    return tuple(
        Option(ward.plan.text, ward.key, f"By {ward.maker_name or 'a GM'}", ward in chosen) for ward in wards[:MENU]
    )


def ward_menu(wards: Sequence[Ward]) -> Menu | None:
    return Menu(Press("unward"), "End a ward", ward_options(wards)) if wards else None
