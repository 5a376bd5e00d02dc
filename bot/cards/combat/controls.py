"""The menu and the buttons that a turn is played with."""

from bot.cards.core.card import A_MENU, Button, Menu, Press
from bot.cards.fighters import target_option
from bot.cards.flux import turn_step
from bot.play.combat import attacks, completions
from bot.play.core.scene import Scene
from bot.play.fighters import lookup
from bot.play.spells import slots
from rules.characters.character import Character
from rules.combat import harm, tactics
from rules.combat.encounter import Encounter
from rules.language import tr
from rules.text import shortened


def turn_press(verb: str, key: str, number: int, gm_step: int | None = None) -> Press:
    """`gm_step` counts hidden turns, so it goes only on a GM's own card."""
    return Press(verb, key if gm_step is None else f"{key}.{gm_step}", number)


def press_in(encounter: Encounter, verb: str, secret: bool = False) -> Press:
    return turn_press(verb, encounter.key, encounter.public_step, encounter.gm_step if secret else None)


def _own_buttons(scene: Scene, encounter: Encounter, up: Character, secret: bool) -> list[Button]:
    """What the character who is up can do. An NPC's public ones are always the same, since that is a secret."""

    def button(label: str, verb: str) -> Button:
        return Button(label, press_in(encounter, verb, secret))

    veiled = up.npc and not secret
    buttons = [button(tr("Attack"), "attack")] if veiled or completions.can_attack(scene, up) else []
    buttons += [button(tr("Cast"), "spellmenu")] if veiled or slots.can_cast(scene, up) else []
    buttons += [button(tr("Flux"), "npcflux")] if veiled else turn_step(scene, up)
    if veiled or (up.items and harm.can_act(up)):
        buttons.append(button(tr("Use"), "item"))
    if not encounter.used:
        only_cover = not up.npc and tactics.stances(lookup.fighter(scene, up)) == ["cover"]
        buttons.append(button(tr("Take cover"), "cover") if only_cover else button(tr("Manoeuvre"), "manoeuvre"))
    if (prone := up.fighting.state("prone")) and not prone.unseen:
        buttons.append(button(tr("Get up"), "getup"))
    if up.npc:
        return [*buttons, button(tr("All attack"), "volley")]
    return buttons


def end_button(encounter: Encounter, secret: bool = False) -> Button:
    return Button(
        tr("Carry on") if encounter.stalled else tr("End turn"), press_in(encounter, "next", secret), "primary"
    )


def turn_buttons(scene: Scene, encounter: Encounter, secret: bool = False) -> tuple[Button, ...]:
    """End turn is the last."""
    up = scene.things.peek(Character, encounter.current)
    return *(_own_buttons(scene, encounter, up, secret) if up else ()), end_button(encounter, secret)


def target_menu(scene: Scene, encounter: Encounter, secret: bool = False) -> Menu | None:
    """A plain attack on one of the other side who is in sight, or on anyone if there is no other side."""
    if (up := scene.things.peek(Character, encounter.current)) is None or not harm.can_act(up):
        return None
    if not (up.npc or lookup.fighter(scene, up).attacks):
        return None
    seen = [one for key, one in lookup.present(scene, encounter).items() if key in encounter.in_view and key != up.key]
    foes = [one for one in seen if one.npc != up.npc] or seen
    options = [
        target_option(name, one) for name, one in completions.labelled(scene, foes).items() if not harm.is_out(one)
    ]
    asks = (
        tr("Attack…") if up.npc else tr("Attack with {ready}…", ready=shortened(attacks.ready(scene, up)[0].name, 40))
    )
    return Menu(press_in(encounter, "strike", secret), asks, tuple(options[:A_MENU])) if options else None
