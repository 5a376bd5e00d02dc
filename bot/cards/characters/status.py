"""This module draws the status card, which tells a player how their character stands and what they can do next."""

from bot.cards import asks
from bot.cards.attempts import table
from bot.cards.attempts.wards import MENU, ward_lines
from bot.cards.combat.prompts import defence_buttons
from bot.cards.core.card import Button, Card, Colour, Field, Menu, Option, Press, pager
from bot.cards.core.markdown import FIELD, fitted, gauge, plain, stack
from bot.cards.fighters import condition_fields, note_fields
from bot.cards.flux import power_fields
from bot.cards.live import link
from bot.cards.next_steps import all_steps, fluxon_steps, gauges
from bot.play.asks import answering, views
from bot.play.attempts import contests, ruling, wards
from bot.play.attempts.in_play import AttemptInPlay
from bot.play.attempts.restoring import attempts_of
from bot.play.attempts.views import table_view
from bot.play.core.keys import NumberedKey
from bot.play.core.pages import page_of
from bot.play.core.scene import Scene
from bot.play.fighters import lookup
from rules.attempts.attempt import Attempt
from rules.attempts.steps import OPEN, Kind, Step
from rules.characters.character import Character
from rules.clock import moment, span
from rules.flux.fluxon import Fluxon
from rules.flux.grip import Grip
from rules.language import later, tr, tr_n
from rules.text import counted, shortened, tidy
from rules.wording import term


def _unseen_field(scene: Scene, what: str, place: int) -> Field:
    """Return a field that says why the caller cannot follow an attempt or a fight in another place."""
    refusal = scene.why_unseen(place)
    return Field(what, stack(refusal.cause, refusal.advice, gap=" "))


def _standing(scene: Scene, fluxon: Fluxon) -> str:
    """Describe a fluxon's hold, find, channelling and penalties."""
    lines = []
    if hold := fluxon.held_at(scene.site):
        lines.append(
            tr(
                "A **{grip}** hold, margin {margin}.",
                grip=term("sheets.holds", Grip.of(hold.margin, scene.rating).value),
                margin=hold.margin,
            )
        )
    elif fluxon.hold:
        lines.append(tr("A hold in <#{site}>, none here.", site=fluxon.hold.site))
    if found := fluxon.found_at(scene.site):
        lines.append(tr("Found here, carry +{carry}.", carry=found.carry))
    lines = lines or [tr("Nothing found or held here.")]
    streaks = (
        (later("Next find at -{count}."), fluxon.failed_finds),
        (later("Next grip at -{count}."), fluxon.failed_grips),
    )
    lines += [tr(warning, count=streak.count) for warning, streak in streaks if streak.count]
    if drawn := fluxon.channelling:
        lines.append(tr("Flux-psi rolls at {penalty:+}. {text}", penalty=drawn.penalty, text=drawn.risk.text))
    if fluxon.shaken_until is not None:
        lines.append(tr("Will to let go is at -2 for {span}.", span=span(fluxon.shaken_until - scene.now)))
    return stack(*lines)


def _casting(character: Character) -> str:
    """Describe the spell that an arcanist is gathering, their Influx, and whatever they must wait for."""
    arcanist, lines = character.as_arcanist(), []
    if casting := arcanist.concentration:
        cost = casting.spell.cost
        lines.append(f"{plain(casting.spell.name)} {gauge(casting.gathered, cost, strong=True)}")
    lines.append(
        tr(
            "Influx left this turn: {influx_left} of {influx}.",
            influx_left=arcanist.influx_left,
            influx=arcanist.influx,
        )
    )
    if (wait := arcanist.stable_on - arcanist.turn) > 0:
        lines.append(
            tr_n(
                "A heavy spell overloads for {count:,} more turn.",
                "A heavy spell overloads for {count:,} more turns.",
                wait,
            )
        )
    if arcanist.dazed:
        lines.append(tr("Intelligence is at -1 this turn."))
    lines += [
        tr("{name} is ready in {turns}.", name=plain(name), turns=counted(arcanist.cooling(name), "turn"))
        for name in arcanist.ready_on
    ]
    return fitted(lines, 700)


