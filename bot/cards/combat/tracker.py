"""The initiative tracker, and the card that each turn is played from."""

from functools import partial

from bot.cards.combat.conditions import conditions_text
from bot.cards.combat.prompts import asking, new_blow, to_call, turn_buttons, turn_press
from bot.cards.core.card import Answer, Button, Card, Colour, Field, Press
from bot.cards.core.markdown import FIELD, TEXT, bar, bold, clip, fitted, mention, plain, size, stack, within_bytes
from bot.cards.core.notes import story
from bot.cards.gm.party import note_fields
from bot.play.combat import lookup
from bot.play.combat.tracker import Line, Tracker, tracker
from bot.play.core.scene import Scene
from rules.characters.character import Character
from rules.combat.encounter import Encounter
from rules.combat.harm import Health
from rules.notes import Note
from rules.text import counted, shortened
from rules.wording import term

_CURRENT = 900
"""Room kept for the line of whoever is up."""


def _casting(line: Line) -> str:
    if line.progress:
        return f"{plain(line.spell)} {bar(*line.progress)} {line.progress[0]}/{line.progress[1]}"
    # With no bar beside it, a spell's name would read as a condition.
    return f"Concentrating on {plain(line.spell)}" if line.spell else ""


def _line(line: Line, roomy: bool) -> str:
    name, out = shortened(line.name, 64 if roomy else 16), line.health is Health.OUT
    heading = f"▶️ {bold(name)}" if line.current else f"{'💀' if out else '▫️'} {plain(name)}"
    facts = [f"`{line.initiative:g}`"] if line.initiative is not None else []
    facts += [f"HP {line.hp[0]}/{line.hp[1]}"] if line.hp else []
    facts += [term("combat.looks", line.health)] if out or not line.hp else []
    facts += ["hidden"] if line.hidden else []
    facts += [counted(len(line.conditions), "condition")] if line.conditions and not roomy else []
    facts += [f"Reserve {line.reserve[0]}/{line.reserve[1]}"] if line.reserve else []
    facts += [f"Power {line.power[0]} ({line.power[1]} left)"] if line.power else []
    below = (_casting(line), conditions_text(line.conditions, 450)) if roomy else ()
    return stack(" · ".join([heading, *facts]), *(f"↳ {one}" for one in below if one))


def _lines(lines: tuple[Line, ...], room: int) -> str:
    """Everyone keeps a line, however little fits on it."""
    if size(whole := stack(*(_line(line, True) for line in lines))) <= room:
        return whole
    current = _CURRENT * room // TEXT
    share = (room - current) // len(lines) - 1
    return stack(*(clip(_line(line, line.current), current if line.current else share) for line in lines))


def _awaited(tracker: Tracker) -> str:
    if tracker.defending:
        return f"🛡️ Waiting for {fitted([bold(name) for name in tracker.defending], 800, ', ')} to defend."
    if tracker.stalled:
        return "⏳ Nobody can act. Waiting for the GM."
    if not tracker.round:
        return "Join, then press Next to begin round 1."
    up = next((line for line in tracker.lines if line.current), None)
    return f"⏳ Waiting for {bold(up.name) if up and up.owner else 'the GM'}."


def tracker_card(tracker: Tracker) -> Card:
    defend = (Button("Defend", Press("blow", tracker.key)),) if tracker.defending else ()
    return Card(
        title=f"⚔️ Encounter · Round {tracker.round:,}" if tracker.round else "⚔️ Encounter",
        text=within_bytes(partial(_lines, tracker.lines), TEXT) or "Nobody has joined yet.",
        fields=(Field("Turn", _awaited(tracker)),),
        colour=Colour.ARCANE,
        buttons=(
            Button("Next", turn_press("next", tracker.key, tracker.number, tracker.beat), "primary"),
            Button("Join", Press("enter", tracker.key)),
            *defend,
        ),
    )


