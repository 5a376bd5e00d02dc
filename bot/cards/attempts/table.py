"""The table's card for an attempt, and the short message that calls whoever it awaits."""

from collections.abc import Sequence
from dataclasses import replace

from bot.cards.core.card import Button, Card, Colour, Field, Press, pager
from bot.cards.core.markdown import (
    BODY_BYTES,
    EMBED,
    TEXT,
    bold,
    clip,
    columns,
    fitted,
    mention,
    plain,
    quoted,
    size,
    stack,
    utf8,
    within_bytes,
)
from bot.cards.core.notes import story
from bot.play.attempts.views import Seat, TableView
from rules.attempts.attempt import Loss, Request, Rumour
from rules.attempts.moves import AWAITS_GM, AWAITS_LEADER
from rules.attempts.steps import BEFORE_CONTACT, OPEN, Kind, Step
from rules.notes import Note
from rules.text import counted, shortened

MEMBERS_A_PAGE = 20
NOTES_A_PAGE = 10
MOST_CALLED = 40
NARRATION, KEPT = "attempts.narration", "attempts.kept"

_KINDS = {
    Kind.CONTROLLED: "Manifestation",
    Kind.WARD: "Ward",
    Kind.CONTEST: "Contest",
    Kind.RANDOM: "Random manifestation",
}
_STEPS = {
    Step.GATHERING: ("Gathering", "to begin. Until then anyone with 22 in both skills can join"),
    Step.FALTERED: ("Contact failed", "to choose what comes next"),
    Step.RULING: ("Contact made", "to set the penalties"),
    Step.LISTENING: ("The Matrix listens", "to ask"),
    Step.ACCEPTED: ("Accepted", "to imprint"),
    Step.IMPRINTING: ("Imprinting", "to finish the imprint"),
    Step.ROLLED: ("The Matrix acts", "to narrate"),
    Step.UNLEASHED: ("The Flux is loose", "to describe it"),
    Step.DESCRIBED: ("It takes shape", "to take control or let it run"),
    Step.SUSTAINED: ("Sustained", ""),
    Step.OVER: ("Over", ""),
}
_LOSSES = {Loss.TAKEN: "Taken over", Loss.WILD: "Control is lost"}
LABELS = {
    "join": "Join",
    "leave": "Leave",
    "begin": "Begin",
    "goon": "Go on",
    "restart": "Start over",
    "retry": "Try again",
    "retry$": "Try again with points",
    "ask": "Ask the Matrix",
    "imprint": "Imprint",
    "unmake": "Dismiss",
    "control": "Take control",
    "run": "Let it run",
    "sense": "Sense",
    "intent": "Add intent",
    "end": "End manifestation",
    "contest": "Contest",
}
_PRIMARY = {"join", "begin", "goon", "retry", "ask", "imprint", "control"}


def title(view: TableView) -> str:
    kind = f"Group {_KINDS[view.kind].lower()}" if view.group else _KINDS[view.kind]
    return f"{plain(view.leader.name)} · {kind}"


def stage(view: TableView) -> str:
    return _LOSSES[view.loss] if view.loss else _STEPS[view.step][0]


def awaited(view: TableView) -> str:
    task = _STEPS[view.step][1]
    if view.challengers and view.step is not Step.OVER:
        return f"⚔️ Waiting for the contest by {clip(', '.join(map(bold, view.challengers)), 400)}."
    if view.step in AWAITS_GM or (view.step in AWAITS_LEADER and not view.leader.owner):
        return f"⏳ Waiting for the GM {task}."
    if view.step in AWAITS_LEADER:
        return f"⏳ Waiting for {bold(view.leader.name)} {task}."
    if view.step is Step.SUSTAINED:
        return "It runs wild, in nobody's control." if view.wild else f"Held by {bold(view.leader.name)}."
    if view.loss is Loss.TAKEN and view.holder and not view.wild:
        return "It can be contested in turn, with `/manifest kind: contest`."
    return "Nobody is awaited."


