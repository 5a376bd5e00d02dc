"""Making, changing and removing characters."""

from bot.play import roster, wards
from bot.play.scene import Scene
from rules.arcanist.arcanist import Arcanist
from rules.arcanist.spell import affinity_name
from rules.base import Refusal, given
from rules.character import Character
from rules.fluxon.attempt import Attempt
from rules.fluxon.channelling import can_be_copied, looks_like_flux_psi
from rules.fluxon.fluxon import PLAYER_AFFINITY, Fluxon
from rules.fluxon.points import starting_points, with_free_luck
from rules.text import counted, fold, match, tidy

MAX_CHARACTERS = 50
MAX_NPCS = 1000


def _require_free(scene: Scene, character: Character) -> None:
    for other in scene.things.named(Character, character.name):
        if other.owner == character.owner and other.key != character.key:
            raise Refusal(f"The name {other.name} is taken. Choose another, or switch to them with /character use.")


def add(scene: Scene, npc: bool, **figures: object) -> Character:
    if npc:
        scene.require_gm()
    owner, most = (0, MAX_NPCS) if npc else (scene.caller.user, MAX_CHARACTERS)
    if scene.things.count(Character, owner) >= most:
        raise Refusal(f"The limit is {counted(most, 'NPC' if npc else 'character')}. Free one with /character delete.")
    character = Character.model_validate({"key": scene.things.new_key("n" if npc else "c"), "owner": owner, **figures})
    _require_free(scene, character)
    roster.make_active(scene, character)
    scene.whisper(character, "Created", "Now your active character.")
    return scene.things.put(character)


def create(scene: Scene, name: str, iq: int, will: int | None, hp: int, npc: bool) -> Character:
    return add(scene, npc, name=name, iq=iq, will=iq if will is None else will, hp=hp, max_hp=hp)


def _changed(scene: Scene, character: Character, **figures: object) -> Character:
    listed = ", ".join(f"{name.replace('_', ' ')} {value}" for name, value in given(**figures).items())
    scene.whisper(character, "Sheet", f"Set {listed}." if listed else "Saved.")
    return scene.things.put(character)


def awaken(scene: Scene, character: Character, fluxon: Fluxon, boost: bool, points: int | None) -> Character:
    """Make a character a fluxon, rolling their basic Flux Points unless they are given."""
    traits = character.traits
    if points is None:
        start = starting_points(traits, fluxon.affinity, boost, scene.die)
        points = start.points
        steps = "".join(f"{name} → {total:,}\n" for name, total in start.steps)
        scene.tell(character, "Basic Flux Points", roll=start.roll, detail=f"{steps}{counted(points, 'Flux Point')}")
        if start.weirdness is not None:
            outcome = "Becomes a Weirdness Magnet" if start.weirdness_magnet else "Escapes Weirdness Magnet"
            scene.tell(character, "Affinity 3", detail=f"{outcome}: {start.weirdness} on 1d.")
            traits = traits.but(weirdness_magnet=traits.weirdness_magnet or start.weirdness_magnet)
    return character.but(fluxon=fluxon.but(points=points, basic_points=points), traits=traits)


def set_fluxon(
    scene: Scene, character: Character, skills: dict[str, int], traits: dict[str, int], boost: bool, points: int | None
) -> Character:
    fluxon = (character.fluxon or Fluxon()).but(**skills)
    character = character.but(traits=character.traits.but(**traits))
    if boost and points is not None:
        raise Refusal("The boost applies to rolled points. Count it into points yourself, or leave points out.")
    if character.fluxon is None:
        character = awaken(scene, character, fluxon, boost, points)
    elif boost:
        raise Refusal("The boost is bought once, with the first roll. A GM can change points with /gm points.")
    elif points is None:
        character = character.but(fluxon=fluxon)
    elif scene.is_gm:
        character = character.but(fluxon=fluxon.but(points=points, basic_points=points))
    else:
        raise Refusal("Once Flux Points are set, only a GM changes them. Ask for /gm points, or leave points out.")
    if fluxon.affinity > PLAYER_AFFINITY and not character.npc and "affinity" in skills:
        scene.whisper(character, "Affinity", f"Levels over {PLAYER_AFFINITY} are meant for NPCs: check with your GM.")
    character = character.but(traits=with_free_luck(character.traits, fluxon.affinity))
    return _changed(scene, character, **skills, **traits, points=points)


