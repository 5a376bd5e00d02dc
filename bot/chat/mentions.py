"""Make the commands that are named in the bot's own words clickable."""

import re
from collections.abc import Mapping

from bot.cards.core.card import Card
from bot.cards.core.markdown import EMBED, FIELD, TEXT, size
from bot.chat.render import is_light

_CONTENT = 2000


class Mentions:
    def __init__(self) -> None:
        self.learn({})

    def learn(self, ids: Mapping[str, int]) -> None:
        """Take the id of each command, by its whole name, such as `flux find`."""
        self._ids = ids
        names = "|".join(map(re.escape, ids)) or "(?!)"
        self._quoted = re.compile(rf"(?<![^\s(*])`/({names})(?: ([^`\n]+))?`")

    def _unquoted(self, found: re.Match[str]) -> str:
        name, options = found.groups()
        mention = f"</{name}:{self._ids[name]}>"
        return f"{mention} `{options}`" if options else mention

    def linked(self, card: Card) -> Card:
        """Return a card with each command that is in backticks made clickable.

        Users' text never has an unescaped backtick. What would not then fit stays as it is.
        """
        parts = (card.content, card.text, *(field.value for field in card.fields))
        if not any("`/" in part for part in parts):
            return card

        def link(text: str, most: int) -> str:
            longer = self._quoted.sub(self._unquoted, text)
            return longer if size(longer) <= most else text

        fields = tuple(field._replace(value=link(field.value, FIELD)) for field in card.fields)
        longer = card.but(content=link(card.content, _CONTENT), text=link(card.text, TEXT), fields=fields)
        whole = (longer.title, longer.text, longer.footer, *(field.name + field.value for field in fields))
        return longer if sum(map(size, whole)) <= EMBED and is_light(longer) else card