def step_buttons(view: TableView) -> list[Button]:
    """The moves that carry the attempt forward."""
    idle = {"join", "leave"} if view.step is not Step.GATHERING else set()
    idle |= ({"contest"} if view.wild else set()) | (set() if view.can_sense else {"sense"})
    labels = LABELS | ({"end": "Dismiss"} if view.kind is Kind.RANDOM else {})
    primary = _PRIMARY | (set() if "goon" in view.moves else {"restart"})
    steps = [
        Button(labels[verb], Press(verb, view.key, view.number), "primary" if verb in primary else "secondary")
        for verb in view.moves
        if verb in labels and verb not in idle
    ]
    if view.step in AWAITS_LEADER and view.has_odds:
        steps.append(Button("Odds", Press("odds", view.key, view.number)))
    if "withdraw" in view.moves:
        steps.append(Button("Withdraw", Press("withdraw", view.key, view.number), "danger"))
    return steps


def _group_buttons(view: TableView) -> list[Button]:
    labels = {"reorder": "Reorder", "drop": "Drop"}
    labels |= {} if view.step is Step.GATHERING else {"join": "Change pledge", "leave": "Leave"}
    offered = [Button(labels[verb], Press(verb, view.key)) for verb in view.moves if verb in labels]
    if view.group or view.private or len(view.log) > _shown(view) or _old_news(view):
        offered.append(Button("Details", Press("details", view.key)))
    return offered


def _seat(place: int, seat: Seat, length: int) -> str:
    mark = {True: "✅", False: "❌", None: "▫️"}[seat.in_contact]
    pledge = "" if seat.pledge is None else f" · {seat.pledge:,}"
    return f"`{place}` {mark} {plain(shortened(seat.name, length))}{pledge}"


def group_fields(view: TableView, room: int) -> list[Field]:
    if not view.group:
        return []
    length = 64 if len(view.seats) <= MEMBERS_A_PAGE else 16
    seats = [_seat(place, seat, length) for place, seat in enumerate(view.seats, 1)]
    counting = [seat for seat in view.seats if view.step is not Step.FALTERED or seat.in_contact]
    pool = counted(sum(seat.pledge or 0 for seat in counting), "Flux Point")
    if any(seat.pledge is None for seat in counting):
        pool += ", and what the NPCs give" if view.step in OPEN else " of the players' pledges"
    label = "Pool of those in contact" if view.step is Step.FALTERED else "Pool" if view.step in OPEN else "Pool left"
    return [*columns(f"{counted(len(seats), 'member')}, with pledges", seats, room), Field(label, pool)]


def paid_fields(view: TableView) -> list[Field]:
    """Once there is nothing more to pay."""
    if view.step in OPEN or not any(seat.paid for seat in view.seats):
        return []
    paid = [f"{plain(shortened(seat.name, 24))} **{seat.paid:,}**" for seat in view.seats if seat.paid is not None]
    return [Field("Flux Points paid", fitted(paid, 800, " · "))]


def contest_fields(view: TableView) -> list[Field]:
    """On a contest while it lasts, and on the card that began the manifestation once another has it."""
    if not view.holder or (view.step is Step.OVER if view.kind is Kind.CONTEST else view.holds):
        return []
    standing = "It runs wild." if view.wild else f"Held by {bold(view.holder)}."
    return [Field("The manifestation", stack(standing, quoted(shortened(view.contested, 200))))]


def request_text(intent: str, target: str) -> str:
    return stack(quoted(intent), target and f"🎯 {plain(target)}")


def _shown(view: TableView) -> int:
    """Every contact roll while it is news; after that, just the latest."""
    return 10 if view.step in BEFORE_CONTACT or view.step is Step.RULING or not view.group else 6


