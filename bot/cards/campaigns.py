"""This module draws the cards about campaigns and their house rules."""

from collections.abc import Sequence

from bot.cards.core.card import Button, Card, Colour, Field, Press, confirming
from bot.cards.core.markdown import FIELD, bold, fitted, mention, plain, stack
from bot.cards.core.notes import notice
from bot.files.campaigns.reading import Survey
from bot.files.campaigns.stream import Part
from bot.play.campaigns import manage, moving
from bot.play.campaigns.manage import Arrival
from bot.play.core.scene import Scene
from bot.play.gm.adjustments import stated
from bot.store import campaigns
from bot.store.records import DEFAULT_CAMPAIGN, Campaign, Site
from rules.characters.character import Character
from rules.clock import moment
from rules.gm.house import HouseRules
from rules.language import tr, tr_in, tr_n
from rules.notes import say
from rules.spells.spell import Spell, shown_affinity
from rules.text import counted


def overview(scene: Scene, missing: list[str], obstacles: Sequence[str] = ()) -> Card:
    """Draw the card of /campaign show.

    `missing` names permissions that the bot lacks here, and `obstacles` are further warnings that are already worded.
    """
    campaign, number = scene.campaign, scene.things.campaign
    places = [f"<#{channel}>" for channel in campaigns.channels(scene.things.db, number)]
    if number == DEFAULT_CAMPAIGN:
        places.append(tr("every channel not bound to another campaign"))
    gms = ", ".join(map(mention, campaign.gms)) or tr("None yet. Someone with Manage Server can use `/campaign gm`.")
    lacking = []
    if missing:
        lacking.append(tr("I am missing **{names}**. Grant them in this channel's settings.", names=", ".join(missing)))
    permissions = stack(*(f"⚠️ {one}" for one in (*lacking, *obstacles)))
    fields = [
        Field(tr("Clock"), moment(scene.now), inline=True),
        Field(tr("Played in"), fitted(places, FIELD, ", ") or tr("No channel yet: use `/campaign bind`.")),
        Field(tr("House rules"), house_text(scene.house)),
        Field(tr("Permissions here"), permissions or tr("✅ I have all that I need.")),
    ]
    if others := [plain(one.name) for key, one in manage.everything(scene).items() if key != number]:
        fields.append(Field(tr("Also on this server"), fitted(others, FIELD, ", ")))
    return Card(
        content=tr("GMs: {gms}", gms=gms),
        title=plain(campaign.name),
        fields=tuple(fields),
        buttons=(Button(tr("Send me a test DM"), Press("testdm")),),
    )


def gm_changed(scene: Scene, user: int, removed: bool) -> Card:
    """Draw the announcement that someone has become a GM, or is no longer one."""
    if removed:
        change = tr("{user} is no longer a GM of {campaign}.", user=mention(user), campaign=bold(scene.campaign.name))
    else:
        change = tr("{user} is now a GM of {campaign}.", user=mention(user), campaign=bold(scene.campaign.name))
    if removed:
        advice = ""
    else:
        advice = tr("Secret cards come by DM, and are always in `/gm inbox`. `/help gms` shows the rest.")
    return Card(content=change, text=stack(tr("Changed by {caller}.", caller=bold(scene.caller.name)), advice))


def founded(campaign: Campaign, here: Arrival | bool | None) -> Card:
    """Draw the announcement of a new campaign. `here` is truthy if the campaign took the caller's channel."""
    where = tr("It is played in this channel.") if here else tr("Give it a channel: run `/campaign bind` there.")
    return Card(
        content=tr("GMs: {gms}", gms=", ".join(map(mention, campaign.gms))),
        text=tr("{campaign} begins. {where}", campaign=bold(campaign.name), where=where),
    )


def renamed(scene: Scene, old: str) -> Card:
    """Draw the announcement that the campaign that was called `old` has a new name."""
    return Card(text=tr("{old} is now called {campaign}.", old=bold(old), campaign=bold(scene.campaign.name)))


def bound(campaign: Campaign, channel: int) -> Card:
    """Draw the announcement that a channel now belongs to a campaign."""
    return Card(text=tr("<#{channel}> now belongs to {campaign}.", channel=channel, campaign=bold(campaign.name)))


def ask_to_delete(scene: Scene, upload: int) -> Card:
    return Card(
        title=tr("Delete {campaign}?", campaign=plain(scene.campaign.name)),
        text=tr(
            "Its characters, history, codex and clock go for good: undo cannot bring them back. A GM "
            "can save a copy first with `/campaign export`."
        ),
        colour=Colour.BAD,
        buttons=confirming(Press("disband", step=upload)),
    )


def exported(number: int, count: int) -> Card:
    """Draw the notice that goes with part `number` of a campaign's export, which has `count` parts."""
    if count == 1:
        return notice(tr("This holds every secret. /campaign import reads it back, on any server."))
    advice = tr(
        "The parts hold every secret. Keep all {count}: /campaign import takes them one by one, on any server.",
        count=count,
    )
    return notice(advice, tr("Part {number} of {count}", number=number, count=count))


