"""This module draws the one message of each turn: what has just happened, who is up, and their buttons."""

from collections.abc import Sequence

from bot.cards.combat.controls import closing_buttons, target_menu, turn_buttons
from bot.cards.combat.prompts import defence_buttons, defence_field
from bot.cards.combat.story import fight_story, without
from bot.cards.combat.tracker import WON, casting_text, ending_button, tracker_card, weapons_text
from bot.cards.core.card import Button, Card, Colour, Field
from bot.cards.core.markdown import mention, plain, stack
from bot.cards.core.notes import played_by
from bot.cards.fighters import conditions_text, hp_text, note_fields, power_text, reserve_text
from bot.cards.maps.words import with_map
from bot.play.combat import prompts
from bot.play.core.scene import Audience, Scene
from bot.play.fighters import fields, lookup
from bot.play.fighters.tracker import Line, line_of, tracker
from rules.characters.character import Character
from rules.combat import actions
from rules.combat.encounter import Blow, Encounter
from rules.combat.prompts import DefencePrompt
from rules.combat.sides import are_all_enemies_out
from rules.language import tr
from rules.notes import Note
from rules.wording import term

STORY_ROOM = 3000
_CONDITIONS_ROOM = 500


def story_card(notes: Sequence[Note], colour: int = Colour.ARCANE, **more: object) -> Card:
    """Draw a fight's notes on a card with no title."""
    return Card(text=fight_story(notes, STORY_ROOM), colour=colour, **more)


def table_story(scene: Scene, notes: Sequence[Note], colour: int = Colour.ARCANE) -> Card:
    """Draw the notes that this action told. If a GM acted for a player, the footer says so."""
    return story_card(notes, colour, footer=played_by(scene) if notes else "")


def _standing(line: Line) -> str:
    """Write how whoever is up stands: their gauges, the spell that they are gathering, and their conditions."""
    figures = [hp_text(*line.hp, with_bar=True) if line.hp else term("combat.looks", line.health).capitalize()]
    if line.reserve:
        figures.append(reserve_text(*line.reserve))
    if line.power:
        figures.append(power_text(*line.power))
    if line.side:
        figures.append(term("combat.stands_as", line.side))
    conditions = conditions_text(line.conditions, _CONDITIONS_ROOM)
    return stack(" · ".join(figures), casting_text(line), weapons_text(line), conditions)


def _who_is_up(scene: Scene, encounter: Encounter, audience: Audience) -> Field:
    """Say which round it is, who is up and how they stand. The table is never told of a hidden NPC's turn."""
    for_gm = audience is Audience.GMS
    heading = "▶️ " + tr("Round {round:,}", round=encounter.round if for_gm else encounter.round_in_view)
    combatant = encounter.combatant(encounter.current)
    if combatant is None or (combatant.hidden and not for_gm):
        return Field(heading, tr("Nobody can act.") if encounter.stalled else tr("The GM is up."))
    fight = lookup.fight(scene, encounter)
    up = fight.characters[combatant.key]
    standing = _standing(line_of(combatant, up, audience, with_shots=scene.house.ammunition))
    if combatant.hidden:
        return Field(f"{heading} · " + tr("{name} (hidden)", name=plain(up.name)), standing)
    following = fight.next_in_view
    then = tr("*Then {name}*", name=plain(following.name)) if following else ""
    return Field(f"{heading} · {plain(up.name)}", stack(standing, then))


def offering_end(scene: Scene, card: Card, encounter: Encounter) -> Card:
    """Add the offer to end a fight that is won. Only enemies in sight count, or it would tell if any are hidden."""
    if not are_all_enemies_out(lookup.fight(scene, encounter).in_view):
        return card
    button = ending_button(encounter.key, encounter.public_step)
    return card.but(text=stack(card.text, f"**{tr(WON)}**", gap="\n\n"), buttons=(*card.buttons, button))


def showing_map(scene: Scene, card: Card, encounter: Encounter, audience: Audience, centre: Character | None) -> Card:
    """Add the fight's map to a card, if it has one."""
    field = fields.of(scene, encounter)
    return with_map(scene, card, field, audience, centre) if field else card


def with_tables_map(scene: Scene, card: Card, encounter: Encounter, centre_key: str) -> Card:
    """Add to a card the table's view of the fight's map, if it has one, round the combatant with that key."""
    return showing_map(scene, card, encounter, Audience.TABLE, scene.things.peek(Character, centre_key))


