"""This module reads the encounters of the published game's scenarios as prepared fights."""

from collections.abc import Callable
from typing import Any

from pydantic import ValidationError

from bot.files.formats.upload import clipped
from bot.files.formats.values import whole
from bot.files.spells import prose
from rules.base import Refusal
from rules.combat.plans import MAX_GROUPS, MAX_IN_PLAN, MAX_PLANS, Enemies, FightPlan
from rules.text import NAME_LENGTH, PROSE_LENGTH, shortened
from rules.wording import Said, phrase

_SPECIAL_RULES = ("special_mechanic", "alternative", "success_conditions", "challenges", "failure_consequence")


def is_scenario(entry: dict[Any, Any]) -> bool:
    return isinstance(entry.get("encounters"), list)


def _text(entry: dict[Any, Any], field: str) -> str:
    value = entry.get(field)
    return value[: 2 * PROSE_LENGTH].strip() if isinstance(value, str) else ""


def _lines(entry: dict[Any, Any], field: str) -> str:
    """Return a field that is either text or a list, with a line for each item."""
    value = entry.get(field)
    if isinstance(value, list):
        return "\n".join(f"• {prose.plain(item)[:PROSE_LENGTH]}" for item in value[:MAX_GROUPS] if item)
    return prose.plain(value)[: 2 * PROSE_LENGTH].strip()


def _prose(*paragraphs: str) -> str:
    return shortened("\n\n".join(filter(None, paragraphs)), PROSE_LENGTH)


def _name(entry: dict[Any, Any]) -> str:
    return clipped(_text(entry, "name"), NAME_LENGTH)


class Scenarios:
    """Scenarios collects the prepared fights from all the scenarios of one upload."""

    def __init__(self, names_of: Callable[[str], tuple[str, ...]]) -> None:
        """Start with no fights.

        `names_of` gives what the NPC in the file with that stem may be called, if the upload has that file.
        """
        self._names_of = names_of
        self.plans: dict[str, FightPlan] = {}
        self._unusable: list[str] = []
        self._peaceful = 0

    def _enemies(self, entry: dict[Any, Any]) -> Enemies:
        stem, count = _text(entry, "entity_base"), whole(entry.get("count"), "count")
        names = self._names_of(stem) or (clipped(stem.replace("_", " "), NAME_LENGTH) or _name(entry),)
        return Enemies(called=_name(entry) or names[-1], count=1 if count is None else count, names=names)

    def _plan(self, encounter: dict[Any, Any]) -> FightPlan | None:
        """Return the prepared fight for an encounter, or None if it is malformed or too large."""
        listed = encounter["enemies"]
        if not isinstance(listed, list) or len(listed) > MAX_GROUPS or not all(isinstance(e, dict) for e in listed):
            return None
        notes = (f"{_name(one)}: {note}" for one in listed if (note := _text(one, "notes")))
        try:
            plan = FightPlan(
                name=_name(encounter),
                enemies=list(map(self._enemies, listed)),
                tactics=_prose(_text(encounter, "tactics"), *notes),
                special_rules=_prose(*(_lines(encounter, field) for field in _SPECIAL_RULES)),
                rewards=_prose(_lines(encounter, "rewards")),
            )
        except (Refusal, ValidationError):
            return None
        return plan if plan.size <= MAX_IN_PLAN else None

    def take(self, scenario: dict[Any, Any]) -> None:
        """Keep a fight for each of the scenario's encounters that has enemies.

        An unusable encounter is left out and named, since it should not keep the game's spells from a GM.
        """
        for encounter in scenario["encounters"]:
            if not isinstance(encounter, dict) or not encounter.get("enemies"):
                self._peaceful += 1
            elif (plan := self._plan(encounter)) is None:
                self._unusable.append(_name(encounter) or _name(scenario))
            elif len(self.plans) == MAX_PLANS:
                raise Refusal(
                    "This file has more than {max_plans} encounters, which is the limit. Remove some.",
                    max_plans=MAX_PLANS,
                )
            else:
                self._keep(plan)

    def _keep(self, plan: FightPlan) -> None:
        """Store the fight, with a number after its name if that is taken."""
        stem, number = plan.name[: NAME_LENGTH - len(f" ({MAX_PLANS})")], 1
        while plan.key in self.plans:
            number += 1
            plan = plan.but(name=f"{stem} ({number})")
        self.plans[plan.key] = plan

    @property
    def remarks(self) -> list[Said]:
        """Return the remarks on the encounters that were left out."""
        remarks = []
        if self._peaceful:
            remarks.append(phrase("plans.peaceful", count=self._peaceful))
        if odd := self._unusable:
            remarks.append(phrase("plans.unusable", names=odd[:5], more=len(odd[5:]) or None))
        return remarks
