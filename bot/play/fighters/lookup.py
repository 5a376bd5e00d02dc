"""Finding an encounter, who is in it and who acts."""

from bot.play.core import roster
from bot.play.core.roster import loadout
from bot.play.core.scene import Scene
from rules.base import Refusal
from rules.characters.character import Character
from rules.combat.encounter import Encounter
from rules.combat.sums import Fighter


def home(scene: Scene, encounter: Encounter) -> int:
    """Its channel, or zero if it came by import and has been given none."""
    return scene.home("encounter", encounter.key, encounter.site)


def _is_here(scene: Scene, encounter: Encounter) -> bool:
    return home(scene, encounter) == scene.site


def at_site(scene: Scene) -> Encounter | None:
    return next((one for one in scene.things.all(Encounter) if _is_here(scene, one)), None)


def here(scene: Scene) -> Encounter:
    if (encounter := at_site(scene)) is None:
        raise Refusal(
            "There is no encounter in this channel.",
            "Begin one with `/combat start`. A GM can bring one from another channel with `/combat move`.",
        )
    return scene.things.need(Encounter, encounter.key)


def go_to(scene: Scene, key: str) -> Encounter:
    """Return an encounter, and tell the rest of this action in its channel, if it has one."""
    if (encounter := scene.things.get(Encounter, key)) is None:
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
    return scene.sees_card("encounter", encounter.key, encounter.site)


def of(scene: Scene, character: Character) -> Encounter | None:
    return scene.things.peek(Encounter, character.encounter) if character.encounter else None


def require_sight(scene: Scene, character: Character) -> None:
    """Before anything that would name their fellow combatants."""
    if (encounter := of(scene, character)) and not is_in_sight(scene, encounter):
        raise scene.why_unseen(home(scene, encounter))


def present(scene: Scene, encounter: Encounter) -> dict[str, Character]:
    """In order of initiative."""
    return {key: one for key in encounter.keys if (one := scene.things.peek(Character, key))}


def as_found(scene: Scene, encounter: Encounter) -> Encounter:
    """As it stood before this action."""
    earlier = (was for _, was, _ in scene.things.changed() if isinstance(was, Encounter) and was.key == encounter.key)
    return next(earlier, encounter)


def owner(scene: Scene, key: str) -> int:
    return one.owner if (one := scene.things.peek(Character, key)) else 0


def fighter(scene: Scene, character: Character) -> Fighter:
    carried = loadout(scene, character)
    return Fighter(character, carried.gear, carried.attacks)


def unseen(scene: Scene, character: Character) -> bool:
    """Whether what befalls them is kept from this table."""
    if not character.npc:
        return False
    if (encounter := of(scene, character)) and _is_here(scene, encounter):
        return character.key not in encounter.in_view
    return character.key not in scene.shown


def runs(scene: Scene, encounter: Encounter) -> bool:
    return scene.is_gm or (not scene.campaign.gms and scene.caller.user == encounter.starter)


def require_current(encounter: Encounter, number: int | None, gm_step: int | None) -> None:
    if number not in (None, encounter.public_step) or gm_step not in (None, encounter.gm_step):
        raise Refusal("That turn has already ended, so nothing was changed.", offer="encounter", key=encounter.key)


def npc_up(scene: Scene) -> Character | None:
    """For a GM, the NPC whose turn it is here, or whose will be the first."""
    if not scene.is_gm or not (encounter := at_site(scene)) or not encounter.combatants:
        return None
    character = scene.things.peek(Character, encounter.current if encounter.round else encounter.keys[0])
    return character if character and character.npc else None


def taking_part(scene: Scene, character: Character, hidden: bool | None) -> Character:
    encounter = of(scene, character)
    on_tracker = encounter is not None and character.key in encounter.in_view
    return roster.take_part(scene, character, not on_tracker if hidden is None else hidden)


def on_turn(scene: Scene, encounter: Encounter) -> Character:
    """Whoever a turn card acts as."""
    character = scene.things.get(Character, encounter.current)
    if character is None or not scene.controls(character.owner):
        raise Refusal(
            "It is not your turn, and these buttons act for whoever is up.", "`/attack` and `/cast` work out of turn."
        )
    return taking_part(scene, character, None)
