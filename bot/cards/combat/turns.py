"""The one message of each turn: what has just happened, who is up, and their buttons."""

from collections.abc import Sequence
from dataclasses import replace

from bot.cards.combat.controls import end_button, target_menu, turn_buttons
from bot.cards.combat.prompts import asking, defence_buttons, defence_field
from bot.cards.combat.story import TURN, fight_story, initiative_line, without
from bot.cards.combat.tracker import WON, casting_text, ending_button, tracker_card
from bot.cards.core.card import Answer, Button, Card, Colour, Field
from bot.cards.core.markdown import bar, bold, fitted, mention, plain, stack
from bot.cards.core.notes import lines, told
from bot.cards.fighters import conditions_text, note_fields
from bot.play.combat import prompts, turns
from bot.play.core.scene import Scene
from bot.play.fighters import lookup
from bot.play.fighters.outside import FROM_OUTSIDE
from bot.play.fighters.tracker import Line, tracker
from rules.characters.character import Character
from rules.combat import harm
from rules.combat.encounter import Blow, Encounter
from rules.combat.prompts import THREATENED, DefencePrompt
from rules.language import later, tr, tr_n
from rules.notes import Note
from rules.text import counted
from rules.wording import term

_STORY = 3000


def _story(scene: Scene, notes: Sequence[Note], colour: int = Colour.ARCANE) -> Card:
    footer = tr("Played by {caller}", caller=scene.caller.name) if scene.standing_in and notes else ""
    return Card(text=fight_story(notes, _STORY), colour=colour, footer=footer)


def _standing(line: Line) -> str:
    looks = term("combat.looks", line.health).capitalize()
    figures = (
        tr("HP {bar} {hp:,}/{max_hp:,}", bar=bar(*line.hp), hp=line.hp[0], max_hp=line.hp[1]) if line.hp else looks,
        tr("Reserve {reserve:,}/{max_reserve:,}", reserve=line.reserve[0], max_reserve=line.reserve[1])
        if line.reserve
        else "",
        tr("Power {power} ({turns} left)", power=line.power[0], turns=counted(line.power[1], "turn"))
        if line.power
        else "",
    )
    return stack(stack(*figures, gap=" · "), casting_text(line), conditions_text(line.conditions, 500))


def _then(scene: Scene, encounter: Encounter) -> str:
    present = lookup.present(scene, encounter)
    key = next((key for key in encounter.following if not harm.is_out(present[key])), encounter.current)
    return "" if key == encounter.current else tr("*Then {name}*", name=plain(present[key].name))


def offering_end(scene: Scene, card: Card, encounter: Encounter) -> Card:
    """Only enemies in sight count, or the offer would tell whether any are hidden."""
    if not tracker(scene, encounter).won:
        return card
    button = ending_button(encounter.key, encounter.public_step)
    return card.but(text=stack(card.text, f"**{tr(WON)}**", gap="\n\n"), buttons=(*card.buttons, button))


def turn_card(scene: Scene, encounter: Encounter, whole: bool, notes: Sequence[Note]) -> Card:
    """`whole` is for a GM."""
    seen = tracker(scene, encounter, whole)
    up = next((line for line in seen.lines if line.current), None)
    name = "" if up is None else tr("{name} (hidden)", name=plain(up.name)) if up.hidden else plain(up.name)
    heading = stack(tr("Round {round:,}", round=seen.round), name, gap=" · ")
    state = tr("Nobody can act.") if encounter.stalled else tr("The GM is up.")
    state = stack(_standing(up), "" if up.hidden else _then(scene, encounter)) if up else state
    character = scene.things.peek(Character, encounter.current)
    noted = note_fields(scene, [character]) if whole and character else []
    card = _story(scene, notes, Colour.SECRET if whole else Colour.ARCANE).but(
        menu=target_menu(scene, encounter, whole), buttons=turn_buttons(scene, encounter, whole)
    )
    if card.text:
        card = card.but(fields=(Field(f"▶️ {heading}", state), *noted))
    else:
        card = card.but(title=f"▶️ {heading}", text=state, fields=tuple(noted))
    return card if whole else offering_end(scene, card, encounter)


def live_card(scene: Scene, encounter: Encounter, reader: int) -> Card:
    """The table's tracker, or the call to a GM that names a hidden NPC."""
    if not reader:
        return tracker_card(tracker(scene, encounter))
    return turn_card(scene, encounter, True, []).but(footer=scene.campaign.name)


