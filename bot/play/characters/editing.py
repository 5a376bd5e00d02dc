"""This module sets a sheet's attributes, skills, attacks, gear and saved rolls by hand, and completes their names."""

from collections.abc import Iterable
from functools import partial
from typing import Any, Literal

from bot.play.core import roster
from bot.play.core.codex_items import codex_item
from bot.play.core.completions import Choices, among, known_to_caller
from bot.play.core.figures import tell_removed, tell_set
from bot.play.core.roster import loadout
from bot.play.core.scene import Scene
from rules.base import Refusal
from rules.characters.character import Character
from rules.combat.sources import of_weapon
from rules.combat.sums import Fighter
from rules.effects.gear import NO_MAGAZINE, RANGED_FIGURES, Attack, Gear
from rules.figures.attributes import ATTRIBUTES, OWN_FIELDS, attribute_name, attribute_value
from rules.figures.body import BODY_FIGURES, Dr, body_figure, body_figure_name, from_figures
from rules.figures.stats import RESISTANCES, STATS
from rules.flux.channelling import can_be_copied, looks_like_flux_psi
from rules.language import later, tr
from rules.notation import damage
from rules.notes import say
from rules.rolls import saving
from rules.text import fingerprint, fold, match, suggestion, tidy

Kind = Literal["skill", "spell", "self-control"]
_LISTS: dict[Kind, str] = {"skill": "skills", "spell": "spells", "self-control": "self_control"}
_NONE = ("none", "-", "remove")
_LACKS = {
    "attribute": later("{character} has no attribute called {name}."),
    "skill": later("{character} has no skill called {name}."),
    "spell": later("{character} has no spell called {name}."),
    "attack": later("{character} has no attack called {name}."),
    "item": later("{character} has no item called {name}."),
    "counter": later("{character} has no counter called {name}."),
    "self-control": later("{character} has no self-control roll called {name}."),
    "gear": later("{character} has no gear or feat called {name}."),
    "roll": later("{character} has no saved roll called {name}."),
}


def on_sheet(character: Character, name: str, names: Iterable[str], what: str) -> str:
    """Return the one of `names` that `name` means, or refuse because the character has no such `what`."""
    names = list(names)
    if found := match(name, names):
        return found
    hint = suggestion(name, names)
    raise Refusal.worded(
        tr(_LACKS[what], character=character.name, name=tidy(name)) + hint, tr("See the sheet with `/character show`.")
    )


def _without(figures: dict[str, Any], name: str) -> dict[str, Any]:
    return {other: value for other, value in figures.items() if other != name}


def _set_body(scene: Scene, character: Character, name: str, typed: str) -> Character:
    """Set or remove a figure of the body, such as a location's DR."""
    figures, locations, house = character.with_body, character.body.locations, character.attributes
    if fold(typed) in _NONE:
        on_sheet(character, name, figures, "attribute")
        return tell_removed(scene, character.but(**from_figures(_without(figures, name), locations, house)), name)
    value = body_figure(name, typed)
    character = character.but(**from_figures({**figures, name: value}, locations, house)).marking("attributes", name)
    apart = name == "DR" and any(location != "eye" for location in character.body.dr)
    return tell_set(scene, character, {name: str(value) if isinstance(value, Dr) else value}, torso_only=apart)


def set_attribute(scene: Scene, character: Character, name: str, typed: str) -> Character:
    """Set a GURPS figure to what was typed, or remove it if that was "none".

    A name that GURPS does not have makes a house attribute, such as Sanity.
    """
    name = match(name, character.attributes) or attribute_name(name) or body_figure_name(name) or tidy(name)
    figure_of_body = match(name, BODY_FIGURES)
    is_house_attribute = name in character.attributes and name != "DR"
    if figure_of_body and not (is_house_attribute and fold(typed) in _NONE):
        if is_house_attribute:
            # It was one before the rules knew that name.
            character = character.but(attributes=_without(character.attributes, name))
        return _set_body(scene, character, figure_of_body, typed)
    if name == "HP":
        raise Refusal("HP is no attribute here.", "Set it with `/character edit`, which has hp and max_hp.")
    if fold(name) in (*STATS, *RESISTANCES, "defence") and name not in character.attributes:
        raise Refusal("{name} is an arcanotech figure.", "Set it with `/character arcanist`.", name=name)
    if fold(typed) in _NONE and name not in ("IQ", "Will"):
        on_sheet(character, name, character.gurps_figures, "attribute")
        blank = {OWN_FIELDS[name]: Character.model_fields[OWN_FIELDS[name]].default} if name in OWN_FIELDS else {}
        return tell_removed(scene, character.but(attributes=_without(character.attributes, name), **blank), name)
    value = attribute_value(name, typed)
    field = (OWN_FIELDS | {"IQ": "iq", "Will": "will"}).get(name)
    changes = {field: value} if field else {"attributes": {**character.attributes, name: value}}
    return tell_set(scene, character.but(**changes).marking("attributes", name), {name: value})


