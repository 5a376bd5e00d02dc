"""Character sheets and lists."""

from dataclasses import replace

from bot.cards.characters.sheet import NEWS, at_a_glance, sheet
from bot.cards.core.card import Answer, Button, Card, Colour, Press, confirming, pager
from bot.cards.core.markdown import TEXT, bold, fitted, plain, stack
from bot.cards.core.notes import card_of, lines, notice
from bot.cards.gm.party import note_fields
from bot.play.characters.editing import loadout
from bot.play.core import roster
from bot.play.core.pages import page_of
from bot.play.core.scene import Scene
from rules.characters.character import Character
from rules.text import counted

A_PAGE = 25
READY_MADE = (
    Button("Play a fluxon", Press("ready", "fluxon"), "primary"),
    Button("Play an arcanist", Press("ready", "arcanist"), "primary"),
)


def shown(scene: Scene, character: Character, page: int = 0, news: str = "") -> Card:
    return sheet(character, news, loadout(scene, character), page, note_fields(scene, [character]))


def changed(scene: Scene, character: Character, whole: bool = False) -> Answer:
    """Sheets are private. Only the roll for starting points is for the table."""
    card = shown(scene, character, 0, fitted([lines(note, character.name) for note in scene.private], NEWS))
    public = card_of(scene.public) if scene.public else None
    return Answer(public=public, private=[card if whole or not scene.told else at_a_glance(card, character)])


def npcs_imported(scene: Scene) -> Card:
    """What concerns them all comes before any one's roll for points."""
    notes = sorted(scene.private, key=lambda note: bool(note.who))
    return Card(text=fitted([lines(note) for note in notes], TEXT, "\n\n"))


def listing(scene: Scene, page: int) -> Card:
    everyone = roster.known(scene)
    everyone.sort(key=lambda one: (one.owner != scene.caller.user, not one.owner))
    active, part = roster.active(scene), page_of(everyone, page, A_PAGE)
    rows = [
        ("▶️ " if active and one.key == active.key else "▫️ ")
        + stack(bold(one.label), plain(roster.player_of(scene, one.owner)), gap=" · ")
        for one in part.items
    ]
    return Card(
        title=f"{plain(scene.campaign.name)} · {counted(len(everyone), 'character')}",
        text=stack(*rows) or "Nobody yet. Take a ready-made character, or make one with `/character create`.",
        footer="Switch with /character use" if active else "",
        buttons=(*pager("cast-list", "", part.number, part.more), *(() if active else READY_MADE)),
    )


def welcoming(scene: Scene, answer: Answer) -> Answer:
    """Offer a ready-made character to someone who got by without one."""
    if roster.active(scene) or scene.is_gm or scene.things.count(Character, scene.caller.user):
        return answer
    if answer.public:
        return replace(answer, public=answer.public.but(buttons=(*answer.public.buttons, *READY_MADE)))
    cards = answer.private or [notice("You have no character in this campaign yet.")]
    return replace(answer, private=[card.but(buttons=[*dict.fromkeys((*card.buttons, *READY_MADE))]) for card in cards])


def ask_to_delete(character: Character) -> Card:
    return Card(
        title=f"Delete {plain(character.name)}?",
        text="Their sheet and points go. Their rolls stay in the history. `/character export` saves a copy first.",
        colour=Colour.BAD,
        buttons=confirming(Press("delete", character.key)),
    )
