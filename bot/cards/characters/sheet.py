"""This module draws character sheets, over as many pages as they take, and lists of characters."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import partial

from bot.cards.core.card import Answer, Button, Card, Colour, Field, Press, confirming, pager
from bot.cards.core.markdown import FIELD, TEXT, bold, clip, fitted, plain, size, stack, weight
from bot.cards.core.notes import card_of, lines, notice
from bot.cards.effects import gear_in_words, item_in_words
from bot.cards.fighters import condition_fields, note_fields
from bot.play.core import roster
from bot.play.core.codex_items import codex_item
from bot.play.core.pages import page_of
from bot.play.core.roster import loadout
from bot.play.core.scene import Scene
from bot.store.journal.entries import SHEET_CHANGED
from rules.characters.character import Character
from rules.combat import sums
from rules.combat.speed import DEFAULT_SPEED, speed_of
from rules.combat.sums import Fighter
from rules.effects.gear import Attack, Item, Loadout
from rules.figures.attributes import ACTIVE_DEFENCES, ATTRIBUTES, BASIC_MOVE, OWN_FIELDS, SENSES, SPEED, SWING, THRUST
from rules.figures.body import LEVELLED_TRAITS, LOCATIONS, TOLERANCE
from rules.figures.stats import RESISTANCES, STATS
from rules.language import figure, later, tr, tr_in
from rules.spells.spell import shown_affinity
from rules.text import counted, fingerprint
from rules.wording import colon, term

# With the longest news and a GM's note, a page still fits an embed.
PAGE = 2400
NEWS = 2000
A_GLANCE = 700
DOT = " · "
A_LINE = 300
A_PAGE = 25

READY_MADE = (
    Button(later("Play a fluxon"), Press("ready", "fluxon"), "primary"),
    Button(later("Play an arcanist"), Press("ready", "arcanist"), "primary"),
)

ItemCodex = Callable[[str], Item | None]

_HEADLINE = (("ST", "DX", "IQ", "HT"), ("Will", "Per", "FP"))
_FIGHTING = ((*ACTIVE_DEFENCES, "DR"), (SPEED, BASIC_MOVE), (THRUST, SWING))
_RANGED = {
    "accuracy": later("Acc\u00a0{figure}"),
    "range": later("range\u00a0{figure}"),
    "rate": later("RoF\u00a0{figure}"),
    "recoil": later("Rcl\u00a0{figure}"),
    "bulk": later("Bulk\u00a0{figure}"),
}


def _called(name: str) -> str:
    """Return a figure's name in the campaign's language. The name of a house attribute stays as it was typed."""
    return term("sheets.figures", name) if name in ("Will", *ATTRIBUTES, *OWN_FIELDS, *STATS) else name


def _pairs(figures: Mapping[str, object]) -> list[str]:
    """Return each figure in bold after its name. A no-break space keeps the two on one line."""
    shown = {name: figure(value, "g") if isinstance(value, float) else str(value) for name, value in figures.items()}
    return [f"{plain(name)}\u00a0{bold(value)}" for name, value in shown.items()]


def _listed(title: str, items: Iterable[str], gap: str = DOT) -> list[Field]:
    """Pack the items that are not empty into as many fields as they need, under one title."""
    chunks: list[str] = []
    for item in filter(None, items):
        if chunks and size(chunks[-1] + gap + item) <= FIELD:
            chunks[-1] += gap + item
        else:
            chunks.append(item)
    return [
        Field(tr("{title}, continued", title=title) if index else title, chunk) for index, chunk in enumerate(chunks)
    ]


def attack_figures(attack: Attack) -> str:
    """Return one line that gives an attack's roll, damage, ranged figures, reach and Parry."""
    other = attack.defended_by if attack.defended_by != attack.stat else None
    rolled = _called(attack.stat) if attack.stat else tr("level\u00a0{level}", level=attack.level)
    return stack(
        tr("{stat} against {other}", stat=rolled, other=_called(other)) if attack.stat and other else rolled,
        plain(stack(attack.damage, attack.resist, gap=" ")),
        tr("ranged") if attack.ranged and not attack.range else "",
        *(tr(_RANGED[name], figure=str(value)) for name, value in attack.ranged_figures.items()),
        tr("Reach\u00a0{yards}", yards=attack.reach) if attack.reach else "",
        tr("Parry\u00a0{parry}", parry=attack.parry) if attack.parry else "",
        tr("fencing") if attack.fencing else "",
        counted(attack.magazine, "shot") if attack.magazine else "",
        tr("{pellets} pellets a shell", pellets=attack.pellets) if attack.pellets else "",
        tr("{turns} to reload", turns=counted(attack.reload, "turn")) if attack.reload else "",
        tr("{turns} to recharge", turns=counted(attack.recharge, "turn")) if attack.recharge else "",
        tr("no recharge") if attack.recharge == 0 else "",
        gap=", ",
    )