def turn_card(scene: Scene, encounter: Encounter, audience: Audience, notes: Sequence[Note] = ()) -> Card:
    """Draw what has just happened, who is up, and the controls of their turn."""
    for_gm = audience is Audience.GMS
    up = scene.things.peek(Character, encounter.current)
    gm_notes = note_fields(scene, [up]) if for_gm and up else []
    who = _who_is_up(scene, encounter, audience)
    card = table_story(scene, notes, Colour.SECRET if for_gm else Colour.ARCANE)
    menu, buttons = target_menu(scene, encounter, audience), turn_buttons(scene, encounter, audience)
    if card.text:
        card = card.but(fields=(who, *gm_notes), menu=menu, buttons=buttons)
    else:
        card = card.but(title=who.name, text=who.value, fields=tuple(gm_notes), menu=menu, buttons=buttons)
    if for_gm or not encounter.unseen_turn:
        card = showing_map(scene, card, encounter, audience, up)
    return card if for_gm else offering_end(scene, card, encounter)


def live_card(scene: Scene, encounter: Encounter, reader: int) -> Card:
    """Draw the table's tracker or, if it has a `reader`, the call to that GM which names a hidden NPC."""
    if not reader:
        return tracker_card(tracker(scene, encounter))
    return turn_card(scene, encounter, Audience.GMS).but(footer=scene.campaign.name)


def wait_buttons(scene: Scene, encounter: Encounter, blow: Blow | None) -> tuple[Button, ...]:
    """Return the buttons that answer a wait, which is for a defence against that blow or else for a turn."""
    return defence_buttons(scene, encounter, blow) if blow else turn_buttons(scene, encounter)


def with_rest_of_turn(scene: Scene, card: Card, encounter: Encounter, audience: Audience = Audience.TABLE) -> Card:
    """Add End turn to a card, or all of the turn's controls while there is an action left to make."""
    up = lookup.fighter(scene, scene.things.need(Character, encounter.current))
    others = tuple(button for button in card.buttons if button.press.verb != "next")
    is_secret = encounter.unseen_turn and audience is Audience.TABLE
    if is_secret or not actions.actions_left(encounter, up):
        return card.but(buttons=(*closing_buttons(scene, encounter, audience), *others))
    buttons = dict.fromkeys((*turn_buttons(scene, encounter, audience), *others))
    return card.but(menu=target_menu(scene, encounter, audience), buttons=tuple(buttons))


def _awaited_member(scene: Scene, encounter: Encounter) -> int:
    """Return the player who is up or, for an NPC, a GM. That is nobody if a GM has just acted."""
    if player := lookup.owner(scene, encounter.current):
        return player
    if scene.is_gm:
        return 0
    return next(iter(scene.campaign.gms), 0)


def _is_at_fight(scene: Scene, encounter: Encounter, prompt: DefencePrompt) -> bool:
    """Return whether a prompt is in its fight's channel. One that a fight has left behind must show no more of it."""
    home = lookup.home(scene, encounter)
    return scene.home(prompts.KIND, prompts.key_of(encounter, prompt.first), home) == home


def prompt_card(scene: Scene, encounter: Encounter, prompt: DefencePrompt) -> Card:
    """Draw a defence prompt. It is changed in place as each defence comes, and pings only when it is first sent."""
    awaited = {blow.number for blow in encounter.awaited_in(prompt)}
    # A blow that was settled elsewhere was told there.
    notes = [note for one in prompt.passages if not one.blow or one.blow in awaited for note in one.notes]
    card = Card(text=fight_story(notes, STORY_ROOM) or tr("The attack is settled."), colour=Colour.ARCANE)
    blows = prompts.offered(scene, encounter, prompt)
    is_at_fight = _is_at_fight(scene, encounter, prompt)
    if not blows:
        if is_at_fight and encounter.goes_on_from(prompt):
            return with_rest_of_turn(scene, with_tables_map(scene, card, encounter, encounter.current), encounter)
        return card

    called = [lookup.owner(scene, blow.target) for blow in blows]
    content = tr("{names}, you are attacked.", names=", ".join(map(mention, called)))
    up = _awaited_member(scene, encounter)
    if prompt.opens_turn and up and up not in called:
        called.append(up)
        content += " " + tr("{mention}, you are up.", mention=mention(up))
    card = card.but(
        content=content,
        mention=called[0],
        more_mentions=tuple(called[1:]),
        fields=(defence_field(scene, encounter, blows),),
        buttons=defence_buttons(scene, encounter, *blows, prompt=prompt),
    )
    return with_tables_map(scene, card, encounter, blows[0].target) if is_at_fight else card


def calling_card(scene: Scene, encounter: Encounter, notes: Sequence[Note]) -> Card:
    """Draw the table's card for a new turn, which pings whoever must act unless they are the caller."""
    # A spell's advice to end the turn comes too late for a turn that has ended.
    notes = [one.but(values=without(one.values, "spent")) if one.progress else one for one in notes]
    card = turn_card(scene, encounter, Audience.TABLE, notes)
    called = _awaited_member(scene, encounter)
    if called in (0, scene.caller.user):
        return card
    if encounter.stalled:
        return card.but(content=tr("{mention}, nobody can act.", mention=mention(called)), mention=called)
    return card.but(content=tr("{mention}, you are up.", mention=mention(called)), mention=called)
