"""This module declares the buttons that give a newcomer a character: a ready-made one, or one of a class."""

from bot.cards.characters.sheet import NEWS, shown
from bot.cards.classes import READY_MADE, classes_card, key_in, naming_form
from bot.cards.core.card import Answer, Colour, Form, aside
from bot.cards.core.markdown import clip, fitted, plain, stack
from bot.cards.core.notes import card_of, lines
from bot.cards.next_steps import after_flux, after_spell
from bot.chat.interactions.router import Pressed, on
from bot.play.characters import ready_made, reporting
from bot.play.core import sizes
from bot.play.core.scene import Scene
from rules.language import tr

_GUIDE = 600


def _take_ready_made(scene: Scene, system: str, name: str = "") -> Answer:
    character = ready_made.take(scene, system, name)
    sizes.require_room(scene)
    first_roll = after_flux(scene, character) if character.fluxon else after_spell(scene, character)
    sheet = shown(scene, character, news=tr("Yours to keep. Rename them with `/character edit`."))
    reporting.report(scene)
    return Answer(first_roll.public, [sheet])


@on("ready")
def _ready_made(scene: Scene, pressed: Pressed) -> Answer:
    if pressed.key == "arcanist" and (classes := ready_made.classes(scene)):
        return aside(classes_card(classes, with_ready_made=bool(ready_made.first_spells(scene))))
    return _take_ready_made(scene, pressed.key)


def _naming_form(scene: Scene, pressed: Pressed) -> Form:
    """Ask for a name. A form that is opened again to be corrected has no pick, and goes by its step."""
    ready_made.require_no_character(scene)
    key = "".join(pressed.chosen) or key_in(pressed.step)
    title = tr("Play an arcanist") if key == READY_MADE else ready_made.class_picked(scene, key).name
    return naming_form(key, title, scene.caller.name)


@on("class", _naming_form)
def _take_class(scene: Scene, pressed: Pressed) -> Answer:
    key, name = key_in(pressed.step), pressed.text("name")
    if key == READY_MADE:
        return _take_ready_made(scene, "arcanist", name)
    character = ready_made.take_class(scene, key, name)
    sizes.require_room(scene)
    guide = clip(plain(ready_made.class_picked(scene, key).guide), _GUIDE)
    news = fitted([lines(note, character.name) for note in scene.private], NEWS - _GUIDE)
    sheet = shown(scene, character, news=stack(news, guide, gap="\n\n"))
    reporting.report(scene)
    footer = tr("/flux status always shows the next step.")
    return Answer(public=card_of(scene.public, Colour.ARCANE, footer=footer), update=sheet)
