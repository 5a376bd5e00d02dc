"""This module brings a file's spells, gear, feats, items, classes and prepared fights into the campaign."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any
from zlib import crc32

from pydantic_core import to_json

from bot.files.spells.published import CodexFile
from bot.play.combat import plans
from bot.play.core import entries, roster
from bot.play.core.figures import some
from bot.play.core.scene import Scene
from bot.play.fighters import lookup
from bot.play.spells import codex, starters
from rules.characters.character import Character
from rules.characters.classes import CharacterClass
from rules.combat.plans import FightPlan
from rules.combat.sources import is_resist_ignored, of_spell
from rules.combat.sums import Fighter
from rules.effects.clauses import Hurt, Inflict
from rules.effects.gear import Gear, Item
from rules.notes import Note, say
from rules.spells.editions import Edition, Entry, came_from, laid_over
from rules.spells.spell import Spell
from rules.text import fingerprint, shortened
from rules.wording import Said, phrase


@dataclass(frozen=True)
class Plan:
    """A Plan is what importing a file would do to the codex, worked out before anything is stored."""

    spells: list[Edition[Spell]]
    gear: list[Edition[Gear]]
    items: list[Edition[Item]]
    fights: list[tuple[FightPlan | None, FightPlan]]
    """These are the prepared fights that are new or changed, as pairs of the stored one, if any, and the file's."""
    classes: list[tuple[CharacterClass | None, CharacterClass]]
    """These are the classes that are new or changed, in the same form."""
    starters: list[Spell]
    """These are the untouched starter spells, which the GM may choose to drop."""

    @property
    def kept(self) -> list[Edition[Any]]:
        """Return the editions in which a GM's edit stands against the file."""
        editions: list[Edition[Any]] = [*self.spells, *self.gear, *self.items]
        return [one for one in editions if one.kept]

    def seal(self, *, dropping: bool = False) -> str:
        """Return a checksum of the changes, with or without the dropping of the starter spells.

        Confirm carries it, so that it never changes anything but what was shown.
        """
        shown = news(self.spells), news(self.gear), news(self.items), self.kept, self.fights, self.classes
        return str(crc32(to_json((shown, self.starters) if dropping else shown)))


def news(editions: Sequence[Edition[Entry]]) -> list[Edition[Entry]]:
    """Return the editions that add an entry or change one."""
    return [one for one in editions if one.old is None or one.changed]


def _spell(scene: Scene, new: Spell, published: bool, text: Spell | None) -> Edition[Spell]:
    """Work out what one of a file's spells does to the codex.

    A file in the published game's format gives each spell whole. Any other changes only the fields that it gives.
    """
    old = scene.things.peek(Spell, new.key)
    if not published:
        return Edition(old, new.over(old))
    if text:
        text = text.over(None)
    if old and text and came_from(old, text):
        return laid_over(old, new.over(None), text)
    return laid_over(old, new.over(None))


def _changed_fights(scene: Scene, fights: Sequence[FightPlan]) -> list[tuple[FightPlan | None, FightPlan]]:
    pairs = [(scene.things.peek(FightPlan, new.key), new) for new in fights]
    return [(old, new) for old, new in pairs if old is None or old != new.on_map_of(old)]


def _changed_classes(
    scene: Scene, classes: Sequence[CharacterClass]
) -> list[tuple[CharacterClass | None, CharacterClass]]:
    pairs = [(scene.things.peek(CharacterClass, new.key), new) for new in classes]
    return [(old, new) for old, new in pairs if old != new]


def _droppable(scene: Scene, read: CodexFile) -> list[Spell]:
    """Return the untouched starter spells that a file of spells neither gives nor names."""
    if not read.spells:
        return []
    inflicted = (one.what.spell for spell in read.spells for one in spell.effects if isinstance(one.what, Inflict))
    of_classes = (name for one in (*read.classes, *scene.things.all(CharacterClass)) for name in one.spells)
    return starters.untouched(scene, {*(one.key for one in read.spells), *map(fingerprint, (*inflicted, *of_classes))})


