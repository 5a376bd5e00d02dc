"""Erasing one person from a server, for good."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from bot.play import combat
from bot.play.attempts.ritual import Ritual
from bot.play.notices import debts_of
from bot.play.privacy import each_campaign
from bot.play.record import record
from bot.play.scene import Scene
from bot.play.traces import SOMEONE, Dated, Traces, traces_of
from bot.store import campaigns, journal, outbox, staging
from bot.store.records import Omen, Player
from bot.store.shelves import kind_of
from rules.character import Character
from rules.encounter import Encounter
from rules.fluxon.attempt import Attempt, Request, Step
from rules.fluxon.wards import Ward, WardPlan
from rules.notes import Note
from rules.text import LINE_LENGTH, PHRASE_LENGTH, PROSE_LENGTH


def _without(plan: WardPlan, traces: Traces) -> WardPlan:
    return plan.but(subjects=[traces.target(subject) for subject in plan.subjects])


def _from_attempt(scene: Scene, attempt: Attempt, traces: Traces, when_asked: Traces) -> None:
    ritual, others = Ritual(scene, attempt), tuple(one for one in attempt.members if one.owner != traces.user)
    if not others:
        if attempt.step is not Step.OVER:
            ritual.end("")
        scene.things.drop(attempt)
        return
    asked = attempt.request
    if attempt.author == traces.user:
        ritual.change(author=0)
        asked = Request()
    request = attempt.request.but(
        intent=when_asked.text(asked.intent, LINE_LENGTH),
        target=when_asked.target(asked.target),
        ward=asked.ward and _without(asked.ward, when_asked),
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


def _from_things(scene: Scene, dated: Dated) -> None:
    things, user = scene.things, scene.caller.user
    # Ending one attempt can end others, so each is read afresh.
    for listed in things.all(Attempt):
        _from_attempt(scene, things.need(Attempt, listed.key), dated.latest(listed), dated.request(listed))
    for one in things.all(Character):
        if one.owner == user:
            things.drop(one)
        else:
            things.put(_from_character(one, dated.latest(one)))
    for encounter in things.all(Encounter):
        things.put(encounter.but(starter=0) if encounter.starter == user else encounter)
    for ward in things.all(Ward):
        if ward.maker in (traces := dated.latest(ward)).keys:
            things.drop(ward)
        else:
            things.put(ward.but(plan=_without(ward.plan, traces)))
    for omen in things.all(Omen):
        if omen.who in (traces := dated.latest(omen)).keys:
            things.drop(omen)
        else:
            things.put(omen.but(note=traces.note(omen.note)))
    if player := things.peek(Player, str(user)):
        things.drop(player)
    things.put(scene.campaign.but(gms=tuple(gm for gm in scene.campaign.gms if gm != user)))


@contextmanager
def _under_the_same_wards(scene: Scene) -> Iterator[None]:
    """Wards find their targets by name, and names are about to go or to become alike."""

    def applying(attempt: Attempt) -> tuple[str, ...]:
        return tuple(ward.key for ward in Ritual(scene, attempt).wards())

    things = scene.things
    before = {attempt.key: applying(attempt) for attempt in things.live(Attempt)}
    yield
    for attempt in things.live(Attempt):
        standing = tuple(key for key in before[attempt.key] if things.peek(Ward, key))
        if applying(attempt) != standing:
            things.put(attempt.with_secrets(wards=standing))


def _from_campaign(scene: Scene) -> Traces:
    """Entries that touched anything erased lose their saved changes, so undo has nothing to bring back."""
    things, traces = scene.things, traces_of(scene)
    with _under_the_same_wards(scene):
        _from_things(scene, Dated(things, traces))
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
    return traces


def _table_of(scene: Scene) -> int:
    """A channel where the campaign is played now, or 0. An imported history names another campaign's channels."""
    things = scene.things
    played = ((entry.head.site, entry.head.parent) for entry in journal.newest(things, ["table"], 0, 25))
    bound = ((channel,) for channel in campaigns.channels(things.db, things.campaign))
    places = (place for place in (scene.caller.channels, *played, *bound) if any(place))
    return next((place[0] for place in places if campaigns.covering(things.db, place) == things.campaign), 0)


def _step_out(there: Scene) -> list[Scene]:
    """What their going does to the others is ordinary play: it is recorded and told, with no name."""
    things, scenes = there.things, []

    def anonymous() -> Scene:
        scenes.append(
            Scene(things.db, replace(there.caller, user=0, name=SOMEONE, interaction=0), things.campaign, there.die)
        )
        scenes[-1].undoable = False
        return scenes[-1]

    # Whoever is up goes last, or the turn could pass to another of theirs.
    up = {encounter.current for encounter in things.all(Encounter)}
    for character in sorted(things.owned(Character, there.caller.user), key=lambda one: one.key in up):
        if character.encounter:
            scene = anonymous()
            combat.take_out(scene, combat.on_card(scene, character.encounter), character.key)
            record(scene, "privacy erase")
    if there.is_gm:
        scene = anonymous()
        scene.site = _table_of(scene)
        scene.tell(None, "", f"A GM has left {there.campaign.name}. /campaign gm names another.")
        record(scene, "privacy erase")
    for scene in scenes:
        for debt in scene.debts:
            outbox.owe(things.db, things.campaign, there.caller.interaction, debt)
    return [scene for scene in scenes if scene.site]


def erase(scene: Scene) -> list[tuple[Scene, tuple[Note, ...]]]:
    """Returns what each table is to be told, which may name the erased no more than the journal does."""
    scenes = [told for there in each_campaign(scene) for told in _step_out(there)]
    traces = {there.things.campaign: _from_campaign(there) for there in each_campaign(scene)}
    staging.discard(scene.things.db, scene.caller.user)
    scene.erasing = True
    return [(told, notes) for told in scenes if (notes := traces[told.things.campaign].notes(told.public))]
