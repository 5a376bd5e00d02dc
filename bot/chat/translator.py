"""Show commands' descriptions and choices in each member's own language. Their names are never translated."""

import discord
from discord import app_commands
from discord.app_commands import TranslationContextLocation as Where

from rules.language import ENGLISH, nearest, translations

CONTEXTS = {
    Where.command_description: "command",
    Where.group_description: "command",
    Where.parameter_description: "option",
    Where.choice_name: "choice",
}


class Translator(app_commands.Translator):
    async def translate(
        self, string: app_commands.locale_str, locale: discord.Locale, context: app_commands.TranslationContextTypes
    ) -> str | None:
        language = nearest(locale.value)
        if language == ENGLISH or context.location not in CONTEXTS:
            return None
        return translations(language).pgettext(CONTEXTS[context.location], string.message)
