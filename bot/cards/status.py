"""Where was I?"""

from bot.cards import attempt as table
from bot.cards.card import Button, Card, Field, Press
from bot.cards.live import link
from bot.cards.steps import all_steps, gauges
from bot.cards.words import FIELD, bar, clip, fitted, plain, stack
from bot.play import wards
from bot.play.attempts import contests
from bot.play.attempts.ritual import Ritual
from bot.play.attempts.views import table_view
from bot.play.notices import restore_card
from bot.play.scene import Scene
from rules.character import Character
from rules.clock import moment, span
from rules.encounter import Encounter
from rules.fluxon.attempt import Attempt, Step
from rules.fluxon.fluxon import Fluxon
from rules.fluxon.grip import Grip
from rules.text import counted, shortened

RESTORED = 5


def _standing(scene: Scene, fluxon: Fluxon) -> str:
    lines = []
    if hold := fluxon.held_at(scene.site):
        lines.append(f"A **{Grip.of(hold.margin, scene.rating)}** hold, margin {hold.margin}.")
    elif fluxon.hold:
        lines.append(f"A hold in <#{fluxon.hold.site}>, none here.")
    if found := fluxon.found_at(scene.site):
        lines.append(f"Found here, carry +{found.carry}.")
    lines = lines or ["Nothing found or held here."]
    streaks = (("find", fluxon.failed_finds), ("grip", fluxon.failed_grips))
    lines += [f"Next {roll} at -{streak.count}." for roll, streak in streaks if streak.count]
    if drawn := fluxon.channelling:
        lines.append(f"Flux-psi rolls at {drawn.penalty:+}. {drawn.risk.text}")
    if fluxon.shaken_until is not None:
        lines.append(f"Will to let go is at -2 for {span(fluxon.shaken_until - scene.now)}.")
    return stack(*lines)


def _casting(character: Character) -> str:
    arcanist, lines = character.as_arcanist(), []
    if casting := arcanist.concentration:
        cost = casting.spell.cost
        lines.append(f"{plain(casting.spell.name)} {bar(casting.gathered, cost)} **{casting.gathered}/{cost}**")
    lines.append(f"Influx left this turn: {max(0, arcanist.influx - arcanist.mobilised)} of {arcanist.influx}.")
    if (wait := arcanist.stable_on - arcanist.turn) > 0:
        lines.append(f"A heavy spell overloads for {counted(wait, 'more turn')}.")
    lines += ["Intelligence is at -1 this turn."] if arcanist.dazed else []
    lines += [f"{plain(name)} is ready in {counted(arcanist.cooling(name), 'turn')}." for name in arcanist.ready_on]
    return fitted(lines, 700)


def _attempts(scene: Scene, character: Character) -> tuple[list[Field], list[Button]]:
    fields: list[Field] = []
    buttons: list[Button] = []
    theirs = [one for one in scene.things.live(Attempt) if one.member(character.key)]
    theirs.sort(key=lambda one: one.key != character.attempt)
    for attempt in theirs[:RESTORED]:
        view = table_view(Ritual(scene, attempt), whole=attempt.hidden)
        if not attempt.hidden:
            restore_card(scene, "attempt", attempt.key, attempt.site)
        if attempt is theirs[0] and scene.controls(attempt.leader.owner):
            buttons = [one for one in table.step_buttons(view) if one.press.verb != "contest"]
        if attempt.step is not Step.SUSTAINED and len(fields) < 2:
            place = f"[Open the card]({link(scene, attempt.site, 'attempt', attempt.key)})"
            hint = plain(attempt.hint) if scene.controls(attempt.leader.owner) else ""
            fields.append(Field(f"{table.title(view)} · {table.stage(view)}", stack(table.awaited(view), hint, place)))
    return fields, buttons


def status(scene: Scene, character: Character) -> Card:
    fields = gauges(character)
    if fluxon := character.fluxon:
        fields.insert(0, Field("Flux Points", f"**{fluxon.points:,}** of {fluxon.basic_points:,}", True))
        fields.append(Field("The Flux", _standing(scene, fluxon)))
    if character.arcanist:
        fields.append(Field("Casting", _casting(character)))
    if encounter := scene.things.peek(Encounter, character.encounter):
        turn = "Your turn" if encounter.current == character.key else "Waiting for your turn"
        fields.append(Field("Encounter", f"{turn} in <#{encounter.site}>."))
    attempts, steps = _attempts(scene, character)
    fields += attempts
    buttons = steps if character.attempt else [*all_steps(scene, character), *steps]
    if held := contests.in_force(scene):
        lines = [
            f"[{plain(shortened(one.label, 60)).replace(']', ')')}]({link(scene, one.site, 'attempt', one.shown_on)})"
            + (" · wild" if one.wild else "")
            for one in held
        ]
        fields.append(Field("Manifestations in force", fitted(lines, FIELD)))
    if mine := wards.made_by(scene, character):
        fields.append(Field("Your wards", fitted([clip(plain(ward.plan.text), 200) for ward in mine], 800)))
        buttons.append(
            Button("End ward", Press("unward", mine[0].key) if len(mine) == 1 else Press("mywards", character.key))
        )
    place = f"Flux Rating **{scene.rating}**{' · unsafe' if scene.unsafe else ''}"
    return Card(
        title=plain(character.name),
        text=f"{place} · HP {character.hp}/{character.max_hp} · {moment(scene.now)}",
        fields=tuple(fields),
        footer=scene.campaign.name,
        buttons=tuple({button.label: button for button in buttons}.values()),
    )
