"""A GM's card for an attempt: everything, and the decisions that are theirs."""

from dataclasses import replace

from bot.cards import attempt as table
from bot.cards.card import Button, Card, Colour, Field, Menu, Press
from bot.cards.story import figures
from bot.cards.wards import ward_options
from bot.cards.words import FIELD, bar, clip, fitted, percent, plain, stack
from bot.play.attempts.views import GMView
from bot.play.odds import Outlook
from rules.clock import span
from rules.fluxon.attempt import BEFORE_CONTACT, BEFORE_IMPRINT, OPEN, Kind, Step
from rules.fluxon.wards import strongest
from rules.notes import Note


def _buttons(view: GMView) -> list[Button]:
    attempt, step = view.attempt, view.attempt.step

    def button(label: str, verb: str, primary: bool = False) -> Button:
        return Button(label, Press(verb, attempt.key, attempt.number), "primary" if primary else "secondary")

    buttons = []
    if step is Step.IMPRINTING:
        buttons += [button("Finish imprint", "finish", True), button("Interrupt", "interrupt")]
    if step in BEFORE_IMPRINT or step is Step.IMPRINTING:
        buttons.append(button("Set penalties", "penalties", step is Step.RULING))
    if not attempt.secrets.ruled and step in BEFORE_IMPRINT:
        buttons.append(button("No penalties", "lenient"))
    if step in BEFORE_IMPRINT - {Step.ACCEPTED}:
        buttons.append(button("Impossible", "impossible"))
    if step is Step.ROLLED:
        buttons += [button("Narrate", "narrate", True), button("Narrate and sustain", "sustain")]
        buttons += [button("Failure Table", "disaster")] if attempt.secrets.disaster else []
    if step is Step.UNLEASHED:
        buttons.append(button("Describe", "describe", True))
    if attempt.group and step in BEFORE_IMPRINT:
        buttons += [button("Add NPCs", "npcs")] if step is Step.GATHERING else []
        buttons += [button("Drop", "drop"), button("Hand the lead", "lead")] if len(attempt.members) > 1 else []
    if not attempt.leader.owner or step is Step.SUSTAINED:
        buttons += [one for one in table.step_buttons(view.table) if one.press.verb != "contest"]
    if attempt.hidden and attempt.group and step is Step.GATHERING:
        buttons.append(button("Reorder", "reorder"))
    if attempt.finished and attempt.secrets.rolls:
        buttons.append(button("Reveal", "reveal"))
    if attempt.group or attempt.secrets.rolls:
        buttons.append(Button("Details", Press("details", attempt.key)))
    if not attempt.finished:
        buttons.append(Button("Cancel attempt", Press("cancel", attempt.key, attempt.number), "danger"))
    return buttons


def _ward_menu(view: GMView) -> Menu | None:
    if not view.wards or view.attempt.step not in OPEN:
        return None
    wards = [*view.applying, *(ward for ward in reversed(view.wards) if ward not in view.applying)]
    return Menu(Press("wards", view.attempt.key), "Wards that apply", ward_options(wards, view.applying), many=True)


def _guidance(view: GMView, odds: list[Outlook]) -> list[Field]:
    attempt, secrets, fields = view.attempt, view.attempt.secrets, []
    if attempt.kind is Kind.RANDOM:
        fields += [Field("Your modifier", f"{secrets.imprint:+,}", True)] if secrets.ruled else []
    elif secrets.ruled:
        fields.append(Field("Your penalties", f"Reaction {secrets.reaction:+,} · Imprint {secrets.imprint:+,}", True))
    if attempt.step in OPEN and attempt.kind is not Kind.WARD:
        wards = fitted([plain(ward.plan.text) for ward in view.applying], 400)
        name = f"Wards: -{strongest(view.applying):,}" if wards else "Wards"
        fields.append(Field(name, wards or ("None marked." if view.wards else "None in force."), True))
    if attempt.step in (*BEFORE_CONTACT, Step.RULING, Step.LISTENING):
        since = "No earlier attempt" if view.since is None else f"Since the last attempt, {span(view.since)}"
        standing = figures(view.standing, False)
        advice = f"{since}: suggested reaction modifier **{view.suggested:+}**."
        fields.append(Field("Suggested", stack(advice, standing and f"Already counted: {standing}")))
    if view.manifestation and not view.manifestation.wild:
        fields.append(Field("Total to beat in a contest", f"{view.manifestation.to_beat:,}", True))
    if odds:
        chances = (
            f"{bar(one.chances[0][1])} {one.title} **{percent(one.chances[0][1])}**"
            + (f", 90% with {one.prices[0][1].likely:,} points" if one.prices[0][1].likely else "")
            for one in odds
        )
        fields.append(Field("True odds", stack(*chances)))
    if secrets.result and not attempt.finished and all(note.text != secrets.result for note in secrets.log):
        fields.append(Field("Result", clip(plain(secrets.result), FIELD)))
    return fields


def _news(log: tuple[Note, ...]) -> tuple[Note, ...]:
    """Once the secret rolls begin, they and the last word are all that a GM needs at a glance."""
    first = next((index for index, note in enumerate(log) if note.roll and not note.who), None)
    if first is None:
        return log
    return *(note for note in log[first:-1] if note.roll), log[-1]


def gm_card(view: GMView, odds: list[Outlook], link: str) -> Card:
    attempt, request = view.attempt, view.attempt.request
    asked = plain(request.ward.text) + f" · cost {request.ward.cost:,}" if request.ward else ""
    opening = stack(
        f"{plain(view.campaign)} · [Go to the scene]({link})", asked, table.request_text(request.intent, request.target)
    )
    fields = [
        *table.group_fields(view.table, 1000),
        *table.contest_fields(view.table),
        *_guidance(view, odds),
        Field(table.stage(view.table), table.awaited(view.table)),
    ]
    return Card(
        title=f"🔒 {table.title(view.table)}",
        text=table.body(replace(view.table, log=_news(view.table.log)), opening, fields),
        fields=tuple(fields),
        footer=f"GMs only · Flux Rating {attempt.rating}{' · hidden from the table' if attempt.hidden else ''}",
        colour=Colour.SECRET,
        buttons=tuple(_buttons(view)),
        menu=_ward_menu(view),
    )