def protection_figures(levels: Mapping[str, int]) -> list[str]:
    """Return a phrase for each resistance, and for the bonus to Defence, that is not zero."""
    figures = [f"{name.upper()}\u00a0{levels[name]}" for name in RESISTANCES if levels[name]]
    if levels["defence"]:
        figures.append(tr("Defence\u00a0{bonus:+}", bonus=levels["defence"]))
    return figures


def _next_step(character: Character, loadout: Loadout) -> str:
    """Return advice on what an unfinished sheet needs next, or an empty string."""
    fluxon = character.fluxon
    if fluxon and fluxon.awareness is None and not fluxon.affinity:
        return tr("Finding the Flux takes Awareness. Set it with `/character fluxon`.")
    if fluxon or character.arcanist or (character.npc and loadout.attacks):
        return ""
    return tr("Choose a system, or both: `/character fluxon` or `/character arcanist`.")


def _flux(character: Character) -> list[Field]:
    fields = []
    if fluxon := character.fluxon:
        skills = tr(
            "Awareness **{awareness}** · Mastery **{mastery}** · Affinity **{affinity}**",
            awareness=fluxon.awareness or tr_in("skill level", "none"),
            mastery=fluxon.mastery or tr_in("skill level", "none"),
            affinity=fluxon.affinity,
        )
        points = tr(
            "Flux Points **{points:,}** of {basic_points:,}", points=fluxon.points, basic_points=fluxon.basic_points
        )
        fields.append(Field(tr("Fluxon"), stack(skills, points)))
    if arcanist := character.arcanist:
        flux = tr(
            "Flux Reserve **{reserve}/{max_reserve}** · Influx **{influx}** · Recovery\u00a0**{recovery}**",
            recovery=arcanist.recovery,
            reserve=arcanist.reserve,
            max_reserve=arcanist.max_reserve,
            influx=arcanist.influx,
        )
        stats = {_called(stat): level for stat in STATS if (level := getattr(arcanist, stat)) is not None}
        fields.append(Field(tr("Arcanist"), stack(flux, DOT.join(_pairs(stats)))))
        fields += _listed(
            tr("Affinities"), _pairs({shown_affinity(name): level for name, level in arcanist.affinities.items()})
        )
        prepared = [plain(name) for name in arcanist.prepared] or [tr("Nothing yet: use `/spell prepare`.")]
        if arcanist.max_reserve or arcanist.prepared:
            fields += _listed(
                tr("Prepared, {number} of {slots}", number=len(arcanist.prepared), slots=arcanist.slots), prepared
            )
        fields += _listed(tr("Waiting for the codex"), map(plain, character.awaited_spells))
    return fields


def _row(figures: Mapping[str, object], names: Sequence[str]) -> str:
    return DOT.join(_pairs({_called(name): figures[name] for name in names if name in figures}))


def _explained(name: str, words: str) -> str:
    return clip(f"{bold(name)}{colon()} {plain(words)}", A_LINE) if words else plain(name)


def _gear(title: str, names: Sequence[str], loadout: Loadout) -> list[Field]:
    words = {piece.key: gear_in_words(piece) for piece in loadout.gear}
    does = {name: words.get(fingerprint(name), "") for name in names}
    listed = []
    for name in names:
        line = _explained(name, does[name])
        if name in loadout.unknown:
            line += tr(" (no figures)")
        listed.append(line)
    return _listed(title, listed, "\n" if any(does.values()) else DOT)


