"""This module draws the table's card for an attempt, and the short message that calls whoever it awaits."""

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
from rules.attempts.attempt import Loss, Request
from rules.attempts.moves import AWAITS_GM, AWAITS_LEADER
from rules.attempts.steps import BEFORE_CONTACT, OPEN, Kind, Step
from rules.language import figure, later, tr, tr_in
from rules.notes import Note
from rules.text import counted, shortened

MEMBERS_A_PAGE = 20
NOTES_A_PAGE = 10
MOST_CALLED = 40
NARRATION, KEPT = "attempts.narration", "attempts.kept"

_STEPS = {
    Step.GATHERING: (later("Gathering"), later("to begin. Until then anyone with 22 in both skills can join")),
    Step.FALTERED: (later("Contact failed"), later("to choose what comes next")),
    Step.RULING: (later("Contact made"), later("to set the penalties")),
    Step.LISTENING: (later("The Matrix listens"), later("to ask")),
    Step.ACCEPTED: (later("Accepted"), later("to imprint")),
    Step.IMPRINTING: (later("Imprinting"), later("to finish the imprint")),
    Step.ROLLED: (later("The Matrix acts"), later("to narrate")),
    Step.UNLEASHED: (later("The Flux is loose"), later("to describe it")),
    Step.DESCRIBED: (later("It takes shape"), later("to take control or let it run")),
    Step.SUSTAINED: (later("Sustained"), ""),
    Step.OVER: (later("Over"), ""),
}
"""This gives each step's name, and the task that is awaited at it."""
_LOSSES = {Loss.TAKEN: later("Taken over"), Loss.WILD: later("Control is lost")}
LABELS = {
    "join": later("Join"),
    "leave": later("Leave"),
    "begin": later("Begin"),
    "goon": later("Go on"),
    "restart": later("Start over"),
    "retry": later("Try again"),
    "retry$": later("Try again with points"),
    "ask": later("Ask the Matrix"),
    "imprint": later("Imprint"),
    "unmake": later("Dismiss"),
    "control": later("Take control"),
    "run": later("Let it run"),
    "sense": later("Sense"),
    "intent": later("Add intent"),
    "end": later("End manifestation"),
    "contest": later("Contest"),
}
_PRIMARY = {"join", "begin", "goon", "retry", "ask", "imprint", "control"}


def title(view: TableView) -> str:
    """Return the title of an attempt's card, which gives the leader's name and the kind of attempt."""
    kind = {
        Kind.CONTROLLED: tr("Manifestation"),
        Kind.WARD: tr_in("kind of attempt", "Ward"),
        Kind.CONTEST: tr_in("kind of attempt", "Contest"),
        Kind.RANDOM: tr("Random manifestation"),
    }[view.kind]
    kind = tr("Group {kind}", kind=kind.lower()) if view.group else kind
    return f"{plain(view.leader.name)} · {kind}"


def stage(view: TableView) -> str:
    """Return the name of the attempt's step, or of the way in which it lost its manifestation."""
    return tr(_LOSSES[view.loss] if view.loss else _STEPS[view.step][0])


def awaited(view: TableView) -> str:
    """Return a line that says whom the attempt is waiting for and why, or else how it stands."""
    task = tr(_STEPS[view.step][1])
    if view.challengers and view.step is not Step.OVER:
        return tr("⚔️ Waiting for the contest by {names}.", names=clip(", ".join(map(bold, view.challengers)), 400))
    if view.step in AWAITS_GM or (view.step in AWAITS_LEADER and not view.leader.owner):
        return tr("⏳ Waiting for the GM {task}.", task=task)
    if view.step in AWAITS_LEADER:
        return tr("⏳ Waiting for {leader} {task}.", leader=bold(view.leader.name), task=task)
    if view.step is Step.SUSTAINED:
        if view.wild:
            return tr("It runs wild, in nobody's control.")
        return tr("Held by {leader}.", leader=bold(view.leader.name))
    if view.loss is Loss.TAKEN and view.holder and not view.wild:
        return tr("It can be contested in turn, with `/manifest kind: contest`.")
    return tr("Nobody is awaited.")


def step_buttons(view: TableView) -> list[Button]:
    """Return the buttons for the moves that carry the attempt forward, with Odds and Withdraw where they apply."""
    idle: set[str] = set()
    if view.step is not Step.GATHERING:
        idle |= {"join", "leave"}
    if view.wild:
        idle.add("contest")
    if not view.can_sense:
        idle.add("sense")
    labels = dict(LABELS)
    if view.kind is Kind.RANDOM:
        labels["end"] = LABELS["unmake"]
    primary = _PRIMARY if "goon" in view.moves else _PRIMARY | {"restart"}
    steps = [
        Button(tr(labels[verb]), Press(verb, view.key, view.number), "primary" if verb in primary else "secondary")
        for verb in view.moves
        if verb in labels and verb not in idle
    ]
    if view.step in AWAITS_LEADER and view.has_odds:
        steps.append(Button(tr("Odds"), Press("odds", view.key, view.number)))
    if "withdraw" in view.moves:
        steps.append(Button(tr("Withdraw"), Press("withdraw", view.key, view.number), "danger"))
    return steps