def wait_buttons(scene: Scene, encounter: Encounter, blow: Blow | None) -> tuple[Button, ...]:
    return defence_buttons(scene, encounter, blow) if blow else turn_buttons(scene, encounter)


def _playing_on(scene: Scene, card: Card, encounter: Encounter, secret: bool = False) -> Card:
    """With what is left of the turn: all of its buttons while there is an action to make."""
    up = scene.things.need(Character, encounter.current)
    others = tuple(button for button in card.buttons if button.press.verb != "next")
    if (encounter.unseen_turn and not secret) or not turns.actions_left(scene, up):
        return card.but(buttons=(end_button(encounter, secret), *others))
    buttons = dict.fromkeys((*turn_buttons(scene, encounter, secret), *others))
    return card.but(menu=target_menu(scene, encounter, secret), buttons=tuple(buttons))


def prompt_card(scene: Scene, encounter: Encounter, prompt: DefencePrompt) -> Card:
    """It is changed in place as each defence comes, and pings only when it is first sent."""
    awaited = {blow.number for blow in encounter.awaited_in(prompt)}
    # A blow that was settled elsewhere was told there.
    notes = [note for one in prompt.passages if not one.blow or one.blow in awaited for note in one.notes]
    card = Card(text=fight_story(notes, _STORY) or tr("The attack is settled."), colour=Colour.ARCANE)
    if not (blows := prompts.offered(scene, encounter, prompt)):
        return _playing_on(scene, card, encounter) if encounter.goes_on_from(prompt) else card
    called = [lookup.owner(scene, blow.target) for blow in blows]
    content = tr("{names}, you are attacked.", names=", ".join(map(mention, called)))
    if prompt.opens_turn and (up := _awaited(scene, encounter)) and up not in called:
        called, content = [*called, up], f"{content} " + tr("{mention}, you are up.", mention=mention(up))
    return card.but(
        content=content,
        mention=called[0],
        more_mentions=tuple(called[1:]),
        fields=(defence_field(scene, encounter, blows),),
        buttons=defence_buttons(scene, encounter, *blows, prompt=prompt),
    )


def _awaited(scene: Scene, encounter: Encounter) -> int:
    """Whoever is up, unless that is a GM who has just acted."""
    return lookup.owner(scene, encounter.current) or (0 if scene.is_gm else next(iter(scene.campaign.gms), 0))


def _call(scene: Scene, encounter: Encounter, notes: Sequence[Note]) -> Card:
    called = awaited if (awaited := _awaited(scene, encounter)) != scene.caller.user else 0
    call = later("{mention}, nobody can act.") if encounter.stalled else later("{mention}, you are up.")
    content = tr(call, mention=mention(called)) if called else ""
    # The advice to end the turn comes too late for one that has ended.
    notes = [one.but(values=without(one.values, "spent")) if one.say == "casting.gathering" else one for one in notes]
    return turn_card(scene, encounter, False, notes).but(content=content, mention=called)


def _aside(scene: Scene, encounter: Encounter) -> list[Card]:
    """Only what the table's card does not say: a hidden NPC's turn, NPCs' figures, and the GM's note on who is up."""
    arrived = scene.is_gm and lookup.as_found(scene, encounter).gm_step != encounter.gm_step and not encounter.ending
    news = (one for one in scene.told if one.note in scene.private and one.note.say not in (TURN, THREATENED))
    notes = scene.private if any(not one.public or one.note.roll or one.note.detail for one in news) else []
    if arrived and encounter.unseen_turn:
        return [turn_card(scene, encounter, True, notes)]
    up = scene.things.peek(Character, encounter.current)
    noted = note_fields(scene, [up]) if arrived and up and up.npc else []
    card = Card(text=fight_story(notes, _STORY), fields=tuple(noted), colour=Colour.SECRET)
    return [card] if card.text or noted else []


def after_next(scene: Scene, encounter: Encounter, told_already: int = 0) -> Answer:
    """What happened, with a call to whoever must act. From one hidden NPC to the next, the table gets no call."""
    private, notes = _aside(scene, encounter), scene.public[told_already:]
    if blows := prompts.new_blows(scene, encounter):
        return Answer(private=private, live=(prompts.KIND, prompts.key_of(encounter, blows[0].number)))
    if lookup.as_found(scene, encounter).public_step != encounter.public_step:
        return Answer(_call(scene, encounter, notes), private)
    return Answer(card if (card := _story(scene, notes)).text else None, private)


