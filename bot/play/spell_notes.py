"""Telling what became of a spell."""

from collections.abc import Iterable

from bot.play import omens
from bot.play.scene import Scene
from rules.arcanist.casting import Broken, Effect, Event, Fired, Gathered, Overloaded
from rules.character import Character
from rules.text import shortened

_OVERLOADS = {
    Effect.DAZED: ("The mind reels.", "-1 Intelligence for a turn."),
    Effect.DRAINED: ("Flux bleeds away.", "Loses {amount} Flux Reserve."),
    Effect.CANCELLED: ("The spell collapses.", "The {amount} Flux mobilised is lost."),
    Effect.HURT: ("The Flux burns.", "Takes {amount} damage."),
    Effect.PULSE: ("A minor pulse escapes, for the GM to describe.", ""),
}


def _overloaded(scene: Scene, caster: Character, event: Overloaded) -> None:
    text, detail = _OVERLOADS[event.effect]
    cause = "Pushed past Influx" if event.pushed else "Not yet stabilised"
    detail = f"{cause}, {event.effect.value} on 1d5. {detail.format(amount=event.amount)}".strip()
    told = scene.tell(caster, "Overload", text, detail=detail)
    if event.effect is Effect.PULSE:
        omens.leave(scene, "pulse", told.note, told.public is None)


def tell(scene: Scene, caster: Character, events: Iterable[Event], cause: str = "") -> None:
    for event in events:
        if isinstance(event, Overloaded):
            _overloaded(scene, caster, event)
            continue
        casting, spell = event.casting, event.casting.spell
        aim = f" at {casting.target}" if casting.target else ""
        match event:
            case Gathered():
                progress = (casting.gathered, spell.cost)
                scene.tell(caster, spell.name, f"Concentrating{aim}.", casting.unseen, progress=progress)
            case Fired():
                detail = shortened(spell.description, 400)
                told = scene.tell(caster, spell.name, f"Fires{aim}!", casting.unseen, detail=detail)
                # A player's Next began the turn, so no GM is there to be answered.
                if not told.public and not scene.is_gm:
                    omens.leave(scene, "spell", told.note, True)
            case Broken():
                text = f"Interrupted: {cause}." if cause else "Interrupted."
                detail = f"Loses {event.lost} Flux and gets {event.returned} back."
                scene.tell(caster, spell.name, text, casting.unseen, detail=detail)
