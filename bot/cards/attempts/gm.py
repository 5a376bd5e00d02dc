"""This module draws a GM's card for an attempt, which shows everything and offers the decisions that are theirs."""

from collections.abc import Sequence
from dataclasses import replace

from bot.cards.attempts import table
from bot.cards.attempts.effects import effects_field
from bot.cards.attempts.odds import chance_of, cost_of
from bot.cards.attempts.penalty_guide import use_these
from bot.cards.attempts.wards import MENU, ward_lines, ward_options
from bot.cards.core.card import Button, Card, Colour, Field, Menu, Press, confirming
from bot.cards.core.markdown import FIELD, bar, bold, clip, plain, quoted, stack
from bot.cards.core.notes import figures, story
from bot.play.attempts.views import GMView
from rules.attempts.attempt import Attempt
from rules.attempts.moves import MOVES
from rules.attempts.outlook import Outlook
from rules.attempts.steps import BEFORE_ANSWER, Kind
from rules.attempts.wards import strongest
from rules.clock import span
from rules.language import figure, later, tr, tr_in
from rules.notes import Note

_LABELS = {
    "finish": later("Finish imprint"),
    "narrate": later("Narrate"),
    "sustain": later("Narrate and sustain"),
    "describe": later("Describe"),
    "befall": later("Apply"),
    "interrupt": later("Interrupt"),
    "disaster": later("Failure Table"),
    "penalties": later("Set penalties"),
    "guide": later("Guide me"),
    "lenient": later("No penalties"),
    "impossible": later("Impossible"),
    "npcs": later("Add NPCs"),
    "drop": later("Drop"),
    "lead": later("Hand the lead"),
    "end": later("End manifestation"),
    "known": later("Make it known"),
    "publish": later("Tell the table"),
    "reveal": later("Reveal"),
}
_KEPT = (table.NARRATION, "attempts.short")


def _buttons(view: GMView) -> list[Button]:
    attempt, moves = view.attempt, view.table.moves
    labels = dict(_LABELS)
    if attempt.hidden:
        labels["reorder"] = later("Reorder")
    awaited = [verb for verb in moves if verb in labels and attempt.step in MOVES[verb].awaited_at]
    buttons = []
    if attempt.secrets.advised and "penalties" in moves:
        buttons.append(use_these(attempt.key, view.suggestion))
        primary = ""
    elif attempt.failed_to_dismiss and awaited:
        primary = "sustain"
    else:
        primary = awaited[0] if awaited else "publish"
    buttons += [
        Button(tr(label), Press(verb, attempt.key, attempt.number), "primary" if verb == primary else "secondary")
        for verb, label in labels.items()
        if verb in moves
    ]
    if not attempt.leader.owner:
        buttons += [one for one in table.step_buttons(view.table) if one.press.verb not in ("contest", "end")]
    if len(view.wards) > MENU:
        buttons.append(Button(tr("All wards"), Press("allwards", attempt.key)))
    if attempt.group or attempt.secrets.rolls:
        buttons.append(Button(tr("Details"), Press("details", attempt.key)))
    if "cancel" in moves:
        buttons.append(Button(tr("Cancel attempt"), Press("cancel", attempt.key, attempt.number), "danger"))
    return buttons


def _ward_menu(view: GMView) -> Menu | None:
    options = ward_options(view.marked_first, view.applying)
    return Menu(Press("wards", view.attempt.key), tr("Wards that apply"), options, many=True) if options else None


def _ward_fields(view: GMView) -> list[Field]:
    if "wards" not in view.table.moves:
        return []
    marked = ward_lines(sorted(view.applying, key=lambda ward: -ward.plan.rating), 400)
    name = tr("Wards: -{rating:,}", rating=strongest(view.applying)) if marked else tr("Wards")
    if not marked:
        marked = tr("None marked.") if view.wards else tr("None in force.")
    fields = [Field(name, marked, inline=True)]
    if near := ward_lines(view.near, 300):
        fields.append(
            Field(
                tr("Near matches, not marked"), stack(near, tr("*If one applies, pick it in the menu.*")), inline=True
            )
        )
    return fields


