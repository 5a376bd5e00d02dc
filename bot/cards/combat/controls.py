"""This module draws the menu and the buttons that a turn is played with."""

from bot.cards.core.card import A_MENU, Button, Menu, Press
from bot.cards.fighters import target_options
from bot.cards.flux import turn_step
from bot.play.combat import attacks, completions, manoeuvres
from bot.play.core.keys import CloseInKey, TurnKey
from bot.play.core.scene import Audience, Scene
from bot.play.fighters import fields, lookup
from bot.play.spells import slots
from rules.characters.character import Character
from rules.combat import aiming, harm, sources, tactics, weapons
from rules.combat.actions import actions_left
from rules.combat.encounter import Encounter
from rules.combat.strike import Strike
from rules.combat.walking import Walker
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


def _plain_strike(scene: Scene, character: Character) -> Strike:
    """Return the strike that picking a target from the turn card makes."""
    return sources.of_weapon(lookup.fighter(scene, character), attacks.ready(scene, character)[0])


def _close_in_button(scene: Scene, walker: Walker) -> list[Button]:
    """Return the button that closes in on a player's nearest foe, if their plain attack can reach no foe now."""
    field, up = walker.field, walker.character
    if not (walker.foes and completions.can_attack(scene, up) and actions_left(field.encounter, walker.fighter)):
        return []
    strike = _plain_strike(scene, up)
    if any(aiming.approach(walker, strike, field.cell_of(foe)) for foe in walker.foes):
        return []
    nearest = min(walker.foes, key=lambda foe: field.distance(up, foe))
    key = CloseInKey(encounter=field.encounter.key, step=field.encounter.public_step, walker=up.key, target=nearest.key)
    return [Button(tr("Close in"), Press("closein", key.packed))]


def _map_buttons(scene: Scene, encounter: Encounter, up: Character, audience: Audience) -> list[Button]:
    """Return the buttons that a map adds. The table's never depend on an NPC's speed, or on where an unseen one is."""
    walker = fields.walker(scene, up)
    can_walk = len(walker.destinations) > 1
    buttons = []
    if up.npc or can_walk:
        buttons.append(Button(tr("Move"), _press_in(encounter, "walk", audience)))
    if can_walk and not up.npc:
        buttons += _close_in_button(scene, walker)
    if (audience is Audience.GMS or walker.field.is_seen(up)) and walker.field.doors_at_hand(up):
        buttons.append(Button(tr("Door"), _press_in(encounter, "door", audience)))
    return buttons


def _action_buttons(scene: Scene, encounter: Encounter, up: Character, audience: Audience) -> list[Button]:
    """Return a button for each thing that the character who is up can do."""
    turn = _press_in(encounter, "", audience)

    def button(label: str, verb: str) -> Button:
        return Button(label, turn._replace(verb=verb))

    # What an NPC can do is a secret, so the table always sees all of its buttons.
    is_secret = up.npc and audience is Audience.TABLE
    buttons = _map_buttons(scene, encounter, up, audience) if encounter.board else []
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


def closing_buttons(scene: Scene, encounter: Encounter, audience: Audience) -> tuple[Button, ...]:
    """Return the buttons of a turn whose actions are spent: End turn and, on a map, what is left to do there."""
    up = scene.things.need(Character, encounter.current)
    on_map = _map_buttons(scene, encounter, up, audience) if encounter.board else []
    return end_button(encounter, audience), *on_map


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
    strike = None
    if up.npc:
        placeholder = tr("Attack…")
    else:
        weapon = attacks.ready(scene, up)[0]
        if not weapons.is_ready(up, weapon, scene.house):
            return None
        placeholder = tr("Attack with {ready}…", ready=shortened(weapon.name, 40))
        strike = _plain_strike(scene, up) if encounter.board else None
    options = target_options(scene, up, dict(standing[:A_MENU]), audience, strike)
    return Menu(_press_in(encounter, "strike", audience), placeholder, tuple(options))
