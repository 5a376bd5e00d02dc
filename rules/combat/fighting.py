"""Where a character stands in a fight."""

from rules.base import Frozen


class Fighting(Frozen):
    pass
