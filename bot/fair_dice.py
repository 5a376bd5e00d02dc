"""This module rolls the bot's dice when no test scripts them."""

import secrets


def fair_die(sides: int) -> int:
    return secrets.randbelow(sides) + 1
