"""Character sheets and lists."""

from dataclasses import replace

from bot.cards.card import Answer, Button, Card, Colour, Field, Press, confirming, pager
from bot.cards.story import card_of, notice, story
from bot.cards.words import FIELD, bold, fitted, plain, stack
from bot.play import roster
from bot.play.pages import page_of
from bot.play.scene import Scene
from rules.character import Character
from rules.text import counted

A_PAGE = 25
READY_MADE = (
    Button("Play a fluxon", Press("ready", "fluxon"), "primary"),
    Button("Play an arcanist", Press("ready", "arcanist"), "primary"),
)


def _levels(levels: dict[str, int], room: int = FIELD) -> str:
    return fitted([f"{plain(name)} {level}" for name, level in levels.items()], room, " · ")


def sheet(character: Character, news: str = "") -> Card:
    basics = {"IQ": character.iq, "Will": character.will}
    basics |= {name: level for name, level in character.attributes.items() if name not in basics}
    fields = []
    if fluxon := character.fluxon:
        skills = f"Awareness **{fluxon.awareness or 'none'}** · Mastery **{fluxon.mastery or 'none'}**"
        points = f"Flux Points **{fluxon.points:,}** of {fluxon.basic_points:,}"
        fields.append(Field("Fluxon", stack(f"{skills} · Affinity **{fluxon.affinity}**", points)))
    if arcanist := character.arcanist:
        flux = f"Flux Reserve **{arcanist.reserve}/{arcanist.max_reserve}** · Influx **{arcanist.influx}**"
        mind = f"Recovery {arcanist.recovery} · Intelligence {arcanist.intelligence} · Dexterity {arcanist.dexterity}"
        fields.append(Field("Arcanist", stack(flux, mind, _levels(arcanist.affinities, 600))))
        prepared = fitted([plain(name) for name in arcanist.prepared], 600, " · ") or "None yet: use `/spell prepare`."
        fields.append(Field(f"Prepared, {len(arcanist.prepared)} of {arcanist.slots}", prepared))
    psi = {name: level for name, level in character.skills.items() if name in character.psi}
    lists = {
        "Traits": " · ".join(character.traits.names),
        "Flux-psi": _levels(psi, 500),
        "Skills": _levels({name: level for name, level in character.skills.items() if name not in psi}),
        "Quirks": fitted([plain(quirk) for quirk in character.quirks], 600),
    }
    fields += [Field(name, value) for name, value in lists.items() if value]
    if not character.fluxon and not character.arcanist:
        fields.append(Field("Next", "Choose a system, or both: `/character fluxon` or `/character arcanist`."))
    return Card(
        title=plain(character.name) + (" · NPC" if character.npc else ""),
        text=stack(news, f"HP **{character.hp}/{character.max_hp}** · {_levels(basics, 400)}", gap="\n\n"),
        fields=tuple(fields),
        colour=Colour.ARCANE if character.arcanist and not character.fluxon else Colour.FLUX,
    )


def changed(scene: Scene, character: Character) -> Answer:
    """Sheets are private. Only the roll for starting points is for the table."""
    public = card_of(scene.public) if scene.public else None
    return Answer(public=public, private=[sheet(character, story(scene.private, 1200, character.name))])


def listing(scene: Scene, page: int) -> Card:
    everyone = scene.things.listed(Character, public=not scene.is_gm)
    everyone.sort(key=lambda one: (one.owner != scene.caller.user, not one.owner))
    active, shown = roster.active(scene), page_of(everyone, page, A_PAGE)
    lines = [
        ("▶️ " if active and one.key == active.key else "▫️ ")
        + stack(bold(one.label), plain(roster.player_of(scene, one.owner)), gap=" · ")
        for one in shown.items
    ]
    return Card(
        title=f"{plain(scene.campaign.name)} · {counted(len(everyone), 'character')}",
        text=stack(*lines) or "Nobody yet. Take a ready-made character, or make one with `/character create`.",
        footer="Switch with /character use" if active else "",
        buttons=(*pager("cast-list", "", shown.number, shown.more), *(() if active else READY_MADE)),
    )


def welcoming(scene: Scene, answer: Answer) -> Answer:
    """Offer a ready-made character to someone who got by without one."""
    if roster.active(scene) or scene.is_gm or scene.things.count(Character, scene.caller.user):
        return answer
    if answer.public:
        return replace(answer, public=answer.public.but(buttons=(*answer.public.buttons, *READY_MADE)))
    cards = answer.private or [notice("You have no character in this campaign yet.")]
    return replace(answer, private=[card.but(buttons=[*dict.fromkeys((*card.buttons, *READY_MADE))]) for card in cards])


def ask_to_delete(character: Character) -> Card:
    return Card(
        title=f"Delete {plain(character.name)}?",
        text="Their sheet and points go. Their rolls stay in the history. `/character export` saves a copy first.",
        colour=Colour.BAD,
        buttons=confirming(Press("delete", character.key)),
    )
