"""History, the ledger, and undo."""

from collections.abc import Iterator

from bot.cards.card import Button, Card, Colour, Field, Menu, Option, Press, confirming, pager
from bot.cards.story import story
from bot.cards.words import FIELD, TEXT, fitted, plain, stack
from bot.play.history import PAGE, Seen
from bot.play.roster import handle
from bot.play.undo import Plan
from bot.store.entries import Entry, Posting
from bot.store.records import Clock
from bot.store.shelves import name_of
from rules.character import Character
from rules.clock import moment
from rules.fluxon.attempt import Attempt
from rules.text import shortened


def _posting(posting: Posting) -> str:
    return f"{plain(posting.name)} **{posting.change:+,}** → {posting.balance:,}"


def _entry(seen: Seen, who: str, ledger: bool) -> Field:
    heading = f"{moment(seen.clock)} · {plain(seen.name)}{' · ↩️ undone' if seen.undone else ''}"
    postings = fitted([_posting(one) for one in seen.ledger if who in ("", one.who)], 200, ", ")
    if ledger:
        return Field(heading, stack(postings, plain(shortened(seen.notes[0].gist, 80)) if seen.notes else "") or "…")
    room = (TEXT + 1500) // PAGE - 100
    told = stack(story(seen.notes, room - len(postings)), postings and f"Flux Points: {postings}")
    return Field(heading, told or "Erased.")


def history_card(entries: list[Seen], character: Character | None, ledger: bool, page: int, more: bool) -> Card:
    verb, other = ("ledger", "history") if ledger else ("history", "ledger")
    who, key = (character.key, handle(character.key, character.name, character.owner)) if character else ("", "")
    return Card(
        title=stack(
            plain(character.name) if character else "", "Flux Point ledger" if ledger else "History", gap=" · "
        ),
        text="" if entries else "Nothing yet.",
        fields=tuple(_entry(seen, who, ledger) for seen in entries),
        footer=f"Newest first · page {page + 1}",
        colour=Colour.QUIET,
        buttons=(*pager(verb, key, page, more, "Newer", "Older"), Button(other.capitalize(), Press(other, key))),
    )


def _facts(character: Character) -> dict[str, object]:
    facts: dict[str, object] = {"name": character.name, "HP": character.hp, "quirks": len(character.quirks)}
    facts |= {"IQ": character.iq, "Will": character.will, "maximum HP": character.max_hp, **character.skills}
    if fluxon := character.fluxon:
        facts |= {
            "Awareness": fluxon.awareness,
            "Mastery": fluxon.mastery,
            "Affinity": fluxon.affinity,
            "Flux Points": fluxon.points,
            "basic points": fluxon.basic_points,
            "repeat penalties": fluxon.failed_finds.count + fluxon.failed_grips.count,
            "find": f"carry +{fluxon.find.carry}" if fluxon.find else "none",
            "hold": f"margin {fluxon.hold.margin}" if fluxon.hold else "none",
            "Power": fluxon.channelling.power if fluxon.channelling else "none",
            "bias": "none" if character.mood.biased_until is None else "in force",
        }
    if arcanist := character.arcanist:
        casting = arcanist.concentration
        facts |= {
            "Flux Reserve": arcanist.reserve,
            "prepared spells": len(arcanist.prepared),
            "slots": arcanist.slots,
            "concentration": f"{casting.spell.name} {casting.gathered}/{casting.spell.cost}" if casting else "none",
        }
    return facts


def _changes(plan: Plan) -> Iterator[str]:
    for now, then in plan.changes:
        if isinstance(now, Clock):
            yield f"The clock: {moment(now.minutes)} → {moment(then.minutes if isinstance(then, Clock) else 0)}"
        elif isinstance(now, Character) and isinstance(then, Character):
            old, new = _facts(now), _facts(then)
            moved = [
                f"{fact} {old.get(fact)} → {new.get(fact)}" for fact in old | new if old.get(fact) != new.get(fact)
            ]
            yield f"{now.name}: {', '.join(moved) or 'back as before'}"
        elif isinstance(now, Attempt) and isinstance(then, Attempt) and now.step != then.step:
            yield f"{name_of(now)}: {now.step} → {then.step}"
        elif thing := now or then:
            yield f"{name_of(thing)}: {'back as before' if now and then else 'comes back' if then else 'goes'}"


def _gist(entry: Entry) -> str:
    return entry.story[0].gist if entry.story else "An action"


def undo_card(recent: list[tuple[int, Entry]], chosen: int, plan: Plan | None, problem: str = "") -> Card:
    options = tuple(
        Option(_gist(entry), str(number), f"{entry.head.name} · {moment(entry.head.clock)}", number == chosen)
        for number, entry in recent
    )
    menu = Menu(Press("undo?"), "Pick an action to take back", options) if options else None
    if plan is None:
        return Card(title="Undo", text=plain(problem), colour=Colour.QUIET, menu=menu)
    first, *later = plan.entries.values()
    fields = [Field("What will change", fitted([plain(change) for change in _changes(plan)], FIELD) or "Nothing.")]
    if later:
        dependants = fitted([plain(shortened(_gist(entry), 100)) for entry in later], FIELD)
        fields.insert(0, Field("Later actions depend on it, and are taken back with it", dependants))
    return Card(
        title="Take this back?",
        text=story(first.story, 2000),
        fields=tuple(fields),
        colour=Colour.SECRET,
        buttons=confirming(Press("undo", str(chosen), plan.seal)),
        menu=menu,
    )