def _sensed(in_play: AttemptInPlay, character: Character) -> str:
    """Return what the character last sensed of an open attempt's resistance, or say that it is out of date."""
    attempt = in_play.attempt
    if attempt.step not in OPEN or not (member := attempt.member(character.key)):
        return ""
    penalties = in_play.situation.penalties
    if hint := attempt.hint_of(member, penalties):
        return plain(hint.note(attempt.kind is Kind.WARD).text)
    if attempt.hint_is_void(member, penalties):
        text = tr("The resistance has changed since you sensed it.")
        if attempt.can_sense:
            text += tr(" You may **Sense** again.")
        return text
    return ""


def _attempts(scene: Scene, character: Character) -> tuple[list[Field], list[Button]]:
    """Return fields for the character's attempts that are under way, and buttons for the first one's next steps."""
    fields: list[Field] = []
    buttons: list[Button] = []
    theirs = (one for one in scene.things.live(Attempt) if one.member(character.key))
    if unseen := next((one for one in theirs if not scene.sees_card("attempt", one.key, one.site)), None):
        fields.append(_unseen_field(scene, tr("Attempt"), scene.home("attempt", unseen.key, unseen.site)))
    for index, attempt in enumerate(attempts_of(scene, character)):
        in_play = AttemptInPlay(scene, attempt)
        view = table_view(in_play, whole=attempt.hidden)
        if not index and attempt.step is not Step.SUSTAINED:
            leading = scene.controls(attempt.leader.owner)
            buttons = table.step_buttons(view)
            buttons = [one for one in buttons if leading or one.press.verb in ("join", "leave", "sense", "odds")]
        if attempt.step is not Step.SUSTAINED and len(fields) < 2:
            place = tr("[Open the card]({link})", link=link(scene, attempt.site, "attempt", attempt.key))
            standing = stack(table.awaited(view), _sensed(in_play, character), place)
            fields.append(Field(f"{table.title(view)} · {table.stage(view)}", standing))
    return fields, buttons


def _sustained_name(attempt: Attempt) -> str:
    return shortened(tidy(attempt.request.intent or attempt.narration), 80) or tr("A manifestation")


def _ending(character: Character, held: list[Attempt]) -> Button:
    """Return the button that ends a sustained manifestation.

    If there is only one, a press ends it, since the card names it. If there are several, the player is asked which.
    """
    if {one.kind for one in held} == {Kind.RANDOM} and not character.attempt:
        label = later("Dismiss")
    else:
        label = table.LABELS["end"]
    return Button(
        tr(label), Press("end", held[0].key, held[0].number) if len(held) == 1 else Press("ending", character.key)
    )


def ending_card(key: str, held: list[Attempt], page: int) -> Card:
    """Draw one page of the menu that asks which of a character's sustained manifestations is to end."""
    shown = page_of(held, page, MENU)
    options = tuple(
        Option(
            _sustained_name(one), NumberedKey(key=one.key, number=one.number).packed, shortened(tidy(one.narration), 90)
        )
        for one in shown.items
    )
    return Card(
        text=tr("Which manifestation ends?") if held else tr("Nothing is sustained now."),
        colour=Colour.QUIET,
        menu=Menu(Press("endone"), tr("End a manifestation"), options) if held else None,
        buttons=pager("endings", key, shown.number, shown.more),
    )


def _beside_attempt(scene: Scene, character: Character) -> list[Button]:
    """Return the next steps that are offered beside those of the character's attempt.

    A find or a grip can wait, but a channelling or a fight goes on through an attempt.
    """
    if character.as_fluxon().channelling:
        return all_steps(scene, character)
    idle = {button.press.verb for button in fluxon_steps(scene, character)}
    return [button for button in all_steps(scene, character) if button.press.verb not in idle]