def _suggestion(view: GMView) -> Field:
    if view.since is None:
        since = tr("No earlier attempt")
    else:
        since = tr("Since the last attempt, {span}", span=span(view.since))
    advice = tr("{since}: suggested reaction modifier **{suggested:+}**.", since=since, suggested=view.suggested)
    standing = figures(view.standing, skill_first=False)
    already_counted = tr("Already counted: {standing}", standing=standing) if standing else ""
    return Field(tr("Suggested"), stack(advice, already_counted))


def _true_odds(view: GMView, odds: list[Outlook]) -> Field:
    def line(one: Outlook) -> str:
        fewest, most = (case.prices[0][1].likely for case in (one, one.worst or one))
        price = tr(", 90% with {cost}", cost=cost_of(fewest, most, in_points=True)) if most else ""
        return f"{bar(one.least)} {one.title} **{chance_of(one)}**{price}"

    chances = map(line, odds)
    purse = later("The pool is {purse:,}.") if view.attempt.group else later("The balance is {purse:,}.")
    name = tr("True odds, with the guide's figures") if view.attempt.secrets.advised else tr("True odds")
    return Field(name, stack(*chances, "" if view.purse is None else tr(purse, purse=view.purse)))


def _result(attempt: Attempt) -> str:
    """Return the words of an unfinished attempt's result, unless the last roll in the log says them already."""
    if attempt.finished:
        return ""
    secrets = attempt.secrets
    result = secrets.outcome.text if secrets.outcome and not secrets.outcome.rolled else str(secrets.result)
    stays = tr("The dismissal failed, so it goes on after your narration. You can end it then.")
    return stack(plain(result), stays if attempt.failed_to_dismiss else "")


def _what_the_table_knows(view: GMView) -> list[Field]:
    """Return a field that says how much of a hidden attempt the table has been told, and how to tell it more."""
    moves, attempt = view.table.moves, view.attempt
    ways = stack(
        tr("**Make it known** lets them contest it, with no name or intent.") if "known" in moves else "",
        tr("**Tell the table** posts a narration, with no name.") if "publish" in moves else "",
    )
    if attempt.rumour and not attempt.told_words:
        return [Field(tr("The table knows of it"), stack(tr("They know neither whose it is nor what it asks."), ways))]
    return [Field(tr("The table knows nothing"), ways)] if ways else []


def _guidance(view: GMView, odds: list[Outlook]) -> list[Field]:
    """Return the fields that only a GM may read, such as the penalties, the wards, the true odds and the result."""
    attempt, secrets, fields = view.attempt, view.attempt.secrets, []
    if attempt.kind is Kind.RANDOM:
        if secrets.ruled:
            fields.append(Field(tr("Your modifier"), figure(secrets.imprint, "+,"), inline=True))
    elif secrets.ruled:
        second = tr("Ward roll") if attempt.kind is Kind.WARD else tr_in("roll", "Imprint")
        name = tr("Your penalties")
        penalties = tr(
            "Reaction {reaction:+,} · {second} {imprint:+,}",
            reaction=secrets.reaction,
            second=second,
            imprint=secrets.imprint,
        )
        fields.append(Field(name, penalties, inline=True))
    if secrets.advised and "penalties" in view.table.moves:
        reaction, imprint = view.suggestion
        suggested = tr("Reaction {reaction:+,} · Imprint {imprint:+,}", reaction=reaction, imprint=imprint)
        fields.append(Field(tr("The guide suggests"), suggested, inline=True))
    fields += _ward_fields(view)
    if attempt.step in BEFORE_ANSWER:
        fields.append(_suggestion(view))
    if view.manifestation and not view.manifestation.wild:
        fields.append(Field(tr("Total to beat in a contest"), figure(view.manifestation.to_beat), inline=True))
    if odds:
        fields.append(_true_odds(view, odds))
    if result := _result(attempt):
        fields.append(Field(tr("Result"), clip(result, FIELD)))
    if secrets.effects:
        fields.append(effects_field(secrets.effects, secrets.applied))
    if secrets.draft:
        fields.append(Field(tr("Your narration, not posted"), clip(plain(secrets.draft), 500)))
    return [*fields, *_what_the_table_knows(view)]


