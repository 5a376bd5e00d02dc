"""This module creates, renames and deletes a server's campaigns, and sets their GMs and their channels."""

from collections import Counter
from itertools import chain, count
from typing import NamedTuple

from bot.play.campaigns.language import take_from_first_gm
from bot.play.core import openness, waits
from bot.play.core.scene import Scene
from bot.store import campaigns, outbox, transfer
from bot.store.journal import journal
from bot.store.kinds import kind_of
from bot.store.records import DEFAULT_CAMPAIGN, MAX_GMS, ONLY, STILL_OPEN, Campaign, Openness, Site
from bot.store.schema import DEFAULT_NAME
from bot.store.things import Things
from rules.attempts.attempt import Attempt
from rules.base import Refusal
from rules.characters.character import Character
from rules.combat.encounter import Encounter
from rules.flux.fluxon import UNPLACED
from rules.language import tr
from rules.notes import Note, say
from rules.rolls.ask import Ask
from rules.text import NAME_LENGTH, fold, shortened, suggestion, tidy

MAX_CAMPAIGNS = 25


class Arrival(NamedTuple):
    """An Arrival says what happened to a campaign's sites and fights when it was given its first channel."""

    carried: Site | None
    """This is the site whose settings the channel took over, if it took any."""
    left: list[Site]
    """These are the old sites if they differ, in which case there is no telling which the channel stands for."""
    fight_here: bool
    fights_left: int


def _sites(things: Things, channel: int) -> tuple[Site | None, list[Site]]:
    """Copy the campaign's sites to a channel that has none, if all are alike. Return the copy, or else the sites."""
    if things.peek(Site, str(channel)):
        return None, []
    sites = things.all(Site)
    here = {site.but(key=str(channel)) for site in sites}
    return (things.put(here.pop()), []) if len(here) == 1 else (None, sites)


def _bring_holds(things: Things, channel: int, *, holds_cards: bool) -> None:
    """Bring finds and holds to this channel if all were made in one. Otherwise each waits for its fluxon's next use."""
    fluxons = [(one, one.fluxon) for one in things.all(Character) if one.fluxon]
    old_sites = {made.site for _, fluxon in fluxons for made in (fluxon.find, fluxon.hold) if made}
    to = channel if holds_cards and len(old_sites) == 1 else UNPLACED
    for character, fluxon in fluxons:
        things.put(character.but(fluxon=fluxon.moved(old_sites - {channel}, to)))


def _may_follow(things: Things, fight: Encounter) -> bool:
    """Return whether a fight's channel was open to all or, in an older export, was the campaign's only one."""
    if known := things.peek(Openness, str(fight.site)):
        return known.open_until == STILL_OPEN
    return not journal.played_outside(things, fight.site)


def arrive(scene: Scene, things: Things, channel: int) -> Arrival:
    """Bring a campaign's fights, holds and site settings to its first channel, and start its waits again.

    A channel holds one fight. That is the one that was played in it, or else the only one, unless that was private.
    """
    db, campaign = things.db, things.campaign
    fights = [one for one in things.all(Encounter) if outbox.is_homeless(db, campaign, "encounter", one.key)]
    # Any channel but the one that the command was given in may be a category, which holds no cards.
    holds_cards = channel == scene.site
    own = [one for one in fights if one.site == channel]
    follows = holds_cards and len(fights) == 1 and _may_follow(things, fights[0])
    placed = fights if follows else own[:1]
    carded: list[Attempt | Ask] = [*things.all(Attempt), *things.all(Ask)]
    others = [one for one in carded if outbox.is_homeless(db, campaign, kind_of(type(one)), one.key)]
    if holds_cards:
        outbox.house_homeless(db, campaign, channel)
    if holds_cards and placed:
        # A later import will ask whether the fight's new channel was open.
        openness.store(things, channel, scene.caller.at, is_open=scene.caller.in_the_open)
    # An attempt or an ask from another channel may have been private, so it waits to be brought.
    for one in others:
        outbox.rehome(db, campaign, kind_of(type(one)), one.key, channel if one.site == channel else 0)
    for fight in fights:
        outbox.rehome(db, campaign, "encounter", fight.key, channel if fight in placed else 0)
    _bring_holds(things, channel, holds_cards=holds_cards)
    waits.time_afresh(things, waits.under_way(things), scene.caller.at)
    scene.began_waits_elsewhere = True
    return Arrival(*_sites(things, channel), bool(placed), len(fights) - len(placed))