def plan(scene: Scene, read: CodexFile) -> Plan:
    """Work out, for a GM, what importing the file would change. Refuse if the campaign has no room for it."""
    scene.require_gm()
    peek, texts = scene.things.peek, {one.key: one for one in read.as_text}
    planned = Plan(
        [_spell(scene, new, read.published, texts.get(new.key)) for new in read.spells],
        [laid_over(peek(Gear, new.key), new) for new in read.gear],
        [laid_over(peek(Item, new.key), new) for new in read.items],
        _changed_fights(scene, read.fights),
        _changed_classes(scene, read.classes),
        _droppable(scene, read),
    )
    entries.require_room(scene, CharacterClass, sum(old is None for old, _ in planned.classes))
    plans.require_room(scene, read.fights)
    for model, editions in ((Spell, planned.spells), (Gear, planned.gear), (Item, planned.items)):
        entries.require_room(scene, model, sum(one.old is None for one in editions))
    return planned


def doubts(scene: Scene, planned: Plan) -> list[Said]:
    """Return warnings about what the file's spells say that the bot will not be able to do."""
    spells = [one.new for one in news(planned.spells)]
    coming = {one.key for one in spells}
    lists = {
        "codex.bad_figures": [(one, text) for one in spells for text in one.bad_figures.values()],
        "codex.ignored_resists": [(one, one.resist) for one in spells if is_resist_ignored(one)],
        "codex.not_inflictable": [
            (one, name) for one in spells for name in entries.not_inflictable(scene, one.effects, coming)
        ],
    }
    return [
        phrase(what, **some("spells", [f"{one.name} ({shortened(text, 30)})" for one, text in found], 4))
        for what, found in lists.items()
        if found
    ]


def carry_out(scene: Scene, read: CodexFile, planned: Plan, *, dropping: bool = False) -> None:
    """Store what the file changes, drop the untouched starter spells if asked to, and tell the GM what was done."""
    pieces = [one.new for one in news(planned.gear)]
    counts = {
        "gear": sum(not one.feat for one in pieces),
        "feats": sum(one.feat for one in pieces),
        "items": len(news(planned.items)),
        "kept": len(planned.kept),
    }
    added, changed = sum(one.old is None for one in planned.spells), sum(one.changed for one in planned.spells)
    if read.spells or read.gear or read.items:
        taken = {name: number or None for name, number in counts.items()}
        scene.confide(None, say("codex.imported", added=added, changed=changed, **taken))
    if read.classes:
        scene.confide(None, say("codex.classes", count=len(planned.classes)))
    for _, new in planned.classes:
        scene.things.put(new)
    if dropping:
        for starter in planned.starters:
            scene.things.drop(starter)
        scene.confide(None, say("codex.starters_dropped", count=len(planned.starters)))
    if read.fights:
        plans.take(scene, read.fights)
    others: list[Edition[Any]] = [*planned.gear, *planned.items]
    for one in others:
        if one.old != one.new:
            scene.things.put(one.new)
    spells = [one.new for one in planned.spells if one.old != one.new]
    for spell in spells:
        scene.things.put(spell)
    codex.after_changing(scene, spells, added=bool(spells))
    if read.published:
        for note in unarmed(scene, scene.things.owned(Character, 0)):
            scene.confide(None, note)


def _hurts(fighter: Fighter, spell: Spell | None) -> bool:
    """Return whether the spell deals damage when this fighter casts it."""
    strike = of_spell(fighter, spell) if spell else None
    if strike is None:
        return False
    return bool(strike.damage) or any(isinstance(one.what, Hurt) for one in strike.effects)


def unarmed(scene: Scene, characters: Sequence[Character]) -> list[Note]:
    """Return notes that name the NPCs among these characters who have no attack.

    Those who have a spell that deals damage are named in a note of their own.
    """
    spell = codex.Codex(scene).spell
    npcs = [lookup.fighter(scene, one) for one in characters if one.npc]
    lists: dict[str, list[Character]] = {"codex.unarmed": [], "codex.spells_only": []}
    for fighter in npcs:
        if fighter.attacks:
            continue
        arcanist = fighter.character.arcanist
        prepared = arcanist.prepared if arcanist else ()
        if any(_hurts(fighter, spell(name)) for name in prepared):
            lists["codex.spells_only"].append(fighter.character)
        else:
            lists["codex.unarmed"].append(fighter.character)
    return [say(what, **some("names", list(map(roster.ref, who)), 30)) for what, who in lists.items() if who]