def _in_order(view: TableView, notes: Sequence[Note], narration: str, room: int) -> str:
    """The narration is set off as a quotation, in its place among the notes, which get the room that it leaves."""
    place = next((index for index, note in enumerate(notes) if note.say == NARRATION), len(notes))
    subject, narration = "" if view.group else view.leader.name, clip(quoted(narration), room - 600)
    room -= size(narration) + 4
    after = story(notes[place + 1 :], room // 2, subject, _shown(view))
    return stack(story(notes[:place], room - size(after), subject, _shown(view)), narration, after, gap="\n\n")


def body(view: TableView, opening: str, fields: list[Field]) -> str:
    """The log gets whatever room the rest leaves."""
    room = min(TEXT, EMBED - 400 - sum(size(field.name) + size(field.value) for field in fields))

    def draw(left: int) -> str:
        start = clip(opening, left // 3)
        return stack(start, _in_order(view, view.log, view.narration, left - size(start) - 2), gap="\n\n")

    return within_bytes(draw, room, BODY_BYTES - utf8(*(field.name + field.value for field in fields)))


def _opening(view: TableView) -> str:
    if view.kind is Kind.WARD:
        return "A ward is being raised." if view.step in OPEN else ""
    return "🔒 Only those taking part know what is asked." if view.private else request_text(view.intent, view.target)


def _old_news(view: TableView) -> int:
    """How many notes to leave to Details: once the Matrix is asked, how contact was made no longer matters."""
    return next((place for place, note in enumerate(view.log) if note.say == "attempts.asks"), 0)


def table_card(view: TableView) -> Card:
    fields = group_fields(view, 3000 if view.step in BEFORE_CONTACT else 1500)
    fields += [*paid_fields(view), *contest_fields(view), Field(stage(view), awaited(view))]
    return Card(
        title=title(view),
        text=body(replace(view, log=view.log[_old_news(view) :]), _opening(view), fields),
        fields=tuple(fields),
        footer=f"Flux Rating {view.rating}",
        colour={Step.OVER: Colour.QUIET, Step.SUSTAINED: Colour.GOLD}.get(view.step, Colour.FLUX),
        buttons=(*step_buttons(view), *_group_buttons(view), Button("GM", Press("gm", view.key))),
    )


def _call(view: TableView, card: str) -> Card:
    """The card has the story and the buttons. A contest that kept the player waiting is told, as that is why."""
    owner, task = view.leader.owner, _STEPS[view.step][1]
    heading = f"{mention(owner)} **{stage(view)}**: over to {plain(view.leader.name)} {task}. {card}"
    kept = story([note for note in view.news if note.say == KEPT], 400)
    return Card(content=stack(heading, kept), mention=owner, fleeting=True)


def ping(view: TableView, link: str) -> Card:
    """It calls the player who must act, or tells how the attempt ended, since its card may be far up by then."""
    owner, card = view.leader.owner, f"[Open the card]({link})"
    if view.step in AWAITS_LEADER and owner and not view.challengers:
        return _call(view, card)
    narration = view.narration if any(note.say == NARRATION for note in view.news) else ""
    kept = owner and any(note.say == KEPT for note in view.news)
    called = view.beaten[:MOST_CALLED] or ((owner,) if kept else ())
    calls = " ".join(map(mention, called))
    news = _in_order(view, view.news, narration, min(1400, 1550 - len(calls)))
    heading = stack(calls, f"**{title(view)}** · {stage(view)}. {card}", gap=" ")
    calling = Card(mention=called[0], more_mentions=called[1:]) if called else Card()
    if view.step is Step.SUSTAINED:
        return calling.but(content=stack(heading, news), buttons=tuple(step_buttons(view)))
    # It is left behind when the next one is posted, so it must not go on saying that someone is waited for.
    task = _STEPS[view.step][1]
    ahead = "⚔️ A contest comes first." if view.challengers else f"Over to the GM {task}."
    return calling.but(content=stack(heading, news, task and ahead))


def rumour_card(rumour: Rumour, contestable: bool) -> Card:
    return Card(
        title="The Flux is at work",
        text=quoted(rumour.text),
        footer="Someone unseen sustains it." if contestable else "",
        colour=Colour.GOLD if contestable else Colour.FLUX,
        buttons=(Button("Contest", Press("contest", rumour.key)),) if contestable else (),
    )


def details(view: TableView, request: Request, page: int) -> Card:
    """Whatever does not fit on the panel: the members, then the whole log."""
    seats = [
        _seat(place, seat, 64) + (f" · paid {seat.paid:,}" if seat.paid else "")
        for place, seat in enumerate(view.seats if view.group else (), 1)
    ]
    pages = [stack(*seats[start : start + MEMBERS_A_PAGE]) for start in range(0, len(seats), MEMBERS_A_PAGE)]
    pages += [story(view.log[start : start + NOTES_A_PAGE], 3000) for start in range(0, len(view.log), NOTES_A_PAGE)]
    page = max(0, min(page, len(pages) - 1))
    asked = plain(request.ward.text) if request.ward else request_text(request.intent, request.target)
    return Card(
        title=title(view),
        text=stack(clip(asked, 1000), *pages[page : page + 1], gap="\n\n"),
        footer=f"Page {page + 1} of {max(1, len(pages))}",
        buttons=pager("detailpage", view.key, page, page + 1 < len(pages)),
    )
