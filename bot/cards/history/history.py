"""This module draws the history, the ledger of Flux Points, and the offer to undo an action."""

from collections.abc import Iterator, Sequence

from bot.cards.core.card import Button, Card, Colour, Field, Menu, Option, Press, confirming, pager
from bot.cards.core.markdown import FIELD, PAGE_WEIGHT, columns, fitted, mention, plain, size, stack, weight, wrapped
from bot.cards.core.notes import lines, story
from bot.cards.gm.sheet_changes import long_changes_menu
from bot.play.core.roster import handle
from bot.play.core.scene import Scene
from bot.play.history.reading import PAGE, Seen
from bot.play.history.undo import Plan
from bot.play.history.undo_notes import headline, rules_restored
from bot.store.journal.entries import SHEET_CHANGES_READ, Entry, Posting
from bot.store.kinds import Thing, name_of
from bot.store.records import Clock, House, Site
from rules.attempts.attempt import Attempt
from rules.characters.character import Character
from rules.clock import moment
from rules.language import figure, tr, tr_in
from rules.notes import say
from rules.text import shortened

BEFORE, AFTER = "<", ">"
"""In a page button's key, one of these comes before the position at which its page ends or starts."""
_ROOM = 5700


def _posting(posting: Posting) -> str:
    return f"{plain(posting.name)} **{figure(posting.change, '+,')}** → {figure(posting.balance)}"


def _entry(seen: Seen, who: str, ledger: bool) -> list[Field]:
    """Draw one journal entry as fields. If `who` is a character's key, only their Flux Points are listed."""
    heading = f"{moment(seen.clock)} · {plain(seen.name)}" + (" · " + tr("↩️ undone") if seen.undone else "")
    postings = fitted([_posting(one) for one in seen.ledger if who in ("", one.who)], 200, ", ")
    when = f"<t:{seen.at}:f>"
    if ledger:
        return [Field(heading, stack(postings, plain(shortened(seen.notes[0].gist, 80)) if seen.notes else "", when))]
    # Dice can be cut short, but not what somebody wrote.
    room = 600 + sum(size(lines(note)) for note in seen.notes if note.is_story or not (note.say or note.who))
    told = stack(
        story(seen.notes, min(room, _ROOM - 600)), postings and tr("Flux Points: {postings}", postings=postings)
    )
    return columns(heading, [*wrapped(told or tr("Erased."), FIELD - 1), when], _ROOM)


def fitting(entries: Sequence[Seen], ledger: bool) -> int:
    """Return how many of the entries, counted from the first, one card can hold whole."""
    room, places = PAGE_WEIGHT, 25
    for count, seen in enumerate(entries):
        fields = _entry(seen, "", ledger)
        room, places = room - sum(weight(one.name) + weight(one.value) for one in fields), places - len(fields)
        if count and min(room, places) < 0:
            return count
    return len(entries)


def history_card(
    entries: list[Seen], character: Character | None, ledger: bool, page: int, more: bool, skip: int | None = None
) -> Card:
    """Draw one page of the history or of the ledger.

    `skip` counts the newer entries. It cannot be worked out from `page`, since a page with a long narration holds
    fewer.
    """
    verb, other = ("ledger", "history") if ledger else ("history", "ledger")
    who, key = (character.key, handle(character.key, character.name, character.owner)) if character else ("", "")
    if skip is None:
        skip = page * PAGE
    shown = entries[: fitting(entries, ledger)]
    newer = Button(tr("Newer"), Press(verb, f"{key}{BEFORE}{skip}", page - 1), disabled=not skip)
    older = Button(
        tr("Older"), Press(verb, f"{key}{AFTER}{skip + len(shown)}", page + 1), disabled=not more and shown == entries
    )
    return Card(
        title=stack(
            plain(character.name) if character else "", tr("Flux Point ledger") if ledger else tr("History"), gap=" · "
        ),
        text="" if entries else tr("Nothing yet."),
        fields=tuple(field for seen in shown for field in _entry(seen, who, ledger)),
        footer=tr("Newest first · page {page}", page=page + 1),
        colour=Colour.QUIET,
        menu=None if ledger else long_changes_menu((seen.at, note) for seen in shown for note in seen.notes),
        buttons=(
            *(() if newer.disabled and older.disabled else (newer, older)),
            Button(tr("History") if ledger else tr("Ledger"), Press(other, key)),
        ),
    )


def _facts(character: Character) -> dict[str, object]:
    """Return the facts about a character that the preview of an undo compares, by their translated names."""
    facts: dict[str, object] = {
        tr_in("fact", "name"): character.name,
        tr("HP"): character.hp,
        tr_in("fact", "quirks"): len(character.quirks),
    }
    facts |= {"IQ": character.iq, "Will": character.will, tr("maximum HP"): character.max_hp, **character.skills}
    facts |= {**character.items, **character.counters}
    facts[tr("conditions")] = tr(" and ").join(one.name for one in character.fighting.conditions) or None
    none = tr_in("fact", "none")
    if fluxon := character.fluxon:
        facts |= {
            tr("Awareness"): fluxon.awareness,
            tr("Mastery"): fluxon.mastery,
            tr("Affinity"): fluxon.affinity,
            tr("Flux Points"): fluxon.points,
            tr_in("fact", "basic points"): fluxon.basic_points,
            tr_in("fact", "repeat penalties"): fluxon.failed_finds.count + fluxon.failed_grips.count or None,
            tr_in("fact", "find"): tr("carry +{carry}", carry=fluxon.find.carry) if fluxon.find else none,
            tr_in("fact", "hold"): tr("margin {margin}", margin=fluxon.hold.margin) if fluxon.hold else none,
            tr("Power"): fluxon.channelling.power if fluxon.channelling else none,
            tr_in("fact", "bias"): none if character.mood.biased_until is None else tr("in force"),
        }
    if arcanist := character.arcanist:
        casting = arcanist.concentration
        gathered = f"{casting.spell.name} {casting.gathered}/{casting.spell.cost}" if casting else none
        facts |= {
            tr("Flux Reserve"): arcanist.reserve,
            tr_in("fact", "prepared spells"): len(arcanist.prepared),
            tr_in("fact", "slots"): arcanist.slots,
            tr_in("fact", "concentration"): gathered,
        }
    return facts


