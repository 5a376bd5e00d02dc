"""The initiative tracker."""

from dataclasses import replace

from bot.cards.card import Answer, Button, Card, Colour, Field, Press
from bot.cards.story import told
from bot.cards.words import TEXT, bar, bold, fitted, mention, plain, stack
from bot.play.scene import Scene
from bot.play.tracker import Line, Tracker
from rules.character import Character
from rules.encounter import Encounter
from rules.text import shortened


def _line(line: Line, roomy: bool) -> str:
    name = shortened(line.name, 64 if roomy else 20)
    heading = f"▶️ {bold(name)}" if line.current else f"▫️ {plain(name)}"
    facts = [f"`{line.initiative}`"] if line.initiative is not None else []
    facts += [f"HP {line.hp[0]}/{line.hp[1]}"] if line.hp else []
    facts += [f"Reserve {line.reserve[0]}/{line.reserve[1]}"] if line.reserve else []
    facts += [f"Power {line.power[0]} ({line.power[1]} left)"] if line.power else []
    facts += ["hidden"] if line.hidden else []
    progress = f" {bar(*line.progress)} {line.progress[0]}/{line.progress[1]}" if line.progress else ""
    casting = f"↳ {plain(line.spell)}{progress}" if line.spell and (roomy or line.current) else ""
    return stack(" · ".join([heading, *facts]), casting)


def tracker_card(tracker: Tracker) -> Card:
    lines = [_line(line, len(tracker.lines) <= 15) for line in tracker.lines]
    if tracker.round:
        up = next((line for line in tracker.lines if line.current), None)
        who = bold(up.name) if up and up.owner else "the GM"
        awaited = f"⏳ Waiting for {who}."
    else:
        awaited = "Join, then press Next to begin round 1."
    return Card(
        title=f"⚔️ Encounter · Round {tracker.round:,}" if tracker.round else "⚔️ Encounter",
        text=fitted(lines, TEXT) or "Nobody has joined yet.",
        fields=(Field("Turn", awaited),),
        colour=Colour.ARCANE,
        buttons=(
            Button("Next", Press("next", tracker.key, tracker.number), "primary"),
            Button("Join", Press("enter", tracker.key)),
        ),
    )


def after_next(scene: Scene, encounter: Encounter) -> Answer:
    """What the turn brought, with a call to whoever is up."""
    answer = told(scene, colour=Colour.ARCANE)
    owner = scene.things.need(Character, encounter.current).owner
    if not owner and not scene.is_gm:
        owner = next(iter(scene.campaign.gms), 0)
    called = owner if owner != scene.caller.user else 0
    card = answer.public or Card(text="The GM is up.", colour=Colour.ARCANE)
    return replace(
        answer,
        public=card.but(
            content=f"{mention(called)}, you are up." if called else "",
            mention=called,
            buttons=(Button("End turn", Press("next", encounter.key, encounter.number), "primary"),),
        ),
    )