def _items(character: Character, codex: ItemCodex) -> list[Field]:
    items = character.items.items()
    listed = (_explained(f"{name} ×{count}", item_in_words(codex(name))) for name, count in items)
    return _listed(tr("Items"), listed, "\n")


def _body(character: Character) -> list[str]:
    """Return the lines on a character's DR, and on the traits that count in a fight.

    Locations with the same DR share a line.
    """
    body, alike = character.body, defaultdict(list)
    if body.dr or body.locations:
        for location in body.locations or LOCATIONS:
            alike[str(character.dr_at(location))].append(location)
    rows = []
    for dr, parts in alike.items():
        locations = ", ".join(term("sheets.locations", part) for part in sorted(parts, key=LOCATIONS.index))
        rows.append(tr("DR\u00a0{dr}: {locations}", dr=bold(dr), locations=locations))
    if body.tolerance:
        rows.append(f"{term('sheets.figures', TOLERANCE)}{colon()} {bold(term('sheets.tolerances', body.tolerance))}")
    for name, level in body.traits.items():
        called = term("sheets.figures", name)
        rows += _pairs({called: level}) if name in LEVELLED_TRAITS else [called]
    return rows


def _speed(fighter: Fighter) -> str:
    """Return the line on speed as it is now. It is empty where it would only repeat Basic Move or the default."""
    character, speed = fighter.character, speed_of(fighter)
    if not character.arcanist and speed == character.attributes.get(BASIC_MOVE, DEFAULT_SPEED):
        return ""
    return tr("Speed\u00a0**{speed}**\u00a0m a turn", speed=speed)


def _fields(character: Character, loadout: Loadout, codex: ItemCodex) -> list[Field]:
    figures: dict[str, object] = {**character.gurps_figures, **character.defences}
    if character.body.torso_against:
        figures["DR"] = character.dr_at("torso")
    placed = {name for row in (*_HEADLINE, *_FIGHTING, SENSES) for name in row}
    fighter = Fighter(character, loadout.gear)
    protection = DOT.join(protection_figures(sums.protection(fighter)))
    psi = {name: level for name, level in character.skills.items() if name in character.psi}
    return [
        *_listed(tr_in("sheet", "Next"), [_next_step(character, loadout)]),
        *condition_fields(character),
        *_listed(tr("Counters"), _pairs(character.counters)),
        *_flux(character),
        *_listed(tr("In a fight"), [*(_row(figures, names) for names in _FIGHTING), protection, _speed(fighter)], "\n"),
        *_listed(tr("Attacks"), (f"{bold(one.name)}{colon()} {attack_figures(one)}" for one in loadout.attacks), "\n"),
        *_listed(tr("Body"), _body(character), "\n"),
        *_gear(tr("Gear"), (*character.weapons, *character.armour), loadout),
        *_items(character, codex),
        *_gear(tr("Feats"), character.feats, loadout),
        *_listed(tr("Traits"), character.traits.names),
        *_listed(tr("Flux-psi"), _pairs(psi)),
        *_listed(tr("Skills"), _pairs({name: level for name, level in character.skills.items() if name not in psi})),
        *_listed(tr("Spells"), _pairs(character.spells)),
        *_listed(tr("Advantages and disadvantages"), map(plain, character.trait_names)),
        *_listed(tr("Senses and nerve"), [_row(figures, SENSES)]),
        *_listed(tr("Self-control"), _pairs(character.self_control)),
        *_listed(
            tr("Other attributes"), _pairs({_called(name): one for name, one in figures.items() if name not in placed})
        ),
        *_listed(
            tr("Saved rolls"),
            (f"{bold(name)}{colon()} {plain(what)}" for name, what in character.saved_rolls.items()),
            "\n",
        ),
        *_listed(tr("Quirks"), map(plain, character.quirks), "\n"),
    ]


