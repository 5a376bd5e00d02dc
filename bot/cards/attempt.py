"""The table's card for an attempt, and the short message that calls whoever it awaits."""

from bot.cards.card import Button, Card, Colour, Field, Press, pager
from bot.cards.story import story
from bot.cards.words import EMBED, TEXT, bold, clip, columns, mention, plain, quoted, size, stack
from bot.play.attempts.views import Seat, TableView
from rules.fluxon.attempt import AWAITS_GM, AWAITS_LEADER, BEFORE_CONTACT, BEFORE_IMPRINT, OPEN, Kind, Request, Step
from rules.text import counted, shortened

MEMBERS_A_PAGE = 20
NOTES_A_PAGE = 10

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


def title(view: TableView) -> str:
    kind = f"Group {_KINDS[view.kind].lower()}" if view.group else _KINDS[view.kind]
    return f"{plain(view.leader.name)} · {kind}"


def stage(view: TableView) -> str:
    return _STEPS[view.step][0]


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
    return "Nobody is awaited."


def step_buttons(view: TableView) -> list[Button]:
    def button(label: str, verb: str, primary: bool = False) -> Button:
        return Button(label, Press(verb, view.key, view.number), "primary" if primary else "secondary")

    sense = [button("Sense", "sense")] if view.can_sense else []
    steps: list[Button] = []
    match view.step:
        case Step.GATHERING:
            steps = [button("Join", "join", True), button("Leave", "leave"), button("Begin", "begin", True)]
        case Step.FALTERED if view.group:
            anyone = any(seat.in_contact for seat in view.seats)
            steps = [*([button("Go on", "goon", True)] if anyone else []), button("Start over", "restart", not anyone)]
        case Step.FALTERED:
            steps = [button("Try again", "retry", True), button("Try again with points", "retry$")]
        case Step.LISTENING:
            steps = [button("Ask the Matrix", "ask", True), *sense]
        case Step.ACCEPTED:
            dismiss = [button("Dismiss", "unmake")] if view.kind is Kind.CONTEST else []
            steps = [button("Imprint", "imprint", True), *dismiss, *sense]
        case Step.DESCRIBED:
            steps = [button("Take control", "control", True), button("Let it run", "run")]
        case Step.SUSTAINED:
            return [button("End manifestation", "end"), *([] if view.wild else [button("Contest", "contest")])]
    if view.step in AWAITS_LEADER:
        steps.append(button("Odds", "odds"))
    if view.step in BEFORE_IMPRINT:
        steps.append(Button("Withdraw", Press("withdraw", view.key, view.number), "danger"))
    return steps


def _group_buttons(view: TableView) -> list[Button]:
    offered = []
    if view.group and view.step is Step.GATHERING and len(view.seats) > 2:
        offered.append(("Reorder", "reorder"))
    if view.group and view.step in BEFORE_IMPRINT - {Step.GATHERING}:
        offered += [("Change pledge", "join"), ("Leave", "leave")]
    if view.group or view.private or len(view.log) > _shown(view):
        offered.append(("Details", "details"))
    return [Button(label, Press(verb, view.key)) for label, verb in offered]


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
    pool += ", and what the NPCs give" if any(seat.pledge is None for seat in counting) else ""
    label = "Pool of those in contact" if view.step is Step.FALTERED else "Pool" if view.step in OPEN else "Pool left"
    return [*columns(f"{counted(len(seats), 'member')}, with pledges", seats, room), Field(label, pool)]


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


def body(view: TableView, opening: str, fields: list[Field]) -> str:
    """The log gets whatever room the rest leaves."""
    room = min(TEXT, EMBED - 400 - sum(size(field.name) + size(field.value) for field in fields))
    opening = clip(opening, room // 3)
    narration = clip(quoted(view.narration), room - size(opening) - 300)
    log = story(
        view.log, room - size(opening) - size(narration) - 4, "" if view.group else view.leader.name, _shown(view)
    )
    return stack(opening, log, narration, gap="\n\n")


def table_card(view: TableView) -> Card:
    opening = request_text(view.intent, view.target)
    if view.private:
        opening = (
            "A ward is being raised." if view.kind is Kind.WARD else "🔒 Only those taking part know what is asked."
        )
    fields = group_fields(view, 3000 if view.step in BEFORE_CONTACT else 1500)
    fields += contest_fields(view)
    fields.append(Field(stage(view), awaited(view)))
    return Card(
        title=title(view),
        text=body(view, opening, fields),
        fields=tuple(fields),
        footer=f"Flux Rating {view.rating}",
        colour={Step.OVER: Colour.QUIET, Step.SUSTAINED: Colour.GOLD}.get(view.step, Colour.FLUX),
        buttons=(*step_buttons(view), *_group_buttons(view), Button("GM", Press("gm", view.key))),
    )


def ping(view: TableView, link: str) -> Card:
    """It stays current while the same player is awaited, so they can play on without scrolling up."""
    owner, card = view.leader.owner, f"[Open the card]({link})"
    latest = plain(shortened(view.narration or (view.log[-1].text if view.log else ""), 300))
    if view.step in AWAITS_LEADER and owner and not view.challengers:
        content = f"{mention(owner)} **{stage(view)}**: over to {plain(view.leader.name)}. {card}"
        refused = latest if view.log and view.log[-1].label in ("Asks", "Sense") else ""
        return Card(content=stack(content, refused), buttons=tuple(step_buttons(view)), mention=owner)
    done = view.step in (Step.SUSTAINED, Step.OVER)
    return Card(content=stack(f"**{title(view)}** · {stage(view)}. {card}", (latest and done and f"> {latest}") or ""))


def details(view: TableView, request: Request, page: int) -> Card:
    """Whatever does not fit on the panel: the members, then the whole log."""
    seats = [_seat(place, seat, 64) for place, seat in enumerate(view.seats, 1)] if view.group else []
    pages = [stack(*seats[start : start + MEMBERS_A_PAGE]) for start in range(0, len(seats), MEMBERS_A_PAGE)]
    pages += [story(view.log[start : start + NOTES_A_PAGE], 3000) for start in range(0, len(view.log), NOTES_A_PAGE)]
    page = max(0, min(page, len(pages) - 1))
    asked = plain(request.ward.text) if request.ward else request_text(request.intent, request.target)
    return Card(
        title=title(view),
        text=stack(clip(asked, 1000), *pages[page : page + 1], gap="\n\n"),
        footer=f"Page {page + 1} of {max(1, len(pages))}",
        buttons=pager("details", view.key, page, page + 1 < len(pages)),
    )