def _tell(scene: Scene, note: Note, user: int = 0, name: str = "") -> None:
    """Record a note in the journal of the campaign where the command was given, and make the action permanent.

    Undo never changes the campaigns themselves or who runs them.
    """
    scene.undoable = False
    scene.tell(None, note.but(who=f"u{user or scene.caller.user}", name=name or scene.caller.name))


def require_steward(scene: Scene, campaign: Campaign) -> None:
    """Refuse a caller who is neither a GM of that campaign nor has Manage Server."""
    if not scene.caller.manager and scene.caller.user not in campaign.gms:
        raise Refusal(
            "Only a GM of {campaign}, or someone with Manage Server, can do that. Ask one of them.",
            campaign=campaign.name,
        )


def set_gm(scene: Scene, user: int, name: str, remove: bool) -> None:
    """Make someone a GM of the campaign or, with `remove`, take that role away."""
    campaign = scene.campaign
    require_steward(scene, campaign)
    if remove and user not in campaign.gms:
        raise Refusal.worded(
            tr("{name} is not a GM of {campaign}.", name=name, campaign=campaign.name), tr("See `/campaign show`.")
        )
    if not remove and user in campaign.gms:
        raise Refusal.worded(
            tr("{name} is already a GM of {campaign}.", name=name, campaign=campaign.name), tr("See `/campaign show`.")
        )
    if not remove and len(campaign.gms) >= MAX_GMS:
        raise Refusal("A campaign has at most {max_gms} GMs. Remove one first.", max_gms=MAX_GMS)
    others = tuple(gm for gm in campaign.gms if gm != user)
    scene.things.put(campaign.but(gms=others if remove else (*others, user)))
    _tell(scene, say("campaigns.not_gm" if remove else "campaigns.gm", campaign=campaign.name), user, name)
    take_from_first_gm(scene)


def everything(scene: Scene) -> dict[int, Campaign]:
    """Return every campaign on the server, by its number."""
    return campaigns.everything(scene.things.db)


def require_founder(scene: Scene) -> None:
    """Refuse a new campaign if the server is full, or if the caller is no GM and lacks Manage Server."""
    existing = everything(scene).values()
    if not scene.caller.manager and not any(scene.caller.user in campaign.gms for campaign in existing):
        raise Refusal("Only a GM, or someone with Manage Server, can start a campaign. Ask one of them.")
    if len(existing) >= MAX_CAMPAIGNS:
        raise Refusal(
            "A server holds at most {max_campaigns} campaigns.",
            "Remove one with `/campaign delete` first.",
            max_campaigns=MAX_CAMPAIGNS,
        )


def _move_in(scene: Scene, number: int) -> bool:
    """Bind this channel to a new campaign, and return whether that was done.

    It is not done if it would hide a game that is already played here, or if the caller has no say over the channel.
    """
    things = scene.things
    settled = scene.site in campaigns.channels(things.db, things.campaign) and things.count(Character)
    free = (scene.caller.manager or scene.is_gm) and not settled and not journal.played_in(things, scene.site)
    if free:
        campaigns.bind(scene.things.db, scene.site, number)
    return free


def _names(scene: Scene, but: int = 0) -> set[str]:
    return {fold(campaign.name) for number, campaign in everything(scene).items() if number != but}


def _require_free(name: str, taken: set[str]) -> None:
    if fold(name) in taken:
        raise Refusal("There is already a campaign called {name}. Choose another name.", name=name)


def _made_unique(name: str, taken: set[str]) -> str:
    numbered = (f"{shortened(name, NAME_LENGTH - 5)} ({number})" for number in count(2))
    return next(one for one in chain([name], numbered) if fold(one) not in taken)


def create(scene: Scene, name: str) -> tuple[Campaign, bool]:
    """Start a campaign with the caller as its GM. Return it, and whether it took this channel."""
    require_founder(scene)
    campaign = Campaign(name=name, gms=(scene.caller.user,))
    _require_free(campaign.name, _names(scene))
    _tell(scene, say("campaigns.created", campaign=campaign.name))
    return campaign, _move_in(scene, campaigns.create(scene.things.db, campaign, scene.caller.language))


def rename(scene: Scene, name: str) -> str:
    """Rename the campaign, and return the name that it had."""
    old = scene.campaign
    require_steward(scene, old)
    new = old.but(name=name)
    if new == old:
        raise Refusal("This campaign is already called {old}. Choose another name.", old=old.name)
    _require_free(new.name, _names(scene, but=scene.things.campaign))
    scene.things.put(new)
    _tell(scene, say("campaigns.renamed", old=old.name, campaign=new.name))
    return old.name


