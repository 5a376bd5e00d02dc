"""Campaigns and their house rules."""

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
from rules.gm.clock import moment
from rules.gm.house import HouseRules
from rules.notes import say
from rules.spells.spell import Spell
from rules.text import counted


def overview(scene: Scene, missing: list[str], obstacles: Sequence[str] = ()) -> Card:
    campaign, number = scene.campaign, scene.things.campaign
    places = [f"<#{channel}>" for channel in campaigns.channels(scene.things.db, number)]
    places += ["every channel not bound to another campaign"] if number == DEFAULT_CAMPAIGN else []
    gms = ", ".join(map(mention, campaign.gms)) or "None yet. Someone with Manage Server can use `/campaign gm`."
    lacking = [f"I am missing **{', '.join(missing)}**. Grant them in this channel's settings."] if missing else []
    permissions = stack(*(f"⚠️ {one}" for one in (*lacking, *obstacles)))
    fields = [
        Field("Clock", moment(scene.now), True),
        Field("Played in", fitted(places, FIELD, ", ") or "No channel yet: use `/campaign bind`."),
        Field("House rules", house_text(scene.house)),
        Field("Permissions here", permissions or "✅ I have all that I need."),
    ]
    if others := [plain(one.name) for key, one in manage.everything(scene).items() if key != number]:
        fields.append(Field("Also on this server", fitted(others, FIELD, ", ")))
    return Card(
        content=f"GMs: {gms}",
        title=plain(campaign.name),
        fields=tuple(fields),
        buttons=(Button("Send me a test DM", Press("testdm")),),
    )


def gm_changed(scene: Scene, user: int, removed: bool) -> Card:
    change = f"{mention(user)} is {'no longer' if removed else 'now'} a GM of {bold(scene.campaign.name)}."
    advice = "" if removed else "Secret cards come by DM, and are always in `/gm inbox`. `/help gms` shows the rest."
    return Card(content=change, text=stack(f"Changed by {bold(scene.caller.name)}.", advice))


def founded(campaign: Campaign, here: Arrival | bool | None) -> Card:
    where = "It is played in this channel." if here else "Give it a channel: run `/campaign bind` there."
    return Card(content=f"GMs: {', '.join(map(mention, campaign.gms))}", text=f"{bold(campaign.name)} begins. {where}")


def renamed(scene: Scene, old: str) -> Card:
    return Card(text=f"{bold(old)} is now called {bold(scene.campaign.name)}.")


def bound(campaign: Campaign, channel: int) -> Card:
    return Card(text=f"<#{channel}> now belongs to {bold(campaign.name)}.")


def ask_to_delete(scene: Scene, upload: int) -> Card:
    return Card(
        title=f"Delete {plain(scene.campaign.name)}?",
        text="Its characters, history, codex and clock go for good: undo cannot bring them back. "
        "A GM can save a copy first with `/campaign export`.",
        colour=Colour.BAD,
        buttons=confirming(Press("disband", step=upload)),
    )


def exported(number: int, count: int) -> Card:
    if count == 1:
        return notice("This holds every secret. /campaign import reads it back, on any server.")
    advice = f"The parts hold every secret. Keep all {count}: /campaign import takes them one by one, on any server."
    return notice(advice, f"Part {number} of {count}")


def part_held(part: Part, missing: list[int], upload: int) -> Card:
    wanted = f"part{'s' if len(missing) > 1 else ''} {', '.join(map(str, missing))}"
    return Card(
        title=f"Part {part.number} of {part.of} received",
        text=f"Now run `/campaign import` with **{wanted}** of the same export. Nothing is imported until I have all.",
        footer="Parts wait for a day. A file from another export starts afresh.",
        buttons=(Button("Cancel", Press("never", moving.KIND, upload)),),
    )


def _site(site: Site) -> str:
    facts = ("" if site.rating is None else f"Flux Rating {site.rating}", "unsafe" if site.unsafe else "")
    return stack(*facts, gap=", ") or "safe"


def arrived(arrival: Arrival) -> str:
    """For a GM: what a campaign's first channel took over, and what it did not."""
    left = fitted([f"<#{site.key}>: {_site(site)}" for site in arrival.left], FIELD)
    fights = counted(arrival.fights_left, "fight")
    return stack(
        f"The channel takes over from the old one: **{_site(arrival.carried)}**. `/gm site` changes that."
        if arrival.carried
        else "",
        left and f"The old channels differ, so **set the Flux Rating here** with `/gm site`. They had:\n{left}",
        "A fight is under way, and goes on there: `/combat show` posts its tracker." if arrival.fight_here else "",
        f"**{fights}** with no channel: run `/combat move` where each should go on." if arrival.fights_left else "",
    )


def imported(name_in_file: str, campaign: Campaign, here: Arrival | None) -> Card:
    clash = f"{name_in_file} was taken, so it is called {campaign.name}. /campaign rename changes that."
    unplaced = "To play it, run /campaign bind in a channel of its own."
    card = notice(stack("Imported.", "" if campaign.name == name_in_file else clash, "" if here else unplaced))
    return card.but(text=stack(card.text, arrived(here) if here else ""))


def ask_to_import(survey: Survey, upload: int) -> Card:
    contents = (
        counted(survey.count(Character), "character"),
        counted(survey.count(Spell), "spell"),
        counted(survey.actions, "recorded action"),
    )
    return Card(
        title=f"Import {plain(survey.name)}?",
        text=f"{', '.join(contents)}. It becomes a new campaign, run by you and its own GMs, and replaces nothing.",
        buttons=confirming(Press("campaign", step=upload), danger=False),
    )


def ask_to_erase() -> Card:
    return Card(
        title="Erase everything about you on this server?",
        text="In every campaign: your characters, their wards and attempts, your history, and any GM role. "
        "Nobody can undo it. `/privacy export` gives you a copy first.",
        colour=Colour.BAD,
        buttons=confirming(Press("erase")),
    )


def house_text(rules: HouseRules) -> str:
    sentences = [stated(rules, name) for name in HouseRules.model_fields if name != "volatility"]
    volatility = fitted([f"{plain(name)} {level}" for name, level in rules.volatility.items()], 400, ", ")
    return stack(*(say("house.changed", rules=one).text for one in sentences), f"Volatility: {volatility or 'none'}")


def house_card(scene: Scene) -> Card:
    return Card(
        title=f"{plain(scene.campaign.name)} · House rules",
        text=house_text(scene.house),
        footer="A GM changes them with this command's options, and volatility with /gm volatility.",
    )