def _shown(fact: object) -> object:
    return tr_in("fact", "none") if fact is None else fact


def _site(site: Thing | None) -> dict[str, object]:
    rating, unsafe = (site.rating, site.unsafe) if isinstance(site, Site) else (None, None)
    safety = {True: tr_in("site", "unsafe"), False: tr_in("site", "safe"), None: tr("not set")}[unsafe]
    return {tr("Flux Rating"): tr("not set") if rating is None else rating, tr_in("fact", "safety"): safety}


def _moved(old: dict[str, object], new: dict[str, object]) -> str:
    """List each fact that differs, with its old and its new value."""
    changed = (fact for fact in old | new if _shown(old.get(fact)) != _shown(new.get(fact)))
    return ", ".join(f"{fact} {_shown(old.get(fact))} → {_shown(new.get(fact))}" for fact in changed)


def _change(now: Thing | None, then: Thing | None, thing: Thing) -> str:
    """Describe how an undo would change one thing. Return an empty string if there is nothing particular to say."""
    if isinstance(now, Clock):
        return tr(
            "The clock: {now} → {then}",
            now=moment(now.minutes),
            then=moment(then.minutes if isinstance(then, Clock) else 0),
        )
    if isinstance(thing, Site):
        moved = _moved(_site(now), _site(then))
        return tr("The site: {moved}", moved=moved) if moved else ""
    if isinstance(thing, House):
        note = rules_restored(now, then)
        return note.text if note else ""
    if isinstance(now, Character) and isinstance(then, Character):
        moved = _moved(_facts(now), _facts(then))
        return tr("{name}: {changes}", name=now.name, changes=moved) if moved else ""
    if isinstance(now, Attempt) and isinstance(then, Attempt) and now.step != then.step:
        return say("undo.attempt", leader=then.leader.name, step=then.step).text
    if now and then:
        return ""
    return tr("{name}: comes back", name=name_of(thing)) if then else tr("{name}: removed", name=name_of(thing))


def _changes(plan: Plan) -> Iterator[str]:
    told = [(thing, _change(now, then, thing)) for now, then in plan.changes if (thing := now or then)]
    yield from (line for _, line in told if line)
    if rest := [name_of(thing) for thing, line in told if not line]:
        yield tr("Back as before: {names}", names=" · ".join(rest))
    if any(SHEET_CHANGES_READ in entry.topics() for entry in plan.entries.values()):
        yield tr("The players' changes that were put away come back to the inbox.")


def _gist(entry: Entry) -> str:
    return headline(entry.story).gist if entry.story else tr("An action")


def left_out(scene: Scene) -> str:
    """Tell a member which places' past is left out for them, and why. It never depends on what happened there."""
    lines = [
        tr("I cannot view <#{place}>, so this stops at your last action there. Ask there for the rest.", place=place)
        for place in scene.shut_places()
    ]
    if scene.caller.lacks_history and not scene.is_gm:
        lines.append(tr("This channel is left out, since you lack **Read Message History** here."))
    return stack(*lines)


def undo_card(
    recent: Sequence[tuple[int, Entry]],
    chosen: int,
    plan: Plan | None,
    problem: str = "",
    whose: str = "",
    page: int = 0,
    more: bool = False,
) -> Card:
    """Draw the menu of recent actions, with what undoing the chosen one would change, or else with `problem`.

    `whose` is the key of the character to whom the list is narrowed.
    """
    pages = pager("undo-page", whose, page, more, tr("Newer"), tr("Older"))
    options = tuple(
        Option(_gist(entry), str(number), f"{entry.head.name} · {moment(entry.head.clock)}", number == chosen)
        for number, entry in recent
    )
    menu = Menu(Press("undo?", whose, page), tr("Pick an action to take back"), options) if options else None
    if plan is None:
        return Card(title=tr("Undo"), text=plain(problem), colour=Colour.QUIET, menu=menu, buttons=pages)
    first, later = plan.whole(next(iter(plan.entries))), list(plan.entries.values())[1:]
    fields = [
        Field(tr("What will change"), fitted([plain(change) for change in _changes(plan)], FIELD) or tr("Nothing."))
    ]
    if later:
        dependants = fitted([plain(shortened(_gist(entry), 100)) for entry in later], FIELD)
        fields.insert(0, Field(tr("Later actions depend on it, and are taken back with it"), dependants))
    return Card(
        title=tr("Take this back?"),
        text=story([note for entry in first for note in entry.story], 2000),
        fields=tuple(fields),
        colour=Colour.SECRET,
        buttons=(*confirming(Press("undo", str(chosen), plan.seal)), *pages),
        menu=menu,
    )


def calling(card: Card, players: Sequence[int]) -> Card:
    """Make the announcement of an undo ping the players whom it affects, up to 50 of them."""
    if not (called := players[:50]):
        return card
    content = tr("{names}, the GM took back something of yours.", names=" ".join(map(mention, called)))
    return card.but(content=content, mention=called[0], more_mentions=called[1:])