def _standing(line: Line) -> list[Field]:
    fields = (
        [Field("HP", f"{bar(*line.hp)} {line.hp[0]:,}/{line.hp[1]:,}", True)]
        if line.hp
        else [Field("Looks", term("combat.looks", line.health).capitalize(), True)]
    )
    if line.reserve:
        fields.append(Field("Flux Reserve", f"{bar(*line.reserve)} {line.reserve[0]:,}/{line.reserve[1]:,}", True))
    if line.power:
        fields.append(Field(f"Power {line.power[0]}", f"{counted(line.power[1], 'turn')} left", True))
    if line.spell:
        fields.append(Field("Concentrating", _casting(line)))
    if line.conditions:
        fields.append(Field("Conditions", conditions_text(line.conditions, FIELD)))
    return fields


def _order(lines: tuple[Line, ...]) -> list[Field]:
    """From whoever is up, so that those who are next always fit."""
    start = next((place for place, line in enumerate(lines) if line.current), 0)

    def name(line: Line) -> str:
        short = shortened(line.name, 20)
        return bold(short) if line.current else f"~~{plain(short)}~~" if line.health is Health.OUT else plain(short)

    return (
        [Field("Order", fitted([name(line) for line in (*lines[start:], *lines[:start])], 700, " › "))] if lines else []
    )


def turn_card(scene: Scene, encounter: Encounter, whole: bool, notes: list[Note]) -> Card:
    """`whole` is for a GM."""
    seen = tracker(scene, encounter, whole)
    up = next((line for line in seen.lines if line.current), None)
    nobody = "" if encounter.stalled else "The GM is up."
    # The title says whose turn it is.
    notes = [note for note in notes if (note.say, note.who) != ("combat.turn", encounter.current)]
    character = scene.things.peek(Character, encounter.current)
    noted = note_fields(scene, [character]) if whole and character else []
    return Card(
        title=f"Round {seen.round:,}" + (f" · {plain(up.name)}{' (hidden)' * up.hidden}" if up else ""),
        text=stack(story(notes, 2600, up.name if up else ""), "" if up else nobody),
        fields=(*(_standing(up) if up else ()), *_order(seen.lines), *noted),
        colour=Colour.SECRET if whole else Colour.ARCANE,
        buttons=turn_buttons(encounter, secret=whole),
    )


def live_card(scene: Scene, encounter: Encounter, reader: int) -> Card:
    """The table's tracker, or the call to a GM that names a hidden NPC."""
    if not reader:
        return tracker_card(tracker(scene, encounter))
    return turn_card(scene, encounter, True, []).but(footer=scene.campaign.name)


def _call(scene: Scene, encounter: Encounter) -> Card:
    called = to_call(scene, encounter)
    content = f"{mention(called)}, {'nobody can act' if encounter.stalled else 'you are up'}." if called else ""
    return turn_card(scene, encounter, False, scene.public).but(content=content, mention=called)


def after_next(scene: Scene, encounter: Encounter) -> Answer:
    """What the turn brought, with a call to whoever is up. From one hidden NPC to the next, the table gets no call."""
    public = None
    if lookup.as_found(scene, encounter).number != encounter.number:
        public = _call(scene, encounter)
    elif scene.public:
        public = Card(text=story(scene.public), colour=Colour.ARCANE)
    if public and (blow := new_blow(scene, encounter)):
        prompt = asking(scene, public, encounter, blow)
        public = prompt.but(buttons=(*prompt.buttons, *public.buttons))
    if scene.is_gm and encounter.current and not lookup.owner(scene, encounter.current):
        return Answer(public, [turn_card(scene, encounter, True, scene.private)])
    return Answer(public, [Card(text=story(scene.private), colour=Colour.SECRET)] if scene.private else [])


def after_move(scene: Scene, encounter: Encounter, new_here: bool) -> Answer:
    """A call to whoever is awaited, with their buttons, and the tracker if this channel has had none."""
    if not encounter.round:
        card = Card(text=story(scene.public), colour=Colour.ARCANE)
    elif encounter.blows:
        card = asking(scene, Card(text=story(scene.public), colour=Colour.ARCANE), encounter, encounter.blows[0])
    else:
        card = _call(scene, encounter)
    return Answer(public=card, live=("encounter", encounter.key) if new_here else None)
