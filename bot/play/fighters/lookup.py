"""This module finds an encounter, who is in it and who acts."""

from bot.play.core import roster
from bot.play.core.scene import Audience, Scene
from rules.base import Refusal
from rules.characters.character import Character
from rules.combat.encounter import Encounter
from rules.combat.fight import Fight
from rules.combat.sums import Fighter


def home(scene: Scene, encounter: Encounter) -> int:
    """Return an encounter's channel, or zero if it came by import and has been given none."""
    return scene.home("encounter", encounter.key, encounter.site)


def _is_here(scene: Scene, encounter: Encounter) -> bool:
    return home(scene, encounter) == scene.site


def at_site(scene: Scene) -> Encounter | None:
    """Return the encounter in the scene's channel, if there is one."""
    return next((one for one in scene.things.all(Encounter) if _is_here(scene, one)), None)


def here(scene: Scene) -> Encounter:
    """Return the encounter in the scene's channel, or refuse if there is none."""
    encounter = at_site(scene)
    if encounter is None:
        raise Refusal(
            "There is no encounter in this channel.",
            "Begin one with `/combat start`. A GM can bring one from another channel with `/combat move`.",
        )
    return scene.things.need(Encounter, encounter.key)


def go_to(scene: Scene, key: str) -> Encounter:
    """Return an encounter, and tell the rest of this action in its channel, if it has one."""
    encounter = scene.things.get(Encounter, key)
    if encounter is None:
        raise Refusal("That encounter is over.", "Begin another with `/combat start`.")
    scene.go_to("encounter", key, encounter.site)
    return encounter


def on_card(scene: Scene, key: str) -> Encounter:
    """Return an encounter to play on in. One with no channel cannot be, since nobody would see what happens."""
    encounter = go_to(scene, key)
    if scene.is_gone(scene.site):
        raise Refusal(
            "That fight has no channel, so nothing was done.",
            "A GM gives it one with `/combat move`. To step out of it, use `/combat leave`.",
        )
    return encounter


def is_in_sight(scene: Scene, encounter: Encounter) -> bool:
    """Return whether the caller may read the encounter's tracker."""
    return scene.sees_card("encounter", encounter.key, encounter.site)


def of(scene: Scene, character: Character) -> Encounter | None:
    """Return the encounter that a character is in, if any."""
    return scene.things.peek(Encounter, character.encounter) if character.encounter else None


def is_on_map(scene: Scene, character: Character) -> bool:
    """Return whether a character is in a fight that has a map."""
    encounter = of(scene, character)
    return encounter is not None and encounter.board is not None


def require_sight(scene: Scene, character: Character) -> None:
    """Refuse if the caller cannot see this character's fight. Call it before naming their fellow combatants."""
    encounter = of(scene, character)
    if encounter and not is_in_sight(scene, encounter):
        raise scene.why_unseen(home(scene, encounter))


def present(scene: Scene, encounter: Encounter) -> dict[str, Character]:
    """Return an encounter's characters by key, in order of initiative. They are read from the file only once."""
    return scene.things.peek_all(Character, encounter.keys)


def fight(scene: Scene, encounter: Encounter) -> Fight:
    """Return an encounter together with its characters, as they now stand."""
    return Fight(encounter, present(scene, encounter))


def as_found(scene: Scene, encounter: Encounter) -> Encounter:
    """Return an encounter as it stood before this action."""
    earlier = (was for _, was, _ in scene.things.changed() if isinstance(was, Encounter) and was.key == encounter.key)
    return next(earlier, encounter)


def owner(scene: Scene, key: str) -> int:
    """Return the player of the character with that key, or zero for an NPC or for nobody."""
    character = scene.things.peek(Character, key)
    return character.owner if character else 0


def fighter(scene: Scene, character: Character) -> Fighter:
    """Return a character with their gear looked up in the codex."""
    carried = roster.loadout(scene, character)
    return Fighter(character, carried.gear, carried.attacks, is_on_map(scene, character))


def is_hidden(scene: Scene, character: Character) -> bool:
    """Return whether what befalls a character is kept from this table. In a fight here, the tracker decides that."""
    encounter = of(scene, character) if character.npc else None
    if encounter and _is_here(scene, encounter):
        combatant = encounter.combatant(character.key)
        return combatant is None or combatant.hidden
    return scene.audience_of(character) is Audience.GMS


def runs(scene: Scene, encounter: Encounter) -> bool:
    """Return whether the caller runs the fight, as a GM does, or as its starter does where there is no GM."""
    return scene.is_gm or (not scene.campaign.gms and scene.caller.user == encounter.starter)


def require_current(encounter: Encounter, public_step: int, gm_step: int | None) -> None:
    """Refuse a button that was drawn in an earlier turn. Only a GM's own buttons have a `gm_step`."""
    if public_step != encounter.public_step or gm_step not in (None, encounter.gm_step):
        raise Refusal("That turn has already ended, so nothing was changed.", offer="encounter", key=encounter.key)


def npc_up(scene: Scene) -> Character | None:
    """Return, for a GM, the NPC whose turn it is here or whose turn will be the first."""
    encounter = at_site(scene) if scene.is_gm else None
    if encounter is None:
        return None
    character = scene.things.peek(Character, encounter.up_or_first)
    return character if character and character.npc else None


def taking_part(scene: Scene, character: Character, *, hidden: bool | None = None) -> Character:
    """Let the caller act as a character. Unless `hidden` says otherwise, an NPC on the tracker acts in public."""
    if hidden is None:
        encounter = of(scene, character)
        hidden = encounter is None or character.key not in encounter.in_view
    return roster.take_part(scene, character, hidden)


def on_turn(scene: Scene, encounter: Encounter) -> Character:
    """Return whoever is up, for a turn card's button. Refuse a caller who may not act as them."""
    character = scene.things.get(Character, encounter.current)
    if character is None or not scene.controls(character.owner):
        raise Refusal(
            "It is not your turn, and these buttons act for whoever is up.", "`/attack` and `/cast` work out of turn."
        )
    return taking_part(scene, character)
