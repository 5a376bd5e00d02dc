"""Everything a server holds about one person: handing it over, and erasing it."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from bot.files.exports import export_character
from bot.play import combat, history, wards
from bot.play.attempts.ritual import Ritual
from bot.play.notices import debts_of
from bot.play.scene import Scene
from bot.store import campaigns, journal, outbox, staging
from bot.store.entries import Entry, Private, Touched
from bot.store.records import Omen, Player
from bot.store.shelves import kind_of
from rules.character import Character
from rules.encounter import Encounter
from rules.fluxon.attempt import OPEN, Attempt, Request, Step
from rules.fluxon.wards import Ward
from rules.notes import Note
from rules.text import fold

SOMEONE = "Someone"


def _each_campaign(scene: Scene) -> Iterator[Scene]:
    for number in campaigns.everything(scene.things.db):
        yield Scene(scene.things.db, scene.caller, number, scene.die)


def export(scene: Scene) -> dict[str, Any]:
    """What the caller may read, even if they are a GM: the campaign's secrets are not their personal data."""
    user, found = scene.caller.user, []
    for there in _each_campaign(scene):
        characters = there.things.owned(Character, user)
        keys = {f"u{user}", *(character.key for character in characters)}
        seen = [history.as_player(entry, user) for _, entry in journal.everything(there.things)]
        actions = [
            {
                "game_minutes": one.clock,
                "undone": one.undone,
                "notes": [note.model_dump(mode="json", exclude={"who"}, exclude_defaults=True) for note in one.notes],
                "ledger": [posting.model_dump(include={"name", "change", "balance"}) for posting in one.ledger],
            }
            for one in seen
            if one.ledger or any(one.actor == user or note.who in keys for note in one.notes)
        ]
        led = [attempt for attempt in there.things.all(Attempt) if attempt.leader.owner == user]
        if characters or actions or there.is_gm:
            found.append(
                {
                    "name": there.campaign.name,
                    "gm": there.is_gm,
                    "characters": [export_character(character) for character in characters],
                    "wards": [ward.plan.text for one in characters for ward in wards.made_by(there, one)],
                    "requests": [attempt.request.model_dump(mode="json", exclude_defaults=True) for attempt in led],
                    "history": actions,
                }
            )
    return {"format": "fluxbot-privacy", "user": str(user), "campaigns": found}


@dataclass(frozen=True)
class _Traces:
    """The keys and names of every character that a user has had, deleted ones too."""

    user: int
    keys: set[str]
    names: set[str]

    def text(self, text: str) -> str:
        names = "|".join(map(re.escape, sorted(self.names, key=len, reverse=True)))
        return re.sub(rf"(?<!\w)(?:{names})(?!\w)", SOMEONE, text, flags=re.IGNORECASE) if names else text

    def note(self, note: Note) -> Note:
        return note.but(text=self.text(note.text), detail=self.text(note.detail))

    def notes(self, notes: Iterable[Note]) -> tuple[Note, ...]:
        return tuple(self.note(note) for note in notes if note.who not in self.keys)

    def entry(self, entry: Entry) -> Entry:
        theirs = entry.head.actor == self.user
        whispers = (one.but(note=self.note(one.note)) for one in entry.private.whispers if one.owner != self.user)
        return entry.but(
            head=entry.head.but(actor=0, name=SOMEONE) if theirs else entry.head,
            public=self.notes(entry.public),
            private=Private(
                whispers=tuple(whispers), ledger=tuple(one for one in entry.private.ledger if one.owner != self.user)
            ),
            secret=entry.secret.but(story=self.notes(entry.secret.story), dice=() if theirs else entry.secret.dice),
        )


def _traces(scene: Scene) -> _Traces:
    user, characters = scene.caller.user, scene.things.all(Character)
    keys = {f"u{user}", *(one.key for one in characters if one.owner == user)}
    for _, entry, _ in journal.mentioning(scene.things, [str(user)]):
        keys |= {whisper.note.who for whisper in entry.private.whispers if whisper.owner == user}
    names = {one.name for one in characters if one.owner == user}
    for _, entry, _ in journal.mentioning(scene.things, [f'"{key}"' for key in keys]):
        names |= {note.name for note in entry.story if note.who in keys}
    # A namesake's mentions are not theirs to erase.
    others = {fold(one.name) for one in characters if one.owner != user}
    return _Traces(user, keys, {name for name in names if name and fold(name) not in others})


def _erase_from_attempt(scene: Scene, attempt: Attempt, traces: _Traces) -> None:
    ritual, theirs = Ritual(scene, attempt), [one for one in attempt.members if one.owner == traces.user]
    if len(theirs) == len(attempt.members):
        if attempt.step is not Step.OVER:
            ritual.end("")
        scene.things.drop(attempt)
        return
    request = attempt.request
    if attempt.leader in theirs:
        request = Request(private=request.private)
    ward = request.ward and request.ward.but(subjects=[traces.text(one)[:64] for one in request.ward.subjects])
    ritual.change(
        members=tuple(one for one in attempt.members if one not in theirs),
        request=request.but(
            intent=traces.text(request.intent)[:500], target=traces.text(request.target)[:200], ward=ward
        ),
        narration=traces.text(attempt.narration)[:2000],
        log=traces.notes(attempt.log),
        secrets=attempt.secrets.but(log=traces.notes(attempt.secrets.log)),
    )


def _erase_things(scene: Scene, traces: _Traces) -> None:
    things, user = scene.things, traces.user
    # Ending one attempt can end others, so each is read afresh. Those that open ones may end come last.
    for listed in sorted(things.all(Attempt), key=lambda attempt: attempt.step not in OPEN):
        _erase_from_attempt(scene, things.need(Attempt, listed.key), traces)
    for character in things.owned(Character, user):
        if encounter := things.peek(Encounter, character.encounter):
            combat.take_out(scene, encounter, character.key)
        things.drop(character)
    for encounter in things.all(Encounter):
        things.put(encounter.but(starter=0) if encounter.starter == user else encounter)
    for ward in things.all(Ward):
        if ward.maker in traces.keys:
            things.drop(ward)
        else:
            things.put(ward.but(plan=ward.plan.but(subjects=[traces.text(one)[:64] for one in ward.plan.subjects])))
    for omen in things.all(Omen):
        if omen.who in traces.keys:
            things.drop(omen)
    if player := things.peek(Player, str(user)):
        things.drop(player)
    things.put(scene.campaign.but(gms=tuple(gm for gm in scene.campaign.gms if gm != user)))


def erase(scene: Scene) -> None:
    """Entries that touched anything erased lose their saved changes, so undo has nothing to bring back."""
    db, user = scene.things.db, scene.caller.user
    for there in _each_campaign(scene):
        traces = _traces(there)
        _erase_things(there, traces)
        addresses = [f'"{kind_of(model)}:{key}"' for (model, key), _, _ in there.things.changed()]
        needles = [str(user), *(f'"{key}"' for key in traces.keys), *traces.names, *addresses]
        for number, entry, touched in journal.mentioning(there.things, needles):
            wrote = tuple(one for one in touched.wrote if "~" not in one and str(user) not in one)
            journal.rewrite(there.things, number, entry, traces.entry(entry), Touched(wrote=wrote))
        outbox.forget_user(db, user, list(traces.names))
        for debt in debts_of(there):
            outbox.owe(db, there.things.campaign, 0, debt.but(fresh=False, awaited=False))
    staging.discard(db, user)
    scene.erasing = True