def _labels(scene: Scene) -> dict[int, str]:
    """Return each campaign's label by its number. The label is its name, with its number if that is ambiguous."""
    names = {number: campaign.name for number, campaign in everything(scene).items()}
    uses = Counter(map(fold, names.values()))
    return {
        number: f"{name} (#{number})" if uses[fold(name)] > 1 or "#" in fold(name) else name
        for number, name in names.items()
    }


def offered(scene: Scene, typed: str, _: str | None) -> list[tuple[str, str]]:
    """Suggest the server's campaigns whose labels contain what was typed."""
    return [(label, f"#{number}") for number, label in _labels(scene).items() if fold(typed) in fold(label)]


def _meant(scene: Scene, typed: str | None) -> int:
    """Return the number of the campaign that was typed, or of the one that `bind` chooses when none was."""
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
    meanings = {fold(campaign.name): number for number, campaign in existing.items()}
    meanings |= {way: number for number, label in _labels(scene).items() for way in (fold(label), f"#{number}")}
    if fold(typed) in meanings:
        return meanings[fold(typed)]
    hint = suggestion(typed, (campaign.name for campaign in existing.values()))
    raise Refusal(
        "There is no campaign called {typed}.{hint}", "See them with `/campaign show`.", typed=tidy(typed), hint=hint
    )


def bind(scene: Scene, channels: tuple[int, ...], typed: str | None) -> tuple[Campaign, Arrival | None]:
    """Give the first of `channels` to a campaign. Return the campaign and, if it had no channel, what arrived.

    If no campaign is named, it is the caller's newest that has no channel yet, or else the one that is played here.
    """
    existing, number = everything(scene), _meant(scene, typed)
    require_steward(scene, existing[number])
    require_steward(scene, existing[campaigns.covering(scene.things.db, channels)])
    db, channel = scene.things.db, channels[0]
    first = number != DEFAULT_CAMPAIGN and not campaigns.channels(db, number)
    campaigns.bind(db, channel, number)
    _tell(scene, say("campaigns.bound", campaign=existing[number].name))
    return existing[number], arrive(scene, Things(db, number), channel) if first else None


def delete(scene: Scene) -> str:
    """Delete the campaign for good, and return its name. The default campaign starts afresh with the same GMs."""
    campaign, db, number = scene.campaign, scene.things.db, scene.things.campaign
    require_steward(scene, campaign)
    campaigns.delete(db, number)
    if number == DEFAULT_CAMPAIGN:
        afresh = Campaign(name=_made_unique(DEFAULT_NAME, _names(scene)), gms=campaign.gms)
        campaigns.furnish(Things(db, DEFAULT_CAMPAIGN), afresh, scene.caller.language)
    scene.things = Things(db, DEFAULT_CAMPAIGN)
    _tell(scene, say("campaigns.deleted"))
    scene.erasing = True
    return campaign.name


def _give_way(scene: Scene, name: str, taken: set[str]) -> None:
    """Rename the server's first campaign if nobody has used it and an imported one has its name.

    The first campaign is made without anyone asking, so a real one has the better claim.
    """
    things = Things(scene.things.db, DEFAULT_CAMPAIGN)
    unused = Campaign(name=DEFAULT_NAME)
    if fold(name) == fold(DEFAULT_NAME) and things.peek(Campaign, ONLY) == unused and not things.count(Character):
        things.put(unused.but(name=_made_unique(DEFAULT_NAME, taken)))


def settle_in(scene: Scene, things: Things) -> tuple[Campaign, Arrival | None]:
    """Give a newly imported campaign a name of its own, its importer as a GM, and this channel if it is free."""
    campaign, user = things.need(Campaign, ONLY), scene.caller.user
    _give_way(scene, campaign.name, _names(scene))
    name = _made_unique(campaign.name, _names(scene, but=things.campaign))
    gms = campaign.gms if user in campaign.gms else (user, *campaign.gms)[:MAX_GMS]
    campaign = things.put(campaign.but(name=name, gms=gms))
    transfer.rehome_cards(things)
    arrival = arrive(scene, things, scene.site) if _move_in(scene, things.campaign) else None
    _tell(scene, say("campaigns.imported", campaign=name))
    return campaign, arrival