def kind_of(character: Character, name: str) -> Kind | None:
    """Return whether the sheet lists a name as a skill, a spell or a self-control roll. Return None if it does not."""
    return next((kind for kind, group in _LISTS.items() if match(name, getattr(character, group))), None)


def _has_imported_attack(character: Character) -> bool:
    return character.by_hand is not None and any(attack.level is not None for attack in character.attacks)


def set_level(
    scene: Scene, character: Character, name: str, level: int, psi: bool | None, kind: Kind, based_on: str | None
) -> Character:
    """Set the level of a skill, a GURPS spell or a self-control roll. Level 0 removes it."""
    if psi and kind != "skill":
        raise Refusal("Only a skill can be Flux-psi. Leave psi out.")
    if based_on and kind == "self-control":
        raise Refusal("A self-control roll is based on no attribute. Leave based_on out.")
    group = _LISTS[kind]
    levels, others = getattr(character, group), character.psi
    if not level:
        name = on_sheet(character, name, levels, kind)
        changes = {group: _without(levels, name), "based_on": _without(character.based_on, name)}
        return tell_removed(scene, character.but(**changes, psi=tuple(one for one in others if one != name)), name)
    name = match(name, levels) or tidy(name)
    if kind == "skill":
        if psi is None:
            psi = name in others or looks_like_flux_psi(name)
        if psi and not can_be_copied(name):
            raise Refusal("The Flux cannot copy Telepathy or ESP. Choose another power, such as Flux-Telekinesis.")
        rest = tuple(one for one in others if one != name)
        character = character.but(psi=(*rest, name) if psi else rest)
    if based_on:
        character = character.but(based_on={**character.based_on, name: based_on})
    # A sheet does not say which skill an attack uses.
    apart = kind != "self-control" and levels.get(name) != level and _has_imported_attack(character)
    character = character.but(**{group: {**levels, name: level}}).marking(group, name)
    return tell_set(scene, character, {name: level}, own_level=apart)


def set_attack(scene: Scene, character: Character, name: str, fields: dict[str, Any]) -> Character:
    """Add an attack, or change only the given fields of one.

    With no fields, take up the codex's weapon of that name.
    """
    old = next((one for one in loadout(scene, character).attacks if match(name, [one.name])), None)
    piece = scene.things.get(Gear, fingerprint(name))
    if not fields and not old and piece and piece.attack:
        return carry(scene, character, name)
    if old and not fields:
        return character
    if "level" in fields and "stat" in fields:
        raise Refusal("Give level for a GURPS attack or stat for an arcanotech one, not both.")
    model = old or (piece and piece.attack)
    if not model and not fields.keys() & {"level", "stat"}:
        raise Refusal("A new attack needs its level, for GURPS, or its stat, for arcanotech. Give its damage too.")
    kept: dict[str, Any] = dict(model) if model else {"name": name}
    # Giving the other system's figure moves the attack to that system.
    if "level" in fields:
        kept |= {"stat": None, "defended_by": None, "resist": ""}
    elif "stat" in fields:
        kept |= {"level": None, "parry": None, "fencing": False}
    if "stat" in fields or fields.get("ranged") is False:
        kept |= dict.fromkeys(RANGED_FIGURES)
    if fold(fields.get("range", "")) in _NONE:
        fields = fields | {"range": None}
    has_ranged_figure = any(fields.get(name) is not None for name in RANGED_FIGURES)
    if has_ranged_figure or (not model and fields.get("stat") == "precision" and "reach" not in fields):
        kept["ranged"] = True
    if fields.get("ranged", kept.get("ranged")):
        if "reach" in fields:
            raise Refusal(
                "Only a melee attack has a reach, and {name} is ranged. Leave reach out, or set ranged to False.",
                name=kept["name"],
            )
        kept["reach"] = None
    if fields.get("parry") == 0:
        fields = fields | {"parry": None}
    if "rate" in fields and fields["rate"] != kept.get("rate"):
        kept["pellets"] = None
    if "reload" in fields:
        kept["one_by_one"] = False
    if fields.get("magazine") == 0:
        kept |= NO_MAGAZINE
        fields = fields | {"magazine": None}
    new = Attack(**kept | fields)
    # Dice past the limits are refused now, rather than passed over in a fight.
    damage.parse_damage(new.damage)
    attacks = {fold(one.name): one for one in (*character.attacks, new)}
    character = character.with_attacks(attacks.values())
    shown = bool(of_weapon(Fighter(character), new).unread_damage)
    scene.whisper(
        character, say("sheets.attack", name=new.name, **{"gurps" if new.stat is None else "arcanotech": shown})
    )
    return scene.things.put(character.marking("attacks", new.name))