def set_arcanist(scene: Scene, character: Character, reserve: int | None, figures: dict[str, int]) -> Character:
    arcanist = (character.arcanist or Arcanist()).but(**figures).fitted()
    arcanist = arcanist if reserve is None else arcanist.resized(reserve)
    return _changed(scene, character.but(arcanist=arcanist), reserve=reserve, **figures)


def set_skill(scene: Scene, character: Character, name: str, level: int, psi: bool | None) -> Character:
    """Level 0 removes a skill."""
    if flux_skill := {"flux awareness": "awareness", "flux mastery": "mastery"}.get(fold(name)):
        character.as_fluxon()
        return set_fluxon(scene, character, {flux_skill: level}, {}, False, None)
    name = match(name, character.skills) or tidy(name)
    if psi is None:
        psi = name in character.psi or looks_like_flux_psi(name)
    if psi and level and not can_be_copied(name):
        raise Refusal("The Flux cannot copy Telepathy or ESP. Choose another power, such as Flux-Telekinesis.")
    skills = {**character.skills, name: level}
    if not level:
        del skills[name]
    others = tuple(skill for skill in character.psi if skill != name)
    character = character.but(skills=skills, psi=(*others, name) if psi and level else others)
    scene.whisper(character, "Sheet", f"Set {name} {level}." if level else f"Removed {name}.")
    return scene.things.put(character)


def set_affinity(scene: Scene, character: Character, name: str, level: int) -> Character:
    arcanist, name = character.as_arcanist(), affinity_name(tidy(name))
    arcanist = arcanist.but(affinities={**arcanist.affinities, name: level})
    arcanist = arcanist.but(affinities={known: have for known, have in arcanist.affinities.items() if have})
    scene.whisper(character, "Sheet", f"Set {name} affinity {level}.")
    return scene.things.put(character.but(arcanist=arcanist))


def _follow_rename(scene: Scene, character: Character, old: str) -> None:
    """Only their own wards follow, or a player could take anyone's by borrowing a name."""
    for ward in wards.made_by(scene, character):
        subjects = [character.name if fold(one) == fold(old) else one for one in ward.plan.subjects]
        scene.things.put(ward.but(maker_name=character.name, plan=ward.plan.but(subjects=subjects)))
    for attempt in scene.things.live(Attempt):
        if member := attempt.member(character.key):
            scene.things.put(attempt.with_member(member.but(name=character.name)))


def edit(
    scene: Scene, character: Character, figures: dict[str, object], hp: int | None, max_hp: int | None
) -> Character:
    if not figures and hp is None and max_hp is None:
        raise Refusal("Nothing was given to change. Fill in at least one of name, iq, will, hp and max_hp.")
    old, character = character.name, character.but(**figures)
    if character.name != old:
        _require_free(scene, character)
        _follow_rename(scene, character, old)
    if max_hp is not None:
        character = character.with_max_hp(max_hp)
    if hp is not None:
        if max_hp is not None and hp > max_hp:
            raise Refusal(f"HP {hp} is over the maximum of {max_hp}. Lower hp or raise max_hp.")
        character = character.but(hp=hp, max_hp=max(hp, character.max_hp))
    return _changed(scene, character, **figures, hp=hp, max_hp=max_hp)


def use(scene: Scene, character: Character) -> Character:
    roster.make_active(scene, character)
    scene.whisper(character, "Active", "Now the active character.")
    return character


def require_deletable(character: Character) -> Character:
    if character.attempt:
        raise Refusal(
            f"{character.name} is in an open attempt. Finish it or withdraw first.", "attempt", character.attempt
        )
    if character.encounter:
        raise Refusal(f"{character.name} is in an encounter. Take them out with /combat leave first.")
    return character


def delete(scene: Scene, character: Character) -> None:
    scene.things.drop(require_deletable(character))
    scene.whisper(character, "Deleted", "A GM can bring them back with /gm undo.")
