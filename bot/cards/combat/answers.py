"""This module chooses the cards that answer an action in a fight, so that the newest one offers the next step."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from bot.cards.combat.plans import reinforced_card
from bot.cards.combat.prompts import asking
from bot.cards.combat.story import fight_story, initiative_line
from bot.cards.combat.turns import (
    STORY_ROOM,
    calling_card,
    offering_end,
    showing_map,
    story_card,
    table_story,
    turn_card,
    with_rest_of_turn,
    with_tables_map,
)
from bot.cards.core.card import Answer, Button, Card, Colour, Field
from bot.cards.core.markdown import bold, clip, fitted, plain, stack
from bot.cards.core.notes import colour_of, lines, story, told
from bot.cards.fighters import note_fields
from bot.cards.maps.words import map_card
from bot.play.combat import prompts
from bot.play.core.scene import Audience, Scene
from bot.play.fighters import copies, lookup
from rules.characters.character import Character
from rules.combat import harm
from rules.combat.encounter import Blow, Encounter
from rules.combat.field import Field as MapField
from rules.combat.speed import speed_of
from rules.language import tr, tr_n
from rules.notes import Note
from rules.wording import Role

_ROOM_BESIDE_INITIATIVE = 1000
_MOST_COPIES_NAMED = 4


def _has_new_turn(scene: Scene, encounter: Encounter) -> bool:
    """Return whether this action has begun a turn, as far as the table can tell."""
    return lookup.as_found(scene, encounter).public_step != encounter.public_step


def _has_any_turn_passed(scene: Scene, encounter: Encounter) -> bool:
    """Return whether this action has begun a turn, even one of a hidden NPC's."""
    return lookup.as_found(scene, encounter).gm_step != encounter.gm_step


def _private_notes(scene: Scene) -> list[Note]:
    """Return the notes that only the caller may read, or none if they add nothing to the table's card."""
    for one in scene.told:
        adds_something = not one.public or one.note.roll or one.note.detail
        if adds_something and one.note.role not in (Role.TURN, Role.AWAITED) and scene.is_private(one):
            return scene.private
    return []


def _private_cards(scene: Scene, encounter: Encounter) -> list[Card]:
    """Draw what the table's card does not say: a hidden NPC's turn, NPCs' figures, and the GM's note on who is up."""
    notes = _private_notes(scene)
    is_gms_new_turn = scene.is_gm and _has_any_turn_passed(scene, encounter) and not encounter.ending
    if is_gms_new_turn and encounter.unseen_turn:
        return [turn_card(scene, encounter, Audience.GMS, notes)]
    up = scene.things.peek(Character, encounter.current)
    gm_notes = note_fields(scene, [up]) if is_gms_new_turn and up and up.npc else []
    card = story_card(notes, Colour.SECRET, fields=tuple(gm_notes))
    return [card] if card.text or gm_notes else []


def after_next(scene: Scene, encounter: Encounter, told_already: int = 0) -> Answer:
    """Answer with what happened, and call whoever must act. From one hidden NPC to the next, the table gets no call.

    `told_already` counts the first public notes, which are on a prompt and are not told again.
    """
    private, notes = _private_cards(scene, encounter), scene.public[told_already:]
    if blows := prompts.new_blows(scene, encounter):
        return Answer(private=private, live=(prompts.KIND, prompts.key_of(encounter, blows[0].number)))
    if _has_new_turn(scene, encounter):
        return Answer(calling_card(scene, encounter, notes), private)
    card = table_story(scene, notes)
    return Answer(card if card.text else None, private)


def _action_card(notes: Sequence[Note], colour: int, **more: object) -> Card:
    return story_card(notes, colour_of(notes, colour), **more)


def after_action(
    scene: Scene,
    actor: Character,
    buttons: Sequence[Button] = (),
    fields: Sequence[Field] = (),
    colour: int = Colour.ARCANE,
) -> Answer:
    """Answer an attack, a spell or the like with the defence that is awaited, the next turn, or the rest of this one.

    `buttons` and `fields` are about the actor, and are shown only if none of the first two follows.
    """
    encounter = lookup.of(scene, actor)
    if encounter:
        has_turn_ended = _has_any_turn_passed(scene, encounter) and not encounter.early
        if has_turn_ended or prompts.new_blows(scene, encounter):
            return after_next(scene, encounter)
    answer = told(scene, actor, buttons, fields, colour, draw=_action_card)
    if encounter and encounter.current == actor.key and not encounter.blows:
        answer = _with_rest_of_turn(scene, answer, encounter, actor)
    return with_offer_to_end(scene, with_changed_map(scene, answer, encounter, actor), encounter)


