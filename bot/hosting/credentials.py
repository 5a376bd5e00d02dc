"""The bot's token."""

import re
from base64 import urlsafe_b64decode

from bot.settings import Settings

PORTAL = "https://discord.com/developers/applications"


def token_of(settings: Settings) -> str:
    return settings.discord_token.get_secret_value().strip() if settings.discord_token else ""


def application_of(token: str) -> int | None:
    """A bot token has three parts, of which the first is the application's id. None for anything else."""
    if not (parts := re.fullmatch(r"([\w-]+)=*\.[\w-]+\.[\w-]+", token, re.ASCII)):
        return None
    try:
        return int(urlsafe_b64decode(parts[1] + "=="))
    except ValueError:
        return None