def _group_buttons(view: TableView) -> list[Button]:
    labels = {"reorder": tr("Reorder"), "drop": tr("Drop")}
    if view.step is not Step.GATHERING:
        labels |= {"join": tr("Change pledge"), "leave": tr("Leave")}
    offered = [Button(labels[verb], Press(verb, view.key)) for verb in view.moves if verb in labels]
    if view.group or view.private or len(view.log) > _shown(view) or _old_news(view):
        offered.append(Button(tr("Details"), Press("details", view.key)))
    return offered


def _seat(place: int, seat: Seat, length: int) -> str:
    mark = {True: "✅", False: "❌", None: "▫️"}[seat.in_contact]
    pledge = "" if seat.pledge is None else f" · {figure(seat.pledge)}"
    return f"`{place}` {mark} {plain(shortened(seat.name, length))}{pledge}"


def group_fields(view: TableView, room: int) -> list[Field]:
    """Return the fields that list a group's members within `room` and give its pool. A lone fluxon has none."""
    if not view.group:
        return []
    length = 64 if len(view.seats) <= MEMBERS_A_PAGE else 16
    seats = [_seat(place, seat, length) for place, seat in enumerate(view.seats, 1)]
    counting = [seat for seat in view.seats if view.step is not Step.FALTERED or seat.in_contact]
    pool = counted(sum(seat.pledge or 0 for seat in counting), "Flux Point")
    if any(seat.pledge is None for seat in counting):
        pool += tr(", and what the NPCs give") if view.step in OPEN else tr(" of the players' pledges")
    if view.step is Step.FALTERED:
        label = tr("Pool of those in contact")
    elif view.step in OPEN:
        label = tr("Pool")
    else:
        label = tr("Pool left")
    return [
        *columns(tr("{members}, with pledges", members=counted(len(seats), "member")), seats, room),
        Field(label, pool),
    ]


def paid_fields(view: TableView) -> list[Field]:
    """Return a field that says what each member paid, once there is nothing more to pay."""
    if view.step in OPEN or not any(seat.paid for seat in view.seats):
        return []
    paid = [
        f"{plain(shortened(seat.name, 24))} **{figure(seat.paid)}**" for seat in view.seats if seat.paid is not None
    ]
    return [Field(tr("Flux Points paid"), fitted(paid, 800, " · "))]


def contest_fields(view: TableView) -> list[Field]:
    """Return a field that says who holds the manifestation, if this card needs one.

    It is shown on a contest while that lasts, and on the card that began the manifestation once another attempt holds
    it.
    """
    needless = view.step is Step.OVER if view.kind is Kind.CONTEST else view.holds
    if not view.holder or needless:
        return []
    standing = tr("It runs wild.") if view.wild else tr("Held by {holder}.", holder=bold(view.holder))
    return [Field(tr("The manifestation"), stack(standing, quoted(shortened(view.contested, 200))))]


def request_text(intent: str, target: str) -> str:
    """Return the intent as a quotation, with the target on a line below it."""
    return stack(quoted(intent), f"🎯 {plain(target)}" if target else "")


def _shown(view: TableView) -> int:
    """Return how many notes the card shows at most.

    A group's card shows more while its contact rolls are news, and just the latest few after that.
    """
    return 10 if view.step in BEFORE_CONTACT or view.step is Step.RULING or not view.group else 6


