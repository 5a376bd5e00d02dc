"""Effects that go on naming a spell or a condition once it has another name."""

from collections.abc import Mapping

from rules.effects.clauses import Clause, Effects, Inflict, Mark
from rules.text import match


def new_name(name: str, names: Mapping[str, str]) -> str:
    return names.get(match(name, names) or "", name)


def _renamed(clause: Clause, names: Mapping[str, str]) -> Clause:
    if isinstance(what := clause.what, Mark):
        return clause.but(what=what.but(name=new_name(what.name, names)))
    if isinstance(what, Inflict):
        return clause.but(what=what.but(spell=new_name(what.spell, names)))
    return clause


def renamed(effects: Effects, names: Mapping[str, str]) -> Effects:
    return tuple(_renamed(clause, names) for clause in effects)