def _has_speed_changed(scene: Scene, encounter: Encounter) -> bool:
    """Return whether this action changed the speed of a player's character who is up, and so where they can walk."""
    for _, before, after in list(scene.things.changed()):
        if isinstance(before, Character) and isinstance(after, Character) and after.key == encounter.current:
            return not after.npc and speed_of(lookup.fighter(scene, before)) != speed_of(lookup.fighter(scene, after))
    return False


def with_changed_map(scene: Scene, answer: Answer, encounter: Encounter | None, centre: Character | None) -> Answer:
    """Put the map on the table's card if the table saw it change, and else on a GM's own if it changed at all."""
    if encounter is None or encounter.board is None:
        return answer
    if answer.public and (scene.table_saw_map_change or _has_speed_changed(scene, encounter)):
        return replace(answer, public=showing_map(scene, answer.public, encounter, Audience.TABLE, centre))
    if answer.private and scene.is_gm and lookup.as_found(scene, encounter).board != encounter.board:
        first, *others = answer.private
        return replace(answer, private=[showing_map(scene, first, encounter, Audience.GMS, centre), *others])
    return answer


def after_map_change(scene: Scene, encounter: Encounter) -> Answer:
    """Answer a change to a map that is nobody's action, with the controls of the turn that is under way."""
    answer = told(scene, colour=Colour.ARCANE, draw=_action_card)
    up = scene.things.peek(Character, encounter.current)
    if answer.public and up and not encounter.blows:
        answer = replace(answer, public=with_rest_of_turn(scene, answer.public, encounter))
    return with_changed_map(scene, answer, encounter, up)


def _with_rest_of_turn(scene: Scene, answer: Answer, encounter: Encounter, actor: Character) -> Answer:
    """Put the turn's controls on the table's card, or on the GM's if the actor is an NPC who acts unseen."""
    if answer.public and scene.audience_of(actor) is Audience.TABLE:
        return replace(answer, public=with_rest_of_turn(scene, answer.public, encounter))
    if answer.private:
        first, *others = answer.private
        return replace(answer, private=[with_rest_of_turn(scene, first, encounter, Audience.GMS), *others])
    return answer


def _put_someone_out(scene: Scene, encounter: Encounter) -> bool:
    """Return whether this action put out a combatant whom the table sees."""
    for _, before, after in scene.things.changed():
        if isinstance(before, Character) and isinstance(after, Character):
            has_gone_out = harm.is_out(after) and not harm.is_out(before)
            if has_gone_out and after.key in encounter.in_view:
                return True
    return False


def with_offer_to_end(scene: Scene, answer: Answer, encounter: Encounter | None) -> Answer:
    """Add the offer to end the fight, if this action put its last enemy out."""
    if encounter and answer.public and _put_someone_out(scene, encounter):
        return replace(answer, public=offering_end(scene, answer.public, encounter))
    return answer


def after_effects(scene: Scene) -> Answer:
    """Answer a GM's line of effects, which belongs to nobody's turn."""
    answer, encounter = told(scene, colour=Colour.ARCANE, draw=_action_card), lookup.at_site(scene)
    return with_offer_to_end(scene, with_changed_map(scene, answer, encounter, None), encounter)


def _asking_on_map(scene: Scene, card: Card, encounter: Encounter, blow: Blow) -> Card:
    return with_tables_map(scene, asking(scene, card, encounter, blow), encounter, blow.target)


def after_defence(scene: Scene, encounter: Encounter, outcome: Sequence[Note], *, on_prompt: bool) -> Answer:
    """Answer a defence, whose `outcome` is the first of the public notes.

    With `on_prompt`, it is told there already.
    """
    answer = after_next(scene, encounter, told_already=len(outcome) if on_prompt else 0)
    if scene.caller.aside:
        answer = replace(answer, update=table_story(scene, outcome))
    if answer.public is None or _has_new_turn(scene, encounter):
        return answer
    for blow in encounter.blows:
        if not prompts.is_shown(scene, encounter, blow.number):
            return replace(answer, public=_asking_on_map(scene, answer.public, encounter, blow))
    if encounter.current and not encounter.blows:
        return replace(answer, public=with_rest_of_turn(scene, answer.public, encounter))
    return answer


def _counted_if_many(names: Sequence[str]) -> list[str]:
    """Return the names in bold, with a crowd of copies given as one count."""
    sizes = Counter(map(copies.unnumbered, names))
    shown = []
    for name in names:
        shared = copies.unnumbered(name)
        shown.append(f"{sizes[shared]} × {bold(shared)}" if sizes[shared] > _MOST_COPIES_NAMED else bold(name))
    return list(dict.fromkeys(shown))


