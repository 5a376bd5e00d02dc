"""This module defines what every rule shares: the frozen model and the refusal."""

import re
from functools import reduce
from typing import Any, Literal, Self

from pydantic import BaseModel, ConfigDict, ValidationError

from rules import budget
from rules.language import ENGLISH, later, spoken, tr

Offer = Literal["character", "gm", "attempt", "prepare", "status", "encounter", "close_in"]

_PHRASES = {
    "greater_than_equal": later("{field} must be at least {ge:,}"),
    "less_than_equal": later("{field} must be at most {le:,}"),
    "string_too_short": later("{field} cannot be empty"),
    "string_too_long": later("{field} can have at most {max_length:,} characters"),
    "too_long": later("{field} can have at most {max_length:,} entries"),
    "too_short": later("{field} cannot be empty"),
    "int_parsing": later("{field} must be a whole number"),
    "int_type": later("{field} must be a whole number"),
    "int_from_float": later("{field} must be a whole number"),
    "finite_number": later("{field} must be a whole number"),
    "string_type": later("{field} must be text"),
    "missing": later("{field} is missing"),
    "extra_forbidden": later("{field} is not a known field"),
}


class Frozen(BaseModel):
    """A Frozen model cannot be changed, and takes no unknown fields."""

    # Inputs stay out of errors so that a log can never quote a player or a secret.
    # A field's alias is its name in stored data, which stays when the Python name changes.
    model_config = ConfigDict(
        frozen=True, extra="forbid", hide_input_in_errors=True, serialize_by_alias=True, validate_by_name=True
    )

    def but(self, **changes: Any) -> Self:
        """Return a changed copy, at the cost of one step. Unlike model_copy, this checks the bounds again."""
        budget.spend(steps=1)
        return type(self)(**{**self.__dict__, **changes})


class Refusal(Exception):
    """A Refusal says that something cannot be done, and gives the cause and the next step.

    Give both in English, with `{name}` for each value, as for `tr`. They are translated here.
    `cause` is plain text, and may quote anyone. `advice` is only ever the bot's own words, with commands in backticks.
    `offer` chooses the card or the buttons that come with the refusal, and `key` says what they are about.
    """

    def __init__(
        self, cause: str, advice: str = "", /, *, offer: Offer | None = None, key: str = "", **values: Any
    ) -> None:
        super().__init__(cause)
        self.cause, self.advice = tr(cause, **values), tr(advice, **values)
        self.offer, self.key = offer, key

    @classmethod
    def worded(cls, cause: str, advice: str = "", *, offer: Offer | None = None, key: str = "") -> Self:
        """Make a refusal from words that need no translating, such as those that were put together from parts."""
        refusal = cls("", offer=offer, key=key)
        refusal.cause, refusal.advice = cause, advice
        return refusal

    def __str__(self) -> str:
        return f"{self.cause} {self.advice.replace('`', '')}".strip()


def _other(field: str, message: str) -> str:
    """Return the words for a fault that has no phrase of ours. Pydantic's own are used only in English."""
    return f"{field}: {message}" if spoken() == ENGLISH else tr("{field} is not valid", field=field)


def explain(error: ValidationError) -> str:
    """Return the first few faults of a model that failed validation, as a sentence in a player's words."""
    faults = []
    # A list whose only entry is bad is reported as empty too.
    errors = [fault for fault in error.errors() if fault["type"] != "too_short"] or error.errors()
    for fault in errors[:3]:
        context = fault.get("ctx", {})
        field = " ".join(str(part)[:64].replace("_", " ") for part in fault["loc"] if isinstance(part, str))
        field = re.sub(r"\b(iq|hp)\b", lambda found: found[0].upper(), field.replace("[key]", "name"))
        if fault["type"] == "value_error":
            faults.append(str(context["error"]).rstrip("."))
        elif phrase := _PHRASES.get(fault["type"]):
            faults.append(tr(phrase, **{**context, "field": field or tr("that")}))
        else:
            faults.append(_other(field or tr("that"), fault["msg"]))
    text = reduce(lambda first, second: tr("{first}; {second}", first=first, second=second), faults)
    return f"{text[:1].upper()}{text[1:]}."


def given(**options: Any) -> dict[str, Any]:
    """Return the options that someone actually filled in, which are those that are not None."""
    return {name: value for name, value in options.items() if value is not None}