def part_held(part: Part, missing: list[int], upload: int) -> Card:
    """Draw the card that acknowledges one part of an export and asks for the parts that are missing."""
    return Card(
        title=tr("Part {number} of {of} received", number=part.number, of=part.of),
        text=tr_n(
            "Now run `/campaign import` with **part {parts}** of the same export. "
            "Nothing is imported until I have all.",
            "Now run `/campaign import` with **parts {parts}** of the same export. "
            "Nothing is imported until I have all.",
            len(missing),
            parts=", ".join(map(str, missing)),
        ),
        footer=tr("Parts wait for a day. A file from another export starts afresh."),
        buttons=(Button(tr("Cancel"), Press("never", moving.KIND, upload)),),
    )


def _site(site: Site) -> str:
    facts = (
        "" if site.rating is None else tr("Flux Rating {rating}", rating=site.rating),
        tr_in("site", "unsafe") if site.unsafe else "",
    )
    return stack(*facts, gap=", ") or tr_in("site", "safe")


def arrived(arrival: Arrival) -> str:
    """Tell a GM which site settings and fights a campaign's first channel took over, and which it did not."""
    lines = []
    if arrival.carried:
        site = _site(arrival.carried)
        lines.append(tr("The channel takes over from the old one: **{site}**. `/gm site` changes that.", site=site))
    if arrival.left:
        left = fitted([f"<#{site.key}>: {_site(site)}" for site in arrival.left], FIELD)
        lines.append(
            tr("The old channels differ, so **set the Flux Rating here** with `/gm site`. They had:\n{left}", left=left)
        )
    if arrival.fight_here:
        lines.append(tr("A fight is under way, and goes on there: `/combat show` posts its tracker."))
    if arrival.fights_left:
        fights = counted(arrival.fights_left, "fight")
        lines.append(tr("**{fights}** with no channel: run `/combat move` where each should go on.", fights=fights))
    return stack(*lines)


def imported(survey: Survey, campaign: Campaign, here: Arrival | None) -> Card:
    """Draw the importer's private report on a campaign that has just been imported."""
    clash = tr(
        "{name_in_file} was taken, so it is called {campaign}. /campaign rename changes that.",
        name_in_file=survey.name,
        campaign=campaign.name,
    )
    unplaced = tr("To play it, run /campaign bind in a channel of its own.")
    erased = tr_n(
        "{count:,} member has erased their data here since, and is left out.",
        "{count:,} members have erased their data here since, and are left out.",
        survey.erased,
    )
    remarks = []
    if campaign.name != survey.name:
        remarks.append(clash)
    if survey.erased:
        remarks.append(erased)
    if not here:
        remarks.append(unplaced)
    card = notice(stack(tr("Imported."), *remarks))
    return card.but(text=stack(card.text, arrived(here) if here else ""))


def ask_to_import(survey: Survey, upload: int) -> Card:
    """Draw the card that says what an uploaded campaign holds and asks whether to import it."""
    contents = (
        counted(survey.count(Character), "character"),
        counted(survey.count(Spell), "spell"),
        counted(survey.actions, "recorded action"),
    )
    return Card(
        title=tr("Import {campaign}?", campaign=plain(survey.name)),
        text=tr(
            "{names}. It becomes a new campaign, run by you and its own GMs, and replaces nothing.",
            names=", ".join(contents),
        ),
        buttons=confirming(Press("campaign", step=upload), danger=False),
    )


def ask_to_erase() -> Card:
    """Draw the card that asks a member to confirm the erasure of all their data on this server."""
    return Card(
        title=tr("Erase everything about you on this server?"),
        text=tr(
            "In every campaign: your characters, their wards and attempts, your history, and any GM "
            "role. Nobody can undo it. `/privacy export` gives you a copy first."
        ),
        colour=Colour.BAD,
        buttons=confirming(Press("erase")),
    )


def house_text(rules: HouseRules) -> str:
    """Return the house rules in words, with a line for each."""
    sentences = [stated(rules, name) for name in HouseRules.model_fields if name != "volatility"]
    volatility = fitted(
        [f"{plain(shown_affinity(name))} {level}" for name, level in rules.volatility.items()], 400, ", "
    )
    return stack(
        *(say("house.changed", rules=one).text for one in sentences),
        tr("Volatility: {volatility}", volatility=volatility or tr_in("volatility", "none")),
    )


def house_card(scene: Scene) -> Card:
    """Draw the card that lists the campaign's house rules."""
    return Card(
        title=tr("{campaign} · House rules", campaign=plain(scene.campaign.name)),
        text=house_text(scene.house),
        footer=tr("A GM changes them with this command's options, and volatility with /gm volatility."),
    )
