"""This module draws the menu and the buttons that a turn is played with."""

from bot.cards.core.card import A_MENU, Button, Menu, Press
from bot.cards.fighters import target_option
from bot.cards.flux import turn_step
from bot.play.combat import attacks, completions, manoeuvres
from bot.play.core.keys import TurnKey
from bot.play.core.scene import Audience, Scene
from bot.play.fighters import lookup
from bot.play.spells import slots
from rules.characters.character import Character
from rules.combat import harm, tactics, weapons
from rules.combat.encounter import Encounter
from rules.language import tr
from rules.text import shortened


def turn_press(verb: str, key: str, public_step: int, gm_step: int | None = None) -> Press:
    """Return a press that holds for one turn. `gm_step` counts hidden turns, so it goes only on a GM's own card."""
    return Press(verb, TurnKey(encounter=key, gm_step=gm_step).packed, public_step)


def _press_in(encounter: Encounter, verb: str, audience: Audience) -> Press:
    gm_step = encounter.gm_step if audience is Audience.GMS else None
    return turn_press(verb, encounter.key, encounter.public_step, gm_step)


def _has_only_cover_and_defence(scene: Scene, character: Character) -> bool:
    """Return whether they have nothing of GURPS to choose from, so that two buttons are quicker than a form."""
    return not character.defences and "aim" not in tactics.stances(lookup.fighter(scene, character))


def _action_buttons(scene: Scene, encounter: Encounter, up: Character, audience: Audience) -> list[Button]:
    """Return a button for each thing that the character who is up can do."""
    turn = _press_in(encounter, "", audience)

    def button(label: str, verb: str) -> Button:
        return Button(label, turn._replace(verb=verb))

    # What an NPC can do is a secret, so the table always sees all of its buttons.
    is_secret = up.npc and audience is Audience.TABLE
    buttons = []
    if is_secret or completions.can_attack(scene, up):
        buttons.append(button(tr("Attack"), "attack"))
    if is_secret or slots.can_cast(scene, up):
        buttons.append(button(tr("Cast"), "spellmenu"))
    if is_secret:
        buttons.append(button(tr("Flux"), "npcflux"))
    else:
        buttons += turn_step(scene, up)
    if is_secret or (up.items and harm.can_act(up)):
        buttons.append(button(tr("Use"), "item"))

    if not encounter.used:
        if not is_secret and "reload" in manoeuvres.open_to(scene, up):
            buttons.append(button(tr("Reload"), "reload"))
        if not up.npc and _has_only_cover_and_defence(scene, up):
            buttons += [button(tr("Take cover"), "cover"), button(tr("Defend"), "guard")]
        else:
            buttons.append(button(tr("Manoeuvre"), "manoeuvre"))
    prone = up.fighting.state("prone")
    if prone and not (prone.unseen or (is_secret and encounter.unseen_turn)):
        buttons.append(button(tr("Get up"), "getup"))
    if up.npc:
        buttons.append(button(tr("All attack"), "volley"))
    return buttons


def end_button(encounter: Encounter, audience: Audience = Audience.TABLE) -> Button:
    """Return the button that ends the turn, or that carries on with a fight in which nobody could act."""
    label = tr("Carry on") if encounter.stalled else tr("End turn")
    return Button(label, _press_in(encounter, "next", audience), "primary")


def turn_buttons(scene: Scene, encounter: Encounter, audience: Audience = Audience.TABLE) -> tuple[Button, ...]:
    """Return all of a turn's buttons, of which End turn is the last."""
    up = scene.things.peek(Character, encounter.current)
    own = _action_buttons(scene, encounter, up, audience) if up else []
    return *own, end_button(encounter, audience)


def target_menu(scene: Scene, encounter: Encounter, audience: Audience = Audience.TABLE) -> Menu | None:
    """Return the menu that makes a plain attack in one pick, or None if whoever is up cannot make one."""
    up = scene.things.peek(Character, encounter.current)
    if up is None or not harm.can_act(up):
        return None
    if not up.npc and not completions.can_attack(scene, up):
        return None
    offered = lookup.fight(scene, encounter).plain_targets(up, for_gm=audience is Audience.GMS)
    targets = completions.labelled(scene, offered)
    standing = [(name, one) for name, one in targets.items() if not harm.is_out(one)]
    if not standing:
        return None
    if up.npc:
        placeholder = tr("Attack…")
    else:
        weapon = attacks.ready(scene, up)[0]
        if not weapons.is_ready(up, weapon, scene.house):
            return None
        placeholder = tr("Attack with {ready}…", ready=shortened(weapon.name, 40))
    options = tuple(target_option(name, one) for name, one in standing[:A_MENU])
    return Menu(_press_in(encounter, "strike", audience), placeholder, options)
