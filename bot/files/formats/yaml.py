"""This module reads YAML as plain sets of fields, lists and text."""

from collections.abc import Iterator
from typing import Any

import yaml

from bot.files.formats.upload import MAX_DEPTH, clipped, too_deep
from rules.base import Refusal
from rules.language import later, tr

_NULLS = frozenset(("", "~", "null", "Null", "NULL"))


def _at(event: Any, fault: str, **values: Any) -> Refusal:
    return Refusal(fault, line=event.start_mark.line + 1, **values)


def yaml_values(data: bytes) -> int:
    """Estimate how many values some YAML holds, without parsing it."""
    return sum(data.count(mark) for mark in (b"\n", b",", b"[", b"{", b"- "))


def load_yaml(text: str) -> Any:
    """Parse one YAML document, in which every scalar is text or None.

    It is built from the parser's events, so that only null is inferred: a spell called No stays a name, and 010 is ten.
    """
    # libyaml compares each %TAG with all those before it, and reports none until it has read them all.
    if "%TAG" in text:
        raise Refusal("This file declares a YAML tag (%TAG), which is not allowed. Remove that line.")
    events = iter(yaml.CSafeLoader(text).get_event, None)
    try:
        starts = (event for event in events if isinstance(event, yaml.DocumentStartEvent))
        values = (_value(next(events), events, 1) for _ in starts)
        documents = [value for value in values if value is not None]
    except yaml.YAMLError as error:
        # libyaml looks ahead through brackets, and can reach its own limit before ours is checked.
        if "nesting depth" in str(error):
            raise too_deep() from None
        mark = getattr(error, "problem_mark", None)
        where = tr("at line {line}", line=mark.line + 1) if mark else tr("where it holds a control character")
        raise Refusal(
            "This file is not valid YAML: it is cut short or damaged {where}. Look there for an "
            "unclosed quote, stray text, or a tab or no-break space where plain spaces belong.",
            where=where,
        ) from None
    if len(documents) > 1:
        raise Refusal("This file holds several YAML documents, divided by ---. Give each a file of its own.")
    return documents[0] if documents else None


def _value(event: Any, events: Iterator[Any], depth: int) -> Any:
    """Build the value that begins with this event. Refuse aliases, tags and repeated fields."""
    if isinstance(event, yaml.AliasEvent):
        raise _at(event, later("Line {line} uses a YAML alias (*), which is not allowed. Write the value out in full."))
    if event.tag:
        raise _at(event, later("Line {line} uses a YAML tag (!), which is not allowed. Remove it or quote the text."))
    if isinstance(event, yaml.ScalarEvent):
        return None if event.implicit[0] and event.value in _NULLS else event.value
    if depth > MAX_DEPTH:
        raise too_deep()
    if isinstance(event, yaml.SequenceStartEvent):
        items = []
        while not isinstance(event := next(events), yaml.SequenceEndEvent):
            items.append(_value(event, events, depth + 1))
        return items
    fields = {}
    while not isinstance(event := next(events), yaml.MappingEndEvent):
        name = _value(event, events, depth + 1)
        if isinstance(name, dict | list):
            raise _at(event, later("Line {line} has a list or braces where a field's name belongs. Quote the text."))
        if name in fields:
            raise _at(
                event,
                later("Line {line} gives {name} a second time. Keep one."),
                name=clipped(name or tr("a blank name")),
            )
        fields[name] = _value(next(events), events, depth + 1)
    return fields


def section(fields: dict[Any, Any], name: str) -> dict[Any, Any]:
    """Return the set of fields under this name, which is empty if it is missing. Refuse any other kind of value."""
    value = fields.get(name) or {}
    if not isinstance(value, dict):
        raise Refusal("{name} must be a set of fields, each indented on its own line.", name=name)
    return value