def remove_attack(scene: Scene, character: Character, name: str) -> Character:
    """Remove one of the character's own attacks, or else drop their weapon or armour of that name."""
    own = {one.name: one for one in character.attacks}
    if not (found := match(name, own)):
        on_sheet(character, name, (*own, *character.weapons, *character.armour), "attack")
        return drop(scene, character, name)
    del own[found]
    return tell_removed(scene, character.with_attacks(own.values()), found)


def _gear_of(character: Character) -> tuple[str, ...]:
    return *character.weapons, *character.armour, *character.feats


def carry(scene: Scene, character: Character, name: str) -> Character:
    """Give the character a weapon, armour or feat. A name that the codex lacks is listed with their armour."""
    piece = scene.things.get(Gear, fingerprint(name))
    if not piece and (item := codex_item(scene, name)):
        raise Refusal(
            "{item} is an item, which is counted and used up.", "Take it with `/character item`.", item=item.name
        )
    name = piece.name if piece else tidy(name)
    if piece and piece.feat:
        group = "feats"
    elif piece and piece.attack:
        group = "weapons"
    else:
        group = "armour"
    if not match(name, _gear_of(character)):
        character = character.but(**{group: (*getattr(character, group), name)}).marking(group, name)
    scene.whisper(
        character,
        say("items.feat", name=name) if group == "feats" else say("sheets.carried", name=name, unknown=not piece),
    )
    return scene.things.put(character)


def drop(scene: Scene, character: Character, name: str) -> Character:
    """Take a weapon, armour or feat off the character's sheet."""
    name = on_sheet(character, name, _gear_of(character), "gear")
    left = {
        group: [one for one in getattr(character, group) if one != name] for group in ("weapons", "armour", "feats")
    }
    return tell_removed(scene, character.but(**left), name)


def save_roll(scene: Scene, character: Character, name: str, what: str | None) -> Character:
    """Save a roll under a name, or remove the roll of that name if `what` is None."""
    if what is None:
        name = on_sheet(character, name, character.saved_rolls, "roll")
        return tell_removed(scene, character.but(saved_rolls=_without(character.saved_rolls, name)), name)
    name = match(name, character.saved_rolls) or tidy(name)
    saving.check_saved(character, name, what, partial(scene.things.peek, Gear))
    character = character.but(saved_rolls={**character.saved_rolls, name: what})
    scene.whisper(character, say("sheets.saved_roll", name=name, what=character.saved_rolls[name]))
    return scene.things.put(character)


def attributes(scene: Scene, typed: str, name: str | None) -> Choices:
    """Suggest the standard attributes, the character's own, and the figures of the body."""
    character = roster.if_any(scene, name)
    return among(
        typed, dict.fromkeys((*ATTRIBUTES, *OWN_FIELDS, *(character.attributes if character else ()), *BODY_FIGURES))
    )


def levels(scene: Scene, typed: str, name: str | None) -> Choices:
    """Suggest the character's skills, GURPS spells and self-control rolls."""
    character = roster.actor(scene, name)
    return among(typed, character.skills | character.spells | character.self_control)


def attacks(scene: Scene, typed: str, name: str | None) -> Choices:
    """Suggest the character's attacks, including those that their gear gives."""
    return among(typed, (attack.name for attack in loadout(scene, roster.actor(scene, name)).attacks))


def gear(scene: Scene, typed: str, name: str | None) -> Choices:
    """Suggest the character's gear and feats, and those in the codex that the caller may know of."""
    character = roster.actor(scene, name)
    return among(typed, dict.fromkeys((*_gear_of(character), *known_to_caller(scene, Gear, typed))))


def saved_rolls(scene: Scene, typed: str, name: str | None) -> Choices:
    """Suggest the names of the character's saved rolls."""
    return among(typed, roster.actor(scene, name).saved_rolls)