def _in_order(view: TableView, notes: Sequence[Note], narration: str, room: int) -> str:
    """Return the notes as text, with the narration set off as a quotation in its place among them.

    The notes get the room that the narration leaves.
    """
    place = next((index for index, note in enumerate(notes) if note.say == NARRATION), len(notes))
    subject = "" if view.group else view.leader.name
    narration = clip(quoted(narration), room - 600)
    room -= size(narration) + 4
    after = story(notes[place + 1 :], room // 2, subject, _shown(view))
    return stack(story(notes[:place], room - size(after), subject, _shown(view)), narration, after, gap="\n\n")


def body(view: TableView, opening: str, fields: list[Field]) -> str:
    """Return a card's text, which is the opening and then the log. The log gets whatever room the rest leaves."""
    room = min(TEXT, EMBED - 400 - sum(size(field.name) + size(field.value) for field in fields))

    def draw(left: int) -> str:
        start = clip(opening, left // 3)
        return stack(start, _in_order(view, view.log, view.narration, left - size(start) - 2), gap="\n\n")

    return within_bytes(draw, room, BODY_BYTES - utf8(*(field.name + field.value for field in fields)))


def _opening(view: TableView) -> str:
    if view.kind is Kind.WARD:
        return tr("A ward is being raised.") if view.step in OPEN else ""
    if view.private:
        return tr("🔒 Only those taking part know what is asked.")
    return request_text(view.intent, view.target)


def _old_news(view: TableView) -> int:
    """Return how many notes at the start of the log to leave to Details.

    Once the Matrix has been asked, how contact was made no longer matters.
    """
    return next((place for place, note in enumerate(view.log) if note.say == "attempts.asks"), 0)


def table_card(view: TableView) -> Card:
    """Return the table's live card for an attempt."""
    fields = group_fields(view, 3000 if view.step in BEFORE_CONTACT else 1500)
    fields += [*paid_fields(view), *contest_fields(view), Field(stage(view), awaited(view))]
    return Card(
        title=title(view),
        text=body(replace(view, log=view.log[_old_news(view) :]), _opening(view), fields),
        fields=tuple(fields),
        footer=tr("Flux Rating {rating}", rating=view.rating),
        colour={Step.OVER: Colour.QUIET, Step.SUSTAINED: Colour.GOLD}.get(view.step, Colour.FLUX),
        buttons=(*step_buttons(view), *_group_buttons(view), Button(tr("GM"), Press("gm", view.key))),
    )


def _call(view: TableView, card: str) -> Card:
    """Return the short message that calls the leader's player to act.

    `card` is a link to the attempt's card, which has the story and the buttons. A contest that kept the player waiting
    is told here, since that is why they are called.
    """
    owner, task = view.leader.owner, tr(_STEPS[view.step][1])
    heading = tr(
        "{mention} **{stage}**: over to {leader} {task}. {card}",
        mention=mention(owner),
        stage=stage(view),
        leader=plain(view.leader.name),
        task=task,
        card=card,
    )
    kept = story([note for note in view.news if note.say == KEPT], 400)
    return Card(content=stack(heading, kept), mention=owner, fleeting=True)


def ping(view: TableView, link: str) -> Card:
    """Return the message that calls the player who must act, or else tells the attempt's latest news.

    The news is repeated because the attempt's card may be far up the channel by then.
    """
    owner, card = view.leader.owner, tr("[Open the card]({link})", link=link)
    if view.step in AWAITS_LEADER and owner and not view.challengers:
        return _call(view, card)
    narration = view.narration if any(note.say == NARRATION for note in view.news) else ""
    kept = owner and any(note.say == KEPT for note in view.news)
    called = view.beaten[:MOST_CALLED]
    if kept and not called:
        called = (owner,)
    calls = " ".join(map(mention, called))
    news = _in_order(view, view.news, narration, min(1400, 1550 - len(calls)))
    heading = stack(calls, f"**{title(view)}** · {stage(view)}. {card}", gap=" ")
    calling = Card(mention=called[0], more_mentions=called[1:]) if called else Card()
    if view.step is Step.SUSTAINED:
        return calling.but(content=stack(heading, news), buttons=tuple(step_buttons(view)))
    # It is left behind when the next one is posted, so it must not go on saying that someone is waited for.
    task = tr(_STEPS[view.step][1])
    ahead = tr("⚔️ A contest comes first.") if view.challengers else tr("Over to the GM {task}.", task=task)
    return calling.but(content=stack(heading, news, ahead if task else ""))


def details(view: TableView, request: Request, page: int) -> Card:
    """Return one page of whatever does not fit on the attempt's card: the members, and then the whole log."""
    seats = [
        _seat(place, seat, 64) + (tr(" · paid {paid:,}", paid=seat.paid) if seat.paid else "")
        for place, seat in enumerate(view.seats if view.group else (), 1)
    ]
    pages = [stack(*seats[start : start + MEMBERS_A_PAGE]) for start in range(0, len(seats), MEMBERS_A_PAGE)]
    pages += [story(view.log[start : start + NOTES_A_PAGE], 3000) for start in range(0, len(view.log), NOTES_A_PAGE)]
    page = max(0, min(page, len(pages) - 1))
    asked = plain(request.ward.text) if request.ward else request_text(request.intent, request.target)
    return Card(
        title=title(view),
        text=stack(clip(asked, 1000), *pages[page : page + 1], gap="\n\n"),
        footer=tr("Page {page} of {max}", page=page + 1, max=max(1, len(pages))),
        buttons=pager("detailpage", view.key, page, page + 1 < len(pages)),
    )
