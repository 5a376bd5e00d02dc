"""YAML as plain sets of fields, lists and text."""

from collections.abc import Iterator
from typing import Any

import yaml

from bot.files.faults import clipped
from bot.files.upload import MAX_DEPTH, MAX_VALUES, TOO_DEEP, Budget, decode
from rules.base import Refusal

_NULLS = frozenset(("", "~", "null", "Null", "NULL"))


def _at(event: Any, fault: str) -> Refusal:
    return Refusal(f"Line {event.start_mark.line + 1} {fault}")


class YamlReader:
    """One for each upload, so that the files of a zip share the limit on values.

    It builds from the parser's events, so that the limits hold while a file is read. Only null is inferred: a spell
    called No stays a name, and a cost of 010 is not octal.
    """

    def __init__(self, budget: Budget | None = None) -> None:
        self.budget = budget or Budget(MAX_VALUES)

    @property
    def spent(self) -> bool:
        return self.budget.spent

    def load(self, data: bytes) -> Any:
        events = self._events(decode(data))
        try:
            starts = (event for event in events if isinstance(event, yaml.DocumentStartEvent))
            documents = [one for _ in starts if (one := self._value(next(events), events, 1)) is not None]
        except yaml.YAMLError as error:
            # libyaml looks ahead through brackets, and can reach its own limit before ours is checked.
            if "nesting depth" in str(error):
                raise Refusal(TOO_DEEP) from None
            mark = getattr(error, "problem_mark", None)
            where = f"at line {mark.line + 1}" if mark else "where it holds a control character"
            raise Refusal(
                f"This file is not valid YAML: it is cut short or damaged {where}. "
                "Look there for an unclosed quote, stray text, or a tab or no-break space where plain spaces belong."
            ) from None
        if len(documents) > 1:
            raise Refusal("This file holds several YAML documents, divided by ---. Give each a file of its own.")
        return documents[0] if documents else None

    def _events(self, text: str) -> Iterator[Any]:
        # libyaml compares each %TAG with all those before it, and reports none until it has read them all.
        if "%TAG" in text:
            raise Refusal("This file declares a YAML tag (%TAG), which is not allowed. Remove that line.")
        for event in iter(yaml.CSafeLoader(text).get_event, None):
            self.budget.spend(1, "YAML values")
            yield event

    def _value(self, event: Any, events: Iterator[Any], depth: int) -> Any:
        if isinstance(event, yaml.AliasEvent):
            raise _at(event, "uses a YAML alias (*), which is not allowed. Write the value out in full.")
        if event.tag:
            raise _at(event, "uses a YAML tag (!), which is not allowed. Remove it or quote the text.")
        if isinstance(event, yaml.ScalarEvent):
            return None if event.implicit[0] and event.value in _NULLS else event.value
        if depth > MAX_DEPTH:
            raise Refusal(TOO_DEEP)
        if isinstance(event, yaml.SequenceStartEvent):
            items = []
            while not isinstance(event := next(events), yaml.SequenceEndEvent):
                items.append(self._value(event, events, depth + 1))
            return items
        fields = {}
        while not isinstance(event := next(events), yaml.MappingEndEvent):
            if isinstance(name := self._value(event, events, depth + 1), dict | list):
                raise _at(event, "has a list or braces where a field's name belongs. Quote the text.")
            if name in fields:
                raise _at(event, f"gives {clipped(name or 'a blank name')} a second time. Keep one.")
            fields[name] = self._value(next(events), events, depth + 1)
        return fields


def section(fields: dict[Any, Any], name: str) -> dict[Any, Any]:
    value = fields.get(name) or {}
    if not isinstance(value, dict):
        raise Refusal(f"{name} must be a set of fields, each indented on its own line.")
    return value