def _arrivals_card(scene: Scene) -> Card | None:
    """Announce who has entered the fight, and how those who rejoin it now stand."""
    standings = [note for note in scene.public if note.role is Role.STANDING]
    names = [note.name for note in scene.public if note.name and note.role is not Role.STANDING]
    if not names:
        return None
    listed = fitted(_counted_if_many(names), STORY_ROOM, ", ")
    text = tr_n("{names} enters the fight.", "{names} enter the fight.", len(names), names=listed)
    return Card(text=stack(text, *map(lines, standings)), colour=Colour.ARCANE)


def _initiative_card(scene: Scene) -> Card:
    notes = [one.note for one in scene.told if scene.is_gm or one.public]
    initiatives = [initiative_line(note) for note in notes if note.role is Role.INITIATIVE]
    rest = fight_story([note for note in notes if note.role is not Role.INITIATIVE], _ROOM_BESIDE_INITIATIVE)
    return Card(title=tr("Initiative"), text=stack(fitted(initiatives, STORY_ROOM), rest), colour=Colour.ARCANE)


def after_joining(scene: Scene, encounter: Encounter, *, with_initiative: bool = True) -> Answer:
    """Answer someone's joining. The tracker shows who is there, so only an arrival in mid-fight is announced."""
    public = _arrivals_card(scene) if encounter.round else None
    private = [_initiative_card(scene)] if with_initiative else []
    if private and encounter.board:
        private = [showing_map(scene, private[0], encounter, scene.callers_view, None)]
    return Answer(public and showing_map(scene, public, encounter, Audience.TABLE, None), private)


def after_reinforcing(scene: Scene, encounter: Encounter, waited: int) -> Answer:
    """Announce a plan's reinforcements in mid-fight, and tell the GM how many came of those who `waited`."""
    public = _arrivals_card(scene) if encounter.round else None
    if public:
        cleared = story([note for note in scene.public if not note.name])
        public = showing_map(scene, public.but(text=stack(cleared, public.text)), encounter, Audience.TABLE, None)
    own = reinforced_card(encounter, waited - encounter.waiting_count)
    return Answer(public, [showing_map(scene, own, encounter, Audience.GMS, None)])


def after_move(scene: Scene, encounter: Encounter, *, new_here: bool) -> Answer:
    """Call whoever is awaited in a fight's new channel. If it is `new_here`, post its tracker too."""
    if not encounter.round:
        card = table_story(scene, scene.public)
    elif encounter.blows:
        card = _asking_on_map(scene, table_story(scene, scene.public), encounter, encounter.blows[0])
    else:
        card = calling_card(scene, encounter, scene.public)
    return Answer(public=card, live=("encounter", encounter.key) if new_here else None)


def after_setting_map(scene: Scene, field: MapField, remarks: Sequence[str] = ()) -> Answer:
    """Show a GM the map that they have set up or changed, and the table what it sees of that."""
    encounter = field.encounter
    is_new_fight = any(before is None for (model, _), before, _ in scene.things.changed() if model is Encounter)
    next_step = "" if encounter.round else tr("Next, `/map wall` makes cells solid, and `/combat add` places enemies.")
    news = stack(story(scene.private), *map(plain, remarks), next_step)
    own = [map_card(scene, field, Audience.GMS, clip(news, _ROOM_BESIDE_INITIATIVE))]
    if is_new_fight:
        return Answer(live=("encounter", encounter.key), private=own)
    return Answer(_news_of_map(scene, encounter) if scene.public else None, own)


def _news_of_map(scene: Scene, encounter: Encounter) -> Card:
    """Tell the table of a GM's change to its map, on a new card for the turn that is under way."""
    if not encounter.current or encounter.blows:
        return showing_map(scene, table_story(scene, scene.public), encounter, Audience.TABLE, None)
    card = turn_card(scene, encounter, Audience.TABLE, scene.public)
    # The card of a hidden NPC's turn comes with no map of its own.
    return card if card.battle_map else showing_map(scene, card, encounter, Audience.TABLE, None)


def after_removing_map(scene: Scene, encounter: Encounter) -> Answer:
    """Tell the table that its fight goes on without a map, and the GM of any NPCs that stay hidden."""
    return replace(told(scene, colour=Colour.ARCANE), public=_news_of_map(scene, encounter))


def with_map_after_undo(scene: Scene, card: Card) -> Card:
    """Add to the table's card the map as an undo leaves it, since the pictures above may no longer be true."""
    encounter = lookup.at_site(scene)
    return with_tables_map(scene, card, encounter, encounter.current) if encounter else card
