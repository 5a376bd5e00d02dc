"""This module lists what a character can roll, and chooses which of those names autocomplete offers."""

from collections.abc import Iterable
from contextlib import suppress
from functools import partial
from itertools import islice

from bot.play.core import roster
from bot.play.core.completions import LONGEST, MOST
from bot.play.core.scene import Scene
from rules.base import Refusal
from rules.characters.character import Character
from rules.dice import LOWEST_SKILL, Part, total_of, word
from rules.effects.gear import Gear
from rules.figures.stats import STATS, stat_called
from rules.flux.channelling import can_be_copied
from rules.notation.parsing import pattern, respelled
from rules.rolls import defaults
from rules.rolls.parsing import attempt
from rules.rolls.request import Request, Skill
from rules.rolls.rollables import BASES, Rollables, base_called, shown
from rules.text import fold

_SHIFTED = pattern(r"(?P<name>.*?)(?P<shift>\ ?[+-]\ ?[0-9].*)?")


def rollables_of(scene: Scene, character: Character) -> Rollables:
    """Return what the character can roll, with their gear looked up in this campaign."""
    return Rollables(character, partial(scene.things.peek, Gear))


def rollable(character: Character) -> dict[str, tuple[Part, ...]]:
    """Return the parts of each skill, attribute and stat on the sheet by name, without saved rolls or damage."""
    return {name: figure.parts for name, figure in Rollables(character).figures.items() if not isinstance(figure, str)}


def hopeless(request: Request) -> bool:
    """Return whether this is a skill roll whose level is too low to be tried. A defence can always be tried."""
    return isinstance(request, Skill) and not request.defence and total_of(request.parts) < LOWEST_SKILL


def rollable_instead(scene: Scene, character: Character, refusal: Refusal, modifier: int) -> list[defaults.Choice]:
    """Return what could be rolled in place of a name that /roll refused, with a modifier, unless it is hopeless."""
    choices = defaults.choices(refusal, rollables_of(scene, character))
    modified = (one._replace(request=one.request.plus(word("modifier"), modifier)) for one in choices)
    return [one for one in modified if not hopeless(one.request)]


def _can_roll(text: str, sheet: Rollables | None) -> bool:
    request = attempt(text, sheet)
    if isinstance(request, Refusal):
        return False
    uncopied_psi = isinstance(request, Skill) and request.psi and not can_be_copied(text)
    return not hopeless(request) and not uncopied_psi


def _completed(typed: str, names: Iterable[str], sheet: Rollables | None = None) -> list[str]:
    """Return the names that fit what was typed, each followed by any modifier that was typed.

    Enter picks the first, so the first is what the text itself would roll.
    """
    found = _SHIFTED.fullmatch(respelled(typed))
    wanted, shift = (fold(found["name"]), found["shift"] or "") if found else ("", "")
    meant = sheet.called(wanted) if sheet else (base_called(wanted), (stat_called(wanted) or "").title())
    fitting = sorted(
        (name for name in names if wanted in fold(name) or wanted in fold(shown(name)) or name in meant),
        key=lambda name: (fold(name) != wanted, name not in meant, not fold(name).startswith(wanted)),
    )
    if found and found["name"] in BASES and not any(fold(name) == wanted or name in meant for name in fitting):
        # ST, on a sheet that has none, must not become Stealth.
        return []
    return [name + shift for name in fitting if len(name + shift) <= LONGEST]


def offered(scene: Scene, typed: str, character: str | None) -> list[tuple[str, str]]:
    """Return the choices for the `what` option of /roll, each as its shown text and its value."""
    one = roster.if_any(scene, character)
    sheet = rollables_of(scene, one) if one else None
    candidates = [*sheet.character.saved_rolls, *sheet.figures] if sheet else ["3d", "1d20"]
    if typed.strip():
        candidates.append("Reaction")
    names = _completed(typed, candidates, sheet)
    # The first choice is the one that Enter picks, and it must not take the place of dice.
    if len(typed) <= LONGEST and any(map(str.isdigit, typed)):
        names.insert(0, typed.strip())
    choices = (text for text in dict.fromkeys(names) if _can_roll(text, sheet))
    return [(shown(text), text) for text in islice(choices, MOST)]


def shared(scene: Scene, typed: str, _: str | None) -> list[tuple[str, str]]:
    """Return a GM's choices for a roll by the whole party: what any of the first few players' characters can roll."""
    scene.require_gm()
    listed = islice((one for one in scene.things.listed(Character) if one.owner), MOST)
    names = dict.fromkeys(name for one in listed for name in rollable(scene.things.need(Character, one.key)))
    return [(shown(text), text) for text in _completed(typed, sorted(names, key=lambda name: name not in BASES))[:MOST]]


def opposing(scene: Scene, typed: str, opponent: str | None) -> list[tuple[str, str]]:
    """Return the choices for what an opponent rolls.

    A caller who may not read the opponent's sheet is offered only the attributes and stats that everyone has.
    """
    with suppress(Refusal):
        if opponent and (other := roster.named(scene, opponent)):
            own = rollable(other) if scene.controls(other.owner) else ()
            names = dict.fromkeys((*BASES, *own, *map(str.title, STATS)))
            return [(shown(text), text) for text in _completed(typed, names)[:MOST]]
    return []
