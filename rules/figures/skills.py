"""This module says which names stand for the same skill."""

from functools import lru_cache

from rules.text import fold, typed_words


@lru_cache(maxsize=4096)
def skill_figure(name: str) -> str:
    """Return the figure that a modifier to a skill is on. It is the same in any case, and in any language we know."""
    folded = fold(name)
    return f"skill {fold(typed_words('skills').get(folded, folded))}"


def translations_of(name: str) -> list[str]:
    """Return every folded name that we know for a skill, in any language. Most skills have none."""
    figure = skill_figure(name)
    pairs = (pair for pair in typed_words("skills").items() if skill_figure(pair[1]) == figure)
    return list(dict.fromkeys(fold(one) for pair in pairs for one in pair))
