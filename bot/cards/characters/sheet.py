"""Character sheets, over as many pages as they take, and lists of characters."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import partial

from bot.cards.combat.conditions import condition_fields
from bot.cards.core.card import Answer, Button, Card, Colour, Field, Press, confirming, pager
from bot.cards.core.markdown import FIELD, TEXT, bold, clip, fitted, plain, size, stack, weight
from bot.cards.core.notes import card_of, lines, notice
from bot.cards.effects import gear_in_words, item_in_words
from bot.cards.gm.party import note_fields
from bot.play.characters.editing import loadout
from bot.play.core import roster
from bot.play.core.pages import page_of
from bot.play.core.scene import Scene
from rules.characters.attributes import SENSES, SPEED, SWING, THRUST
from rules.characters.body import HIGH_PAIN_THRESHOLD, LOCATIONS, TOLERANCE
from rules.characters.character import Character
from rules.characters.gear import Attack, Loadout
from rules.characters.stats import RESISTANCES, STATS
from rules.effects import sums
from rules.effects.items import Item
from rules.effects.sums import Fighter
from rules.text import counted, fingerprint

# With the longest news and a GM's note, a page still fits an embed.
PAGE = 2400
NEWS = 2000
A_GLANCE = 700
DOT = " · "
A_LINE = 300

ItemCodex = Callable[[str], Item | None]

_HEADLINE = (("ST", "DX", "IQ", "HT"), ("Will", "Per", "FP"))
_FIGHTING = (("Dodge", "Parry", "Block", "DR"), (SPEED, "Basic Move"), (THRUST, SWING))
_RANGED = {"accuracy": "Acc", "range": "range", "rate": "RoF", "recoil": "Rcl", "bulk": "Bulk"}


def _pairs(figures: Mapping[str, object]) -> list[str]:
    """A no-break space keeps each figure beside its name."""
    shown = {name: f"{value:g}" if isinstance(value, float) else str(value) for name, value in figures.items()}
    return [f"{plain(name)}\u00a0{bold(value)}" for name, value in shown.items()]


def _listed(title: str, items: Iterable[str], gap: str = DOT) -> list[Field]:
    chunks: list[str] = []
    for item in filter(None, items):
        if chunks and size(chunks[-1] + gap + item) <= FIELD:
            chunks[-1] += gap + item
        else:
            chunks.append(item)
    return [Field(f"{title}, continued" if index else title, chunk) for index, chunk in enumerate(chunks)]


def attack_figures(attack: Attack) -> str:
    other = attack.defended_by if attack.defended_by != attack.stat else None
    against = f" against {other.capitalize()}" if other else ""
    return stack(
        f"{attack.stat.capitalize()}{against}" if attack.stat else f"level\u00a0{attack.level}",
        plain(stack(attack.damage, attack.resist, gap=" ")),
        "ranged" if attack.ranged and not attack.range else "",
        *(f"{_RANGED[name]}\u00a0{figure}" for name, figure in attack.ranged_figures.items()),
        f"Parry\u00a0{attack.parry}" if attack.parry else "",
        gap=", ",
    )


def protection_figures(levels: Mapping[str, int]) -> list[str]:
    resistances = [f"{name.upper()}\u00a0{levels[name]}" for name in RESISTANCES if levels[name]]
    return [*resistances, *([f"Defence\u00a0{levels['defence']:+}"] if levels["defence"] else [])]


def _next_step(character: Character, loadout: Loadout) -> str:
    fluxon = character.fluxon
    if fluxon and fluxon.awareness is None and not fluxon.affinity:
        return "Finding the Flux takes Awareness. Set it with `/character fluxon`."
    if fluxon or character.arcanist or (character.npc and loadout.attacks):
        return ""
    return "Choose a system, or both: `/character fluxon` or `/character arcanist`."


def _flux(character: Character) -> list[Field]:
    fields = []
    if fluxon := character.fluxon:
        skills = f"Awareness **{fluxon.awareness or 'none'}** · Mastery **{fluxon.mastery or 'none'}**"
        points = f"Flux Points **{fluxon.points:,}** of {fluxon.basic_points:,}"
        fields.append(Field("Fluxon", stack(f"{skills} · Affinity **{fluxon.affinity}**", points)))
    if arcanist := character.arcanist:
        flux = f"Flux Reserve **{arcanist.reserve}/{arcanist.max_reserve}** · Influx **{arcanist.influx}**"
        stats = {stat.capitalize(): level for stat in STATS if (level := getattr(arcanist, stat)) is not None}
        fields.append(
            Field("Arcanist", stack(f"{flux} · Recovery\u00a0**{arcanist.recovery}**", DOT.join(_pairs(stats))))
        )
        fields += _listed("Affinities", _pairs(arcanist.affinities))
        prepared = [plain(name) for name in arcanist.prepared] or ["Nothing yet: use `/spell prepare`."]
        if arcanist.max_reserve or arcanist.prepared:
            fields += _listed(f"Prepared, {len(arcanist.prepared)} of {arcanist.slots}", prepared)
        fields += _listed("Waiting for the codex", map(plain, character.awaited_spells))
    return fields


def _row(figures: Mapping[str, object], names: Sequence[str]) -> str:
    return DOT.join(_pairs({name: figures[name] for name in names if name in figures}))


def _explained(name: str, words: str) -> str:
    return clip(f"{bold(name)}: {plain(words)}", A_LINE) if words else plain(name)


def _gear(title: str, names: Sequence[str], loadout: Loadout) -> list[Field]:
    words = {piece.key: gear_in_words(piece) for piece in loadout.gear}
    does = {name: words.get(fingerprint(name), "") for name in names}
    listed = (_explained(name, does[name]) + " (no figures)" * (name in loadout.unknown) for name in names)
    return _listed(title, listed, "\n" if any(does.values()) else DOT)


def _items(character: Character, codex: ItemCodex) -> list[Field]:
    items = character.items.items()
    listed = (_explained(f"{name} ×{count}", item_in_words(codex(fingerprint(name)))) for name, count in items)
    return _listed("Items", listed, "\n")


def _body(character: Character) -> list[str]:
    """Locations with the same DR share a line."""
    body, alike = character.body, defaultdict(list)
    for location in (body.locations or LOCATIONS) if body.dr or body.locations else ():
        alike[str(character.dr_at(location))].append(location)
    return [
        *(f"DR\u00a0{bold(dr)}: {', '.join(sorted(parts, key=LOCATIONS.index))}" for dr, parts in alike.items()),
        f"{TOLERANCE}: {bold(body.tolerance.title())}" if body.tolerance else "",
        HIGH_PAIN_THRESHOLD if body.high_pain_threshold else "",
    ]


def _fields(character: Character, loadout: Loadout, codex: ItemCodex) -> list[Field]:
    figures: dict[str, object] = {**character.gurps_figures}
    if character.body.torso_against:
        figures["DR"] = character.dr_at("torso")
    placed = {name for row in (*_HEADLINE, *_FIGHTING, SENSES) for name in row}
    protection = DOT.join(protection_figures(sums.protection(Fighter(character, loadout.gear))))
    psi = {name: level for name, level in character.skills.items() if name in character.psi}
    return [
        *_listed("Next", [_next_step(character, loadout)]),
        *condition_fields(character),
        *_flux(character),
        *_listed("In a fight", [*(_row(figures, names) for names in _FIGHTING), protection], "\n"),
        *_listed("Attacks", (f"{bold(one.name)}: {attack_figures(one)}" for one in loadout.attacks), "\n"),
        *_listed("Body", _body(character), "\n"),
        *_gear("Gear", (*character.weapons, *character.armour), loadout),
        *_items(character, codex),
        *_gear("Feats", character.feats, loadout),
        *_listed("Traits", character.traits.names),
        *_listed("Flux-psi", _pairs(psi)),
        *_listed("Skills", _pairs({name: level for name, level in character.skills.items() if name not in psi})),
        *_listed("Spells", _pairs(character.spells)),
        *_listed("Advantages and disadvantages", map(plain, character.trait_names)),
        *_listed("Senses and nerve", [_row(figures, SENSES)]),
        *_listed("Self-control", _pairs(character.self_control)),
        *_listed("Other attributes", _pairs({name: one for name, one in figures.items() if name not in placed})),
        *_listed("Saved rolls", (f"{bold(name)}: {plain(what)}" for name, what in character.saved_rolls.items()), "\n"),
        *_listed("Quirks", map(plain, character.quirks), "\n"),
    ]


def _pages(fields: Sequence[Field]) -> list[list[Field]]:
    pages: list[list[Field]] = [[]]
    room = PAGE
    for field in fields:
        if (needed := weight(field.name) + weight(field.value)) > room and pages[-1]:
            pages.append([])
            room = PAGE
        pages[-1].append(field)
        room -= needed
    return pages


def sheet(
    character: Character,
    news: str = "",
    loadout: Loadout | None = None,
    page: int = 0,
    first: Sequence[Field] = (),
    codex: ItemCodex = lambda _: None,
) -> Card:
    """`first` goes before the sheet's own fields."""
    pages = _pages([*first, *_fields(character, loadout or character.loadout(lambda _: None), codex)])
    page = max(0, min(page, len(pages) - 1))
    scores: dict[str, object] = {} if character.only_arcanist else {**character.scores}
    if character.fatigue and character.fp is not None:
        scores["FP"] = f"{character.fp}/{character.max_fp}"
    physical, mental = (_row(scores, names) for names in _HEADLINE)
    hp = f"HP **{character.hp}/{character.max_hp}**"
    basics = (
        stack(physical, stack(hp, mental, gap=DOT)) if character.attributes else stack(hp, physical, mental, gap=DOT)
    )
    return Card(
        title=plain(character.name) + (" · NPC" if character.npc else ""),
        text=stack(news, basics, gap="\n\n"),
        fields=tuple(pages[page]),
        footer=f"Page {page + 1} of {len(pages)}" if len(pages) > 1 else "",
        colour=Colour.ARCANE if character.arcanist and not character.fluxon else Colour.FLUX,
        buttons=pager("sheet", character.key, page, page + 1 < len(pages)),
    )


