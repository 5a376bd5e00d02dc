"""A server's campaigns, their GMs and their channels."""

from bot.files.campaign import Archive
from bot.play.scene import Scene, Told
from bot.store import campaigns, journal, outbox
from bot.store.outbox import TABLE, Posted
from bot.store.records import DEFAULT_CAMPAIGN, MAX_GMS, ONLY, Campaign, Omen
from bot.store.schema import DEFAULT_NAME
from bot.store.shelves import MODELS, kind_of
from bot.store.things import Things
from rules.base import Refusal
from rules.character import Character
from rules.encounter import Encounter
from rules.fluxon.attempt import Attempt
from rules.notes import Note
from rules.text import fold, suggestion, tidy

MAX_CAMPAIGNS = 25


def require_steward(scene: Scene, campaign: Campaign) -> None:
    if not scene.caller.manager and scene.caller.user not in campaign.gms:
        raise Refusal(f"Only a GM of {campaign.name}, or someone with Manage Server, can do that. Ask one of them.")


def set_gm(scene: Scene, user: int, name: str, remove: bool) -> None:
    campaign = scene.campaign
    require_steward(scene, campaign)
    if remove == (user not in campaign.gms):
        raise Refusal(f"{name} is {'not' if remove else 'already'} a GM of {campaign.name}. See /campaign show.")
    if not remove and len(campaign.gms) >= MAX_GMS:
        raise Refusal(f"A campaign has at most {MAX_GMS} GMs. Remove one first.")
    scene.things.put(campaign.but(gms=(*(gm for gm in campaign.gms if gm != user), *(() if remove else (user,)))))
    scene.undoable = False
    note = Note(who=f"u{user}", name=name, text=f"Is {'no longer' if remove else 'now'} a GM of {campaign.name}.")
    scene.told.append(Told(note, note))


def everything(scene: Scene) -> dict[int, Campaign]:
    return campaigns.everything(scene.things.db)


def require_founder(scene: Scene) -> None:
    existing = everything(scene).values()
    if not scene.caller.manager and not any(scene.caller.user in campaign.gms for campaign in existing):
        raise Refusal("Only a GM, or someone with Manage Server, can start a campaign. Ask one of them.")
    if len(existing) >= MAX_CAMPAIGNS:
        raise Refusal(f"A server holds at most {MAX_CAMPAIGNS} campaigns. Remove one with /campaign delete first.")


def _move_in(scene: Scene, number: int) -> bool:
    """A new campaign takes this channel, unless that would hide a game already played in it."""
    things = scene.things
    settled = scene.site in campaigns.channels(things.db, things.campaign) and things.count(Character)
    free = (scene.caller.manager or scene.is_gm) and not settled and not journal.played_in(things, scene.site)
    if free:
        campaigns.bind(scene.things.db, scene.site, number)
    return free


def create(scene: Scene, name: str) -> tuple[Campaign, bool]:
    require_founder(scene)
    campaign = Campaign(name=name, gms=(scene.caller.user,))
    if any(fold(other.name) == fold(campaign.name) for other in everything(scene).values()):
        raise Refusal(f"There is already a campaign called {campaign.name}. Choose another name.")
    return campaign, _move_in(scene, campaigns.create(scene.things.db, campaign))


def _meant(scene: Scene, typed: str | None) -> int:
    existing = everything(scene)
    if typed is None:
        waiting = (
            number
            for number, campaign in reversed(existing.items())
            if number != DEFAULT_CAMPAIGN
            and scene.caller.user in campaign.gms
            and not campaigns.channels(scene.things.db, number)
        )
        return next(waiting, scene.things.campaign)
    for number, campaign in reversed(existing.items()):
        if fold(typed) in (fold(campaign.name), f"#{number}"):
            return number
    hint = suggestion(typed, (campaign.name for campaign in existing.values()))
    raise Refusal(f"There is no campaign called {tidy(typed)}.{hint} See them with /campaign show.")


def bind(scene: Scene, channels: tuple[int, ...], typed: str | None) -> Campaign:
    """With no campaign named: the caller's newest that has no channel yet, or else the one played here."""
    existing, number = everything(scene), _meant(scene, typed)
    require_steward(scene, existing[number])
    require_steward(scene, existing[campaigns.covering(scene.things.db, channels)])
    campaigns.bind(scene.things.db, channels[0], number)
    return existing[number]


def delete(scene: Scene) -> str:
    campaign, things = scene.campaign, scene.things
    require_steward(scene, campaign)
    campaigns.delete(things.db, things.campaign)
    if things.campaign == DEFAULT_CAMPAIGN:
        campaigns.furnish(Things(things.db, DEFAULT_CAMPAIGN), Campaign(name=DEFAULT_NAME, gms=campaign.gms))
    scene.erasing = True
    return campaign.name


def export(scene: Scene) -> Archive:
    scene.require_gm()
    things = scene.things
    kept = [thing for model in MODELS.values() for thing in things.all(model)]
    return Archive(kept, things.counters(), [entry for _, entry in journal.everything(things)])


def restore(scene: Scene, archive: Archive) -> tuple[Campaign, bool]:
    """Always as a new campaign, so an import can overwrite nothing."""
    require_founder(scene)
    things = Things(scene.things.db, campaigns.new_id(scene.things.db))
    for thing in archive.things:
        things.put(thing)
    things.set_counters(archive.counters)
    for entry in archive.journal:
        journal.append(things, entry)
    campaign = things.need(Campaign, ONLY)
    if scene.caller.user not in campaign.gms:
        campaign = things.put(campaign.but(gms=(scene.caller.user, *campaign.gms)[:MAX_GMS]))
    here = _move_in(scene, things.campaign)
    # The old channels belong to another server or campaign. Until there is a card, this says where one should go.
    home = Posted(scene.site if here else 0, 0, "")
    for model in (Attempt, Omen, Encounter):
        for key in (one.key for one in archive.things if isinstance(one, model)):
            outbox.remember(things.db, things.campaign, kind_of(model), key, TABLE, home)
    return campaign, here
