"""This module makes, changes and removes characters."""

import re
from collections.abc import Mapping

from bot.play.attempts import wards
from bot.play.characters import editing
from bot.play.core import roster
from bot.play.core.figures import tell_removed, tell_set
from bot.play.core.scene import Scene
from bot.play.core.sizes import MAX_NPCS
from rules.attempts.attempt import Attempt
from rules.base import Refusal
from rules.characters.character import Character
from rules.combat.harm import healed
from rules.figures.attributes import ATTRIBUTES, SPEED, attribute_name
from rules.flux.fluxon import PLAYER_AFFINITY, Fluxon
from rules.flux.points import starting_points, with_free_luck
from rules.notes import say
from rules.spells.arcanist import Arcanist
from rules.spells.spell import affinity_name
from rules.text import counted, fold, tidy

MAX_CHARACTERS = 50


def _require_free(scene: Scene, character: Character) -> None:
    for other in scene.things.named(Character, character.name):
        if other.owner == character.owner and other.key != character.key:
            raise Refusal(
                "The name {other} is taken.",
                "Choose another, or switch to them with `/character use`.",
                other=other.name,
            )


def new(scene: Scene, npc: bool, **figures: object) -> Character:
    """Return a new character without storing them. Refuse if their name is taken or their owner has too many."""
    if npc:
        scene.require_gm()
    owner, most = (0, MAX_NPCS) if npc else (scene.caller.user, MAX_CHARACTERS)
    if scene.things.count(Character, owner) >= most:
        raise Refusal(
            "The limit is {most}.",
            "Free one with `/character delete`.",
            most=counted(most, "NPC") if npc else counted(most, "character"),
        )
    character = Character.model_validate({"key": scene.things.new_key("n" if npc else "c"), "owner": owner, **figures})
    _require_free(scene, character)
    return character


def add(scene: Scene, npc: bool, **figures: object) -> Character:
    """Store a new character, and make them the caller's active one."""
    character = new(scene, npc, **figures)
    roster.make_active(scene, character)
    scene.whisper(character, say("sheets.created"))
    return scene.things.put(character)


def create(scene: Scene, name: str, iq: int, will: int | None, hp: int, npc: bool) -> Character:
    """Make a character from the basic figures of /character create. Will is the same as IQ unless it is given."""
    return add(scene, npc, name=name, iq=iq, will=iq if will is None else will, hp=hp, max_hp=hp)


def awaken(scene: Scene, character: Character, fluxon: Fluxon, boost: bool, points: int | None) -> Character:
    """Make a character a fluxon, rolling their basic Flux Points unless they are given."""
    traits = character.traits
    if points is None:
        start = starting_points(traits, fluxon.affinity, boost, scene.die)
        points = start.points
        scene.tell(character, say("sheets.starting_points", steps=start.steps, points=points), roll=start.roll)
        if start.weirdness is not None:
            magnet = start.weirdness_magnet
            scene.tell(character, say("sheets.weirdness", magnet=magnet, escapes=not magnet, die=start.weirdness))
            traits = traits.but(weirdness_magnet=traits.weirdness_magnet or start.weirdness_magnet)
    return character.but(fluxon=fluxon.but(points=points, basic_points=points), traits=traits)


def set_fluxon(
    scene: Scene,
    character: Character,
    skills: Mapping[str, int | None],
    traits: Mapping[str, int],
    boost: bool,
    points: int | None,
) -> Character:
    """Set a character's Flux skills and traits. The first time, this also rolls or sets their Flux Points."""
    fluxon = (character.fluxon or Fluxon()).but(**skills)
    character = character.but(traits=character.traits.but(**traits))
    if boost and points is not None:
        raise Refusal("The boost applies to rolled points. Count it into points yourself, or leave points out.")
    if character.fluxon is None:
        character = awaken(scene, character, fluxon, boost, points)
    elif boost:
        raise Refusal("The boost is bought once, with the first roll.", "A GM can change points with `/gm points`.")
    elif points is None:
        character = character.but(fluxon=fluxon)
    elif scene.is_gm:
        character = character.but(fluxon=fluxon.but(points=points, basic_points=points))
    else:
        raise Refusal("Once Flux Points are set, only a GM changes them.", "Ask for `/gm points`, or leave points out.")
    if fluxon.affinity > PLAYER_AFFINITY and not character.npc and "affinity" in skills:
        scene.whisper(character, say("sheets.high_affinity", most=PLAYER_AFFINITY))
    character = character.but(traits=with_free_luck(character.traits, fluxon.affinity))
    return tell_set(
        scene, character.marking("fluxon", *skills).marking("traits", *traits), {**skills, **traits, "points": points}
    )


def set_arcanist(scene: Scene, character: Character, reserve: int | None, figures: dict[str, int]) -> Character:
    """Set an arcanist's figures, making the character an arcanist if need be. `reserve` is the new maximum."""
    arcanist = (character.arcanist or Arcanist()).but(**figures).fitted()
    arcanist = arcanist if reserve is None else arcanist.resized(reserve)
    if "speed" in figures:
        # An import from before speed was read left no digest that would show this to be an edit.
        character = character.marking("arcanist", "speed")
    return tell_set(scene, character.but(arcanist=arcanist), {"reserve": reserve, **figures})