def _fight(scene: Scene, character: Character) -> tuple[list[Field], list[Button]]:
    """Say where the character stands in their fight, and offer the defences against any attack that awaits one."""
    if (encounter := lookup.of(scene, character)) is None:
        return [], []
    if not lookup.is_in_sight(scene, encounter):
        return [_unseen_field(scene, tr("Encounter"), lookup.home(scene, encounter))], []
    turn = tr("Your turn") if encounter.current == character.key else tr("Waiting for your turn")
    defences: list[Button] = []
    if blow := next((one for one in encounter.blows if one.target == character.key), None):
        turn, defences = tr("An attack awaits your defence"), [*defence_buttons(scene, encounter, blow)]
    if home := lookup.home(scene, encounter):
        where = tr("{turn} in <#{channel}>.", turn=turn, channel=home)
    else:
        where = tr("{turn}. The fight has no channel: a GM gives it one with `/combat move`.", turn=turn)
    return [Field(tr("Encounter"), where)], defences


def _asked(scene: Scene, character: Character) -> tuple[list[Field], list[Button]]:
    """List the rolls that a character is asked for, and offer their player the oldest."""
    waiting = views.awaiting(scene, character)
    if not waiting:
        return [], []
    lines = [
        f"[{plain(shortened(ask.roll, 60)).replace(']', ')')}]({link(scene, ask.site, answering.KIND, ask.key)})"
        for ask in waiting
    ]
    roll = [asks.roll_button(waiting[0].key, asks.ELSEWHERE)] if character.owner == scene.caller.user else []
    return [Field(tr("The GM asks for"), fitted(lines, 600))], roll


def status(scene: Scene, character: Character) -> Card:
    """Draw the card of /flux status for a character, with buttons for what they can do next."""
    fields = gauges(character)
    if fluxon := character.fluxon:
        points = tr("**{points:,}** of {basic_points:,}", points=fluxon.points, basic_points=fluxon.basic_points)
        fields.insert(0, Field(tr("Flux Points"), points, inline=True))
        fields.append(Field(tr("The Flux"), _standing(scene, fluxon)))
        fields += power_fields(scene, character)
    if character.arcanist:
        fields.append(Field(tr("Casting"), _casting(character)))
    fields += condition_fields(character)
    fight, defences = _fight(scene, character)
    asked, rolls = _asked(scene, character)
    fields += [*fight, *asked]
    attempts, steps = _attempts(scene, character)
    fields += attempts
    if character.attempt:
        buttons = [*steps, *_beside_attempt(scene, character)]
    else:
        buttons = [*all_steps(scene, character), *steps]
    if sustained := ruling.sustained_by(scene, character):
        fields.append(Field(tr("You sustain"), fitted([plain(_sustained_name(one)) for one in sustained], 400)))
        buttons.append(_ending(character, sustained))
    if held := contests.in_force(scene):
        lines = [
            f"[{plain(shortened(one.label, 60)).replace(']', ')')}]({link(scene, one.site, 'attempt', one.shown_on)})"
            + (f" · {tr('wild')}" if one.wild else "")
            for one in held
        ]
        fields.append(Field(tr("Manifestations in force"), fitted(lines, FIELD)))
    if mine := wards.made_by(scene, character):
        fields.append(Field(tr("Your wards"), ward_lines(mine, 800)))
        buttons.append(
            Button(tr("End ward"), Press("unward", mine[0].key) if len(mine) == 1 else Press("mywards", character.key))
        )
    if ratings := wards.granted_to(scene, character):
        granted = [tr("Ward {rating} on {character}", rating=one, character=plain(character.name)) for one in ratings]
        fields.append(Field(tr("Granted by a GM"), fitted(granted, 300)))
    fields += note_fields(scene, [character])
    place = stack(tr("Flux Rating **{rating}**", rating=scene.rating), tr("unsafe") if scene.unsafe else "", gap=" · ")
    return Card(
        title=plain(character.name),
        text=tr(
            "{place} · HP {hp}/{max_hp} · {moment}",
            place=place,
            hp=character.hp,
            max_hp=character.max_hp,
            moment=moment(scene.now),
        ),
        fields=tuple(fields),
        footer=scene.campaign.name,
        buttons=tuple({button.label: button for button in (*defences, *rolls, *buttons)}.values()),
    )