def at_a_glance(card: Card, character: Character) -> Card:
    """A long sheet would push the news of one small change off a phone's screen."""
    if sum(size(field.value) for field in card.fields) <= A_GLANCE:
        return card
    return card.but(fields=(), footer="", buttons=(Button("Show sheet", Press("sheet", character.key)),))


A_PAGE = 25
READY_MADE = (
    Button("Play a fluxon", Press("ready", "fluxon"), "primary"),
    Button("Play an arcanist", Press("ready", "arcanist"), "primary"),
)


def shown(scene: Scene, character: Character, page: int = 0, news: str = "") -> Card:
    return sheet(
        character,
        news,
        loadout(scene, character),
        page,
        note_fields(scene, [character]),
        partial(scene.things.peek, Item),
    )


def changed(scene: Scene, character: Character, whole: bool = False) -> Answer:
    """Sheets are private. Only the roll for starting points is for the table."""
    card = shown(scene, character, 0, fitted([lines(note, character.name) for note in scene.private], NEWS))
    public = card_of(scene.public) if scene.public else None
    return Answer(public=public, private=[card if whole or not scene.told else at_a_glance(card, character)])


def npcs_imported(scene: Scene) -> Card:
    """What concerns them all comes before any one's roll for points."""
    notes = sorted(scene.private, key=lambda note: bool(note.who))
    return Card(text=fitted([lines(note) for note in notes], TEXT, "\n\n"))


def listing(scene: Scene, page: int) -> Card:
    everyone = roster.known(scene)
    everyone.sort(key=lambda one: (one.owner != scene.caller.user, not one.owner))
    active, part = roster.active(scene), page_of(everyone, page, A_PAGE)
    rows = [
        ("▶️ " if active and one.key == active.key else "▫️ ")
        + stack(bold(one.label), plain(roster.player_of(scene, one.owner)), gap=" · ")
        for one in part.items
    ]
    return Card(
        title=f"{plain(scene.campaign.name)} · {counted(len(everyone), 'character')}",
        text=stack(*rows) or "Nobody yet. Take a ready-made character, or make one with `/character create`.",
        footer="Switch with /character use" if active else "",
        buttons=(*pager("cast-list", "", part.number, part.more), *(() if active else READY_MADE)),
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