def set_skill(
    scene: Scene,
    character: Character,
    name: str,
    level: int,
    psi: bool | None,
    kind: editing.Kind | None = None,
    based_on: str | None = None,
) -> Character:
    """Set a skill's level, or remove the skill at level 0.

    A Flux skill or an attribute is set in its own place on the sheet, and is never added again as an ordinary skill.
    """
    listed = editing.kind_of(character, name)
    flux_skill = re.fullmatch("(?:flux[- ]?)?(awareness|mastery)", fold(name))
    if flux_skill and listed and character.fluxon and level:
        character, listed = editing.set_level(scene, character, name, 0, None, listed, None), None
    if listed or not (flux_skill or attribute_name(name) in ("IQ", "Will", "HP", SPEED, *ATTRIBUTES)):
        return editing.set_level(scene, character, name, level, psi, kind or listed or "skill", based_on)
    if psi or kind not in (None, "skill") or based_on:
        raise Refusal(
            "{name} is no ordinary skill, so it takes only a level. Leave the other options out.", name=tidy(name)
        )
    if not flux_skill:
        return editing.set_attribute(scene, character, name, str(level or "none"))
    fluxon, skill = character.as_fluxon(), flux_skill[1]
    if level:
        return set_fluxon(scene, character, {skill: level}, {}, boost=False, points=None)
    editing.on_sheet(character, skill, [skill] if getattr(fluxon, skill) is not None else [], "skill")
    return tell_removed(scene, character.but(fluxon=fluxon.but(**{skill: None})), skill)


def set_affinity(scene: Scene, character: Character, name: str, level: int) -> Character:
    """Set an arcanist's affinity with a School or Type. Level 0 removes it."""
    arcanist, name = character.as_arcanist(), affinity_name(tidy(name))
    affinities = {known: have for known, have in {**arcanist.affinities, name: level}.items() if have}
    scene.whisper(character, say("sheets.affinity", name=name, level=level))
    return scene.things.put(character.but(arcanist=arcanist.but(affinities=affinities)).marking("affinities", name))


def _rename(scene: Scene, character: Character, name: str) -> None:
    """Rename a character on their sheet, in the wards that name them and in their live attempts."""
    with wards.following(scene, character, name):
        scene.things.put(character.but(name=name))
    for attempt in scene.things.live(Attempt):
        if member := attempt.member(character.key):
            scene.things.put(attempt.with_member(member.but(name=name)))


def edit(
    scene: Scene,
    character: Character,
    figures: dict[str, object],
    hp: int | None,
    max_hp: int | None,
    fp: int | None = None,
) -> Character:
    """Change a character's name, IQ, Will, HP or FP. HP above the maximum raises it, unless `max_hp` is given too."""
    if not figures and hp is None and max_hp is None and fp is None:
        raise Refusal("Nothing was given to change. Fill in at least one of name, iq, will, hp, max_hp and fp.")
    old, character = character, character.but(**figures)
    if character.name != old.name:
        _require_free(scene, character)
        _rename(scene, old, character.name)
    if max_hp is not None:
        character = character.with_max_hp(max_hp)
    raised = {"old_maximum": character.max_hp, "maximum": hp} if hp and hp > character.max_hp else {}
    if hp is not None:
        if max_hp is not None and hp > max_hp:
            raise Refusal("HP {hp} is over the maximum of {max_hp}. Lower hp or raise max_hp.", hp=hp, max_hp=max_hp)
        character = healed(character.but(hp=hp, max_hp=max(hp, character.max_hp)), 0)
    if fp is not None:
        character = character.with_fp(fp)
    renamed = {"name": roster.ref(character)} if "name" in figures else {}
    return tell_set(scene, character, {**figures, **renamed, "hp": hp, "max_hp": max_hp, "fp": fp}, **raised)


def use(scene: Scene, character: Character) -> Character:
    """Make a character the caller's active one."""
    roster.make_active(scene, character)
    scene.whisper(character, say("sheets.active"))
    return character


def put_down(scene: Scene) -> None:
    """Leave the caller with no active character. Refuse if they already have none."""
    if (character := roster.active(scene)) is None:
        raise Refusal("You have no active character to put down.", "Take one up with `/character use`.")
    roster.put_down(scene)
    scene.whisper(character, say("sheets.put_down"))


def require_deletable(character: Character) -> Character:
    """Return the character, or refuse if they are in an open attempt or a fight."""
    if character.attempt:
        raise Refusal(
            "{character} is in an open attempt. Finish it or withdraw first.",
            character=character.name,
            offer="attempt",
            key=character.attempt,
        )
    if character.encounter:
        raise Refusal(
            "{character} is in an encounter.", "Take them out with `/combat leave` first.", character=character.name
        )
    return character


def delete(scene: Scene, character: Character) -> None:
    """Delete a character who is in no open attempt or fight."""
    scene.things.drop(require_deletable(character))
    scene.whisper(character, say("sheets.deleted"))
