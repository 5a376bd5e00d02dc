"""Erasing one person from a server, for good."""

import sys
from collections.abc import Callable
from dataclasses import replace

from bot.play import combat
from bot.play.attempts.ritual import Ritual
from bot.play.notices import debts_of
from bot.play.privacy import each_campaign
from bot.play.record import record
from bot.play.scene import Scene
from bot.play.traces import SOMEONE, Traces, traces_of
from bot.store import campaigns, journal, outbox, staging
from bot.store.records import Omen, Player
from bot.store.shelves import Thing, kind_of
from rules.character import Character
from rules.encounter import Encounter
from rules.fluxon.attempt import Attempt, Request, Step
from rules.fluxon.wards import Ward, WardPlan
from rules.text import LINE_LENGTH, PHRASE_LENGTH, PROSE_LENGTH


def _without(plan: WardPlan, traces: Traces) -> WardPlan:
    return plan.but(subjects=[traces.target(subject) for subject in plan.subjects])


def _from_attempt(scene: Scene, attempt: Attempt, traces: Traces) -> None:
    ritual, others = Ritual(scene, attempt), tuple(one for one in attempt.members if one.owner != traces.user)
    if not others:
        if attempt.step is not Step.OVER:
            ritual.end("")
        scene.things.drop(attempt)
        return
    asked = attempt.request
    if attempt.author == traces.user:
        # The target goes, but the wards that covered it still apply.
        if wards := ritual.wards(attempt.secrets):
            ritual.change_secrets(wards=tuple(ward.key for ward in wards))
        ritual.change(author=0)
        asked = Request()
    request = attempt.request.but(
        intent=traces.text(asked.intent, LINE_LENGTH),
        target=traces.target(asked.target),
        ward=asked.ward and _without(asked.ward, traces),
    )
    ritual.change(
        members=others,
        request=request,
        narration=traces.text(attempt.narration, PROSE_LENGTH),
        log=traces.notes(attempt.log),
        secrets=ritual.attempt.secrets.but(log=traces.notes(attempt.secrets.log)),
    )


def _from_character(character: Character, traces: Traces) -> Character:
    arcanist = character.arcanist
    if arcanist and (casting := arcanist.concentration):
        arcanist = arcanist.but(concentration=casting.but(target=traces.target(casting.target)))
    return character.but(arcanist=arcanist, quirks=[traces.text(quirk, PHRASE_LENGTH) for quirk in character.quirks])


def _from_things(scene: Scene, traces_for: Callable[[Thing], Traces]) -> None:
    things, user = scene.things, scene.caller.user
    # Ending one attempt can end others, so each is read afresh.
    for listed in things.all(Attempt):
        _from_attempt(scene, things.need(Attempt, listed.key), traces_for(listed))
    for one in things.all(Character):
        if one.owner == user:
            things.drop(one)
        else:
            things.put(_from_character(one, traces_for(one)))
    for encounter in things.all(Encounter):
        things.put(encounter.but(starter=0) if encounter.starter == user else encounter)
    for ward in things.all(Ward):
        if ward.maker in (traces := traces_for(ward)).keys:
            things.drop(ward)
        else:
            things.put(ward.but(plan=_without(ward.plan, traces)))
    for omen in things.all(Omen):
        if omen.who in (traces := traces_for(omen)).keys:
            things.drop(omen)
        else:
            things.put(omen.but(note=traces.note(omen.note)))
    if player := things.peek(Player, str(user)):
        things.drop(player)
    things.put(scene.campaign.but(gms=tuple(gm for gm in scene.campaign.gms if gm != user)))


def _from_campaign(scene: Scene) -> None:
    """Entries that touched anything erased lose their saved changes, so undo has nothing to bring back."""
    things, traces = scene.things, traces_of(scene)
    written = {address: number for number, touched, _ in journal.touched_since(things, 0) for address in touched.wrote}
    _from_things(scene, lambda thing: traces.by(written.get(f"{kind_of(type(thing))}:{thing.key}", sys.maxsize)))
    altered = {f"{kind_of(model)}:{key}": after for (model, key), _, after in things.changed()}
    gone = {address for address, after in altered.items() if after is None}
    sealed = {
        number
        for number, touched, _ in journal.touched_since(things, 0)
        if not (altered.keys().isdisjoint(touched.wrote) and gone.isdisjoint(touched.read))
    }
    for number, entry, touched in journal.matching(things, lambda n, text: n in sealed or traces.by(n).found_in(text)):
        journal.rewrite(things, number, entry, traces.by(number).entry(entry), traces.touched(touched))
    outbox.forget_user(things.db, traces.user, traces.found_in)
    for debt in debts_of(scene):
        outbox.owe(
            things.db,
            things.campaign,
            scene.caller.interaction,
            debt.but(fresh=debt.fresh and debt.what == "ping", awaited=False),
        )


def _step_out(there: Scene) -> list[Scene]:
    """What their going does to the others is ordinary play: it is recorded and told, with no name."""
    things, scenes = there.things, []

    def anonymous() -> Scene:
        scenes.append(
            Scene(things.db, replace(there.caller, user=0, name=SOMEONE, interaction=0), things.campaign, there.die)
        )
        scenes[-1].undoable = False
        return scenes[-1]

    for character in things.owned(Character, there.caller.user):
        if character.encounter:
            scene = anonymous()
            combat.take_out(scene, combat.on_card(scene, character.encounter), character.key)
            record(scene, "privacy erase")
    if there.is_gm:
        scene = anonymous()
        if campaigns.covering(things.db, there.caller.channels) != things.campaign:
            scene.site = next((entry.head.site for entry in journal.newest(things, ["table"], 0, 1)), 0) or scene.site
        scene.tell(None, "", f"A GM has left {there.campaign.name}. /campaign gm names another.")
        record(scene, "privacy erase")
    for scene in scenes:
        for debt in scene.debts:
            outbox.owe(things.db, things.campaign, there.caller.interaction, debt)
    return [scene for scene in scenes if scene.public]


def erase(scene: Scene) -> list[Scene]:
    """Returns the scenes that have something to tell their tables."""
    to_tell = [told for there in each_campaign(scene) for told in _step_out(there)]
    for there in each_campaign(scene):
        _from_campaign(there)
    staging.discard(scene.things.db, scene.caller.user)
    scene.erasing = True
    return to_tell
