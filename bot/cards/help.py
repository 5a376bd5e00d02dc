"""The guided start, the rules reference and the command list."""

from collections.abc import Mapping, Sequence

from bot.cards.card import Button, Card, Menu, Option, Press
from bot.cards.character import READY_MADE
from bot.cards.words import stack
from rules.data import reference

_GUIDES = {
    "start": (
        "Fluxbot",
        "I play two tabletop Flux systems.\n"
        "🌀 **Fluxons** find and grip the Flux, then ask the Matrix to make things happen.\n"
        "✨ **Arcanists** draw on a Flux Reserve to cast spells.\n\n"
        "Take a ready-made character and I make your first roll. After any roll, the buttons are your next steps.",
    ),
    "players": (
        "For players",
        "**1. A character.** Take a ready-made one, or `/character create` and then `/character fluxon` or "
        "`/character arcanist`. `/character import` reads GCS and GCA5 sheets.\n"
        "**2. As a fluxon.** `/flux find`, then **Grip**. With Awareness 22 and Mastery 20, `/manifest` asks the "
        "Matrix for anything. `/ward` shields someone from it.\n"
        "**3. As an arcanist.** `/spell prepare`, then `/cast`. A big spell gathers over turns: **End turn**.\n"
        "**4. Lost?** `/flux status` says where you were and who is awaited. `/flux odds` gives exact chances.",
    ),
    "gms": (
        "For GMs",
        "**1. Become the GM.** Someone with Manage Server runs `/campaign gm`. `/campaign show` checks my "
        "permissions and your DMs.\n"
        "**2. Set the scene.** `/gm site` gives a channel its Flux Rating.\n"
        "**3. Rule on attempts.** When a player makes contact I DM you a card: **Set penalties**, and later "
        "**Narrate**. The same cards are in `/gm inbox`, and behind the **GM** button.\n"
        "**4. Let time pass.** `/gm time` recovers Flux Points and ends penalties.\n"
        "**5. NPCs and slips.** `/character create npc: True` acts unseen until you say `hidden: False`. "
        "`/gm undo` takes an action back.",
    ),
    "privacy": (
        "Privacy",
        "I keep your user id, your characters and the record of your play, in one file for this server. "
        "I cannot read messages.\n"
        "`/privacy export` gives you a copy. `/privacy erase` removes it for good, from the history too.\n"
        "The server's file is deleted 30 days after I am removed from it.",
    ),
}
_NAVIGATION = (
    ("Players", "players"),
    ("GMs", "gms"),
    ("Rules", "rules"),
    ("Commands", "commands"),
    ("Privacy", "privacy"),
)
Commands = Mapping[str, Sequence[tuple[str, str]]]
"""Under each heading, every command's name and description."""


def topics() -> list[str]:
    return [*_GUIDES, "rules", "commands", *reference()]


def _paged(topic: str, pages: Mapping[str, str], page: int, placeholder: str) -> Card:
    titles = list(pages)
    title = titles[max(0, min(page, len(titles) - 1))]
    options = tuple(Option(name, str(index), chosen=name == title) for index, name in enumerate(titles))
    return Card(title=title, text=pages[title], menu=Menu(Press("help", topic), placeholder, options))


def help_card(topic: str, page: int, commands: Commands, newcomer: bool) -> Card:
    if topic in reference():
        topic, page = "rules", list(reference()).index(topic)
    if topic == "rules":
        card = _paged(topic, reference(), page, "Sections").but(footer="⚖️ marks our ruling, and 🏠 a house rule.")
    elif topic == "commands":
        pages = {name: stack(*(f"`/{one}` {does}" for one, does in listed)) for name, listed in commands.items()}
        card = _paged(topic, pages, page, "More commands")
    else:
        card = Card(title=_GUIDES[topic][0], text=_GUIDES[topic][1])
    elsewhere = (Button(label, Press("help", key)) for label, key in _NAVIGATION if key != topic)
    return card.but(buttons=(*(READY_MADE if newcomer and topic in ("start", "players") else ()), *elsewhere))