def _retold(card: Card, notes: Sequence[Note]) -> Card:
    return card.but(title="", text=text) if (text := fight_story(notes, _STORY)) else card


def with_next_step(scene: Scene, answer: Answer, actor: Character) -> Answer:
    """After an attack, a spell or the like: the defence that is awaited, the next turn, or the rest of this one."""
    encounter = lookup.of(scene, actor)
    if encounter:
        passed = lookup.as_found(scene, encounter).gm_step != encounter.gm_step and not encounter.early
        if passed or prompts.new_blows(scene, encounter):
            return after_next(scene, encounter)
    public = answer.public and _retold(answer.public, scene.public)
    own = scene.private if actor.npc else [one.note for one in scene.told if one.owner]
    private = [*(_retold(card, own) for card in answer.private[:1]), *answer.private[1:]]
    if encounter and encounter.current == actor.key and not encounter.blows:
        if public and (not actor.npc or actor.key in scene.shown):
            public = _playing_on(scene, public, encounter)
        elif private:
            private[0] = _playing_on(scene, private[0], encounter, secret=True)
    return with_offer_to_end(scene, replace(answer, public=public, private=private), encounter)


def with_offer_to_end(scene: Scene, answer: Answer, encounter: Encounter | None) -> Answer:
    """With the offer to end the fight, if this put its last enemy out."""
    if encounter and answer.public and any(note.say == "combat.out" for note in scene.public):
        return replace(answer, public=offering_end(scene, answer.public, encounter))
    return answer


def after_effects(scene: Scene) -> Answer:
    """For effects that nobody's turn brought about."""
    answer = told(scene, colour=Colour.ARCANE)
    public = answer.public and _retold(answer.public, scene.public)
    return with_offer_to_end(
        scene, Answer(public, [_retold(card, scene.private) for card in answer.private]), lookup.at_site(scene)
    )


def after_attack(scene: Scene, attacker: Character) -> Answer:
    return with_next_step(scene, told(scene, attacker, colour=Colour.ARCANE), attacker)


def after_defence(scene: Scene, encounter: Encounter, count: int, in_place: bool) -> Answer:
    """The defence told the first `count` public notes. With `in_place`, they are on its prompt."""
    answer = after_next(scene, encounter, count if in_place else 0)
    if scene.caller.aside:
        answer = replace(answer, update=_story(scene, scene.public[:count]))
    if answer.public is None or lookup.as_found(scene, encounter).public_step != encounter.public_step:
        return answer
    if blow := next((one for one in encounter.blows if not prompts.is_shown(scene, encounter, one.number)), None):
        return replace(answer, public=asking(scene, answer.public, encounter, blow))
    if encounter.current and not encounter.blows:
        return replace(answer, public=_playing_on(scene, answer.public, encounter))
    return answer


def after_joining(scene: Scene, encounter: Encounter, quiet: bool = False) -> Answer:
    """The tracker shows who is there, so only an arrival in mid-fight is announced. `quiet` is for its own button."""
    back = [note for note in scene.public if note.say == FROM_OUTSIDE]
    names = [bold(note.name) for note in scene.public if note.name and note not in back] if encounter.round else []
    text = tr_n("{names} enters the fight.", "{names} enter the fight.", len(names), names=fitted(names, _STORY, ", "))
    own = [one.note for one in scene.told if scene.is_gm or one.public]
    joins = [initiative_line(note) for note in own if note.say == "combat.joins"]
    rest = fight_story([note for note in own if note.say != "combat.joins"], 1000)
    private = (
        [] if quiet else [Card(title=tr("Initiative"), text=stack(fitted(joins, _STORY), rest), colour=Colour.ARCANE)]
    )
    return Answer(Card(text=stack(text, *map(lines, back)), colour=Colour.ARCANE) if names else None, private)


def after_move(scene: Scene, encounter: Encounter, new_here: bool) -> Answer:
    """A call to whoever is awaited, with their buttons, and the tracker if this channel has had none."""
    if not encounter.round:
        card = _story(scene, scene.public)
    elif encounter.blows:
        card = asking(scene, _story(scene, scene.public), encounter, encounter.blows[0])
    else:
        card = _call(scene, encounter, scene.public)
    return Answer(public=card, live=("encounter", encounter.key) if new_here else None)