def _news(log: tuple[Note, ...]) -> tuple[Note, ...]:
    """Return the notes of the log that a GM needs at a glance.

    Once the secret rolls begin, those are the rolls from then on, whatever followed the last secret one, and the kinds
    of note in `_KEPT`.
    """
    rolls = [index for index, note in enumerate(log) if note.roll and not note.who]
    if not rolls:
        return log
    return tuple(
        note
        for index, note in enumerate(log)
        if index > rolls[-1] or note.say in _KEPT or (index >= rolls[0] and note.roll)
    )


def gm_card(view: GMView, odds: list[Outlook], link: str, notes: Sequence[Field] = ()) -> Card:
    """Return a GM's card for an attempt. `link` leads to the scene, and `notes` are further fields to show."""
    attempt, request = view.attempt, view.attempt.request
    asked = plain(request.ward.text) + tr(" · cost {cost:,}", cost=request.ward.cost) if request.ward else ""
    unsaid = tr("*No intent yet. Its player can add one from the card.*") if "intent" in view.table.moves else ""
    scene = tr("{campaign} · [Go to the scene]({link})", campaign=plain(view.campaign), link=link)
    opening = stack(scene, asked, unsaid, table.request_text(request.intent, request.target))
    fields = [
        *table.group_fields(view.table, 1000),
        *table.paid_fields(view.table),
        *table.contest_fields(view.table),
        *notes,
        *_guidance(view, odds),
        Field(table.stage(view.table), table.awaited(view.table)),
    ]
    hidden = tr(" · hidden from the table") if attempt.hidden else ""
    return Card(
        title=f"🔒 {table.title(view.table)}",
        text=table.body(replace(view.table, log=_news(view.table.log)), opening, fields),
        fields=tuple(fields),
        footer=tr("GMs only · Flux Rating {rating}{hidden}", rating=attempt.rating, hidden=hidden),
        colour=Colour.SECRET,
        buttons=tuple(_buttons(view)),
        menu=_ward_menu(view),
    )


def narration_kept(attempt: Attempt) -> Card:
    """Return the card that tells a GM that a contest held up their narration, and that its words are kept."""
    if attempt.loss:
        ahead = tr("A contest has taken it out of their hands. Your words are kept here, and in `/history`.")
    else:
        ahead = tr("A contest comes first. Once it is rolled or cancelled, **Narrate** opens with your words.")
    return Card(
        title=tr("🔒 Not posted yet") if not attempt.loss else tr("🔒 Not posted"),
        text=stack(ahead, clip(quoted(attempt.secrets.draft), 3800), gap="\n\n"),
        colour=Colour.SECRET,
    )


def ask_to_name(names: Sequence[str], words: str, press: Press) -> Card:
    """Return the card that asks a GM to confirm before posting words that name NPCs whom they have kept unseen."""
    whom = clip(", ".join(map(bold, names)), 300)
    return Card(
        title=tr("🔒 Post this, with the name in it?"),
        text=stack(
            tr("It names {whom}, whom you have kept unseen. The table would read:", whom=whom),
            clip(quoted(words), 3600),
            gap="\n\n",
        ),
        footer=tr("Nothing is posted until you confirm."),
        colour=Colour.SECRET,
        buttons=confirming(press),
    )


def ask_to_reveal(attempt: Attempt, notes: Sequence[Note]) -> Card:
    """Return the card that shows a GM what revealing an attempt would give away, and asks them to confirm."""
    secrets = (
        (attempt.hidden, tr("the name of an NPC who acted unseen")),
        (attempt.has_npcs, tr("their figures") if attempt.hidden else tr("an NPC's figures")),
        (attempt.shows_a_ward, tr("what a ward is worth")),
    )
    given_away = tr(", and ").join(words for applies, words in secrets if applies)
    return Card(
        title=tr("🔒 Reveal this to the table?"),
        text=stack(
            tr("It gives away {given_away}. They would see:", given_away=given_away), story(notes, 3500), gap="\n\n"
        ),
        colour=Colour.SECRET,
        buttons=confirming(Press("reveal!", attempt.key)),
    )