def _pages(fields: Sequence[Field]) -> list[list[Field]]:
    pages: list[list[Field]] = [[]]
    room = PAGE
    for field in fields:
        needed = weight(field.name) + weight(field.value)
        if needed > room and pages[-1]:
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
    """Draw one page of a character's sheet, with `news` above it. The fields in `first` go before the sheet's own."""
    pages = _pages([*first, *_fields(character, loadout or character.loadout(lambda _: None), codex)])
    page = max(0, min(page, len(pages) - 1))
    scores: dict[str, object] = {**(character.attributes if character.only_arcanist else character.scores)}
    if character.fatigue and character.fp is not None:
        scores["FP"] = f"{character.fp}/{character.max_fp}"
    physical, mental = (_row(scores, names) for names in _HEADLINE)
    hp = tr("HP **{hp}/{max_hp}**", hp=character.hp, max_hp=character.max_hp)
    basics = (
        stack(physical, stack(hp, mental, gap=DOT)) if character.attributes else stack(hp, physical, mental, gap=DOT)
    )
    return Card(
        title=plain(character.name) + (f" · {tr('NPC')}" if character.npc else ""),
        text=stack(news, basics, gap="\n\n"),
        fields=tuple(pages[page]),
        footer=tr("Page {page} of {number}", page=page + 1, number=len(pages)) if len(pages) > 1 else "",
        colour=Colour.ARCANE if character.arcanist and not character.fluxon else Colour.FLUX,
        buttons=pager("sheet", character.key, page, page + 1 < len(pages)),
    )


def at_a_glance(card: Card, character: Character) -> Card:
    """Replace the fields of a long sheet with a button that shows them.

    A long sheet would push the news of one small change off a phone's screen.
    """
    if sum(size(field.value) for field in card.fields) <= A_GLANCE:
        return card
    return card.but(fields=(), footer="", buttons=(Button(tr("Show sheet"), Press("sheet", character.key)),))


def ready_made_buttons() -> tuple[Button, ...]:
    """Return the buttons that offer a ready-made character, in the campaign's language."""
    return tuple(button._replace(label=tr(button.label)) for button in READY_MADE)


def shown(scene: Scene, character: Character, page: int = 0, news: str = "") -> Card:
    """Draw one page of a sheet for the caller, with the codex's figures and, for a GM, their secret note."""
    return sheet(
        character,
        news,
        loadout(scene, character),
        page,
        note_fields(scene, [character]),
        partial(codex_item, scene),
    )


def changed(scene: Scene, character: Character, whole: bool = False) -> Answer:
    """Answer a change to a sheet with the news of it and the sheet, in full if `whole` is set.

    Sheets are private. The table hears only of the roll for starting points, and of a change made in a fight.
    """
    # The report for the GMs repeats what the other notes say.
    news = [lines(note, character.name) for note in scene.private if note.say != SHEET_CHANGED]
    card = shown(scene, character, 0, fitted(news, NEWS))
    public = card_of(scene.public) if scene.public else None
    return Answer(public=public, private=[card if whole or not scene.told else at_a_glance(card, character)])


def npcs_imported(scene: Scene) -> Card:
    """Draw the report on a zip of NPCs. What concerns them all comes before any one NPC's roll for points."""
    notes = sorted(scene.private, key=lambda note: bool(note.who))
    return Card(text=fitted([lines(note) for note in notes], TEXT, "\n\n"))


def listing(scene: Scene, page: int) -> Card:
    """Draw one page of the characters that the caller knows of, with their own first and the NPCs last."""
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
        text=stack(*rows) or tr("Nobody yet. Take a ready-made character, or make one with `/character create`."),
        footer=tr("Switch with /character use") if active else "",
        buttons=(*pager("cast-list", "", part.number, part.more), *(() if active else ready_made_buttons())),
    )


def welcoming(scene: Scene, answer: Answer) -> Answer:
    """Add the offer of a ready-made character to an answer, if the caller has no character and is not a GM."""
    if roster.active(scene) or scene.is_gm or scene.things.count(Character, scene.caller.user):
        return answer
    if answer.public:
        return replace(answer, public=answer.public.but(buttons=(*answer.public.buttons, *ready_made_buttons())))
    cards = answer.private or [notice(tr("You have no character in this campaign yet."))]
    return replace(
        answer, private=[card.but(buttons=[*dict.fromkeys((*card.buttons, *ready_made_buttons()))]) for card in cards]
    )


def ask_to_delete(character: Character) -> Card:
    return Card(
        title=tr("Delete {character}?", character=plain(character.name)),
        text=tr("Their sheet and points go. Their rolls stay in the history. `/character export` saves a copy first."),
        colour=Colour.BAD,
        buttons=confirming(Press("delete", character.key)),
    )
