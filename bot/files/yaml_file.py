"""YAML as plain sets of fields, lists and text."""

from typing import Any

import yaml

from bot.files.faults import clipped
from bot.files.upload import MAX_DEPTH, MAX_VALUES, TOO_DEEP, decode
from rules.base import Refusal


class _Loader(yaml.CSafeLoader):
    # Only null is inferred, so that a spell called No stays a name and a cost of 010 is not octal.
    yaml_implicit_resolvers = {
        first: [(tag, pattern) for tag, pattern in resolvers if tag.endswith(":null")]
        for first, resolvers in yaml.CSafeLoader.yaml_implicit_resolvers.items()
    }

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
        mapping = super().construct_mapping(node, deep)
        seen = set()
        for key, _ in node.value:
            if key.value in seen:
                raise Refusal(f"Line {key.start_mark.line + 1} gives {clipped(key.value)} a second time. Keep one.")
            seen.add(key.value)
        return mapping


class YamlReader:
    """One for each upload, so that the files of a zip share the limit on values."""

    def __init__(self) -> None:
        self._values = 0

    @property
    def spent(self) -> bool:
        return self._values > MAX_VALUES

    def load(self, data: bytes) -> Any:
        text = decode(data)
        try:
            self._screen(text)
            documents = [document for document in yaml.load_all(text, _Loader) if document is not None]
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

    def _screen(self, text: str) -> None:
        """Runs before anything is built: an alias can multiply a small file, and deep nesting overflows libyaml."""
        depth = 0
        for event in yaml.parse(text, _Loader):
            self._values += 1
            depth += isinstance(event, yaml.CollectionStartEvent) - isinstance(event, yaml.CollectionEndEvent)
            line = event.start_mark.line + 1 if event.start_mark else 1
            if isinstance(event, yaml.AliasEvent):
                raise Refusal(f"Line {line} uses a YAML alias (*), which is not allowed. Write the value out in full.")
            if getattr(event, "tag", None):
                raise Refusal(f"Line {line} uses a YAML tag (!), which is not allowed. Remove it or quote the text.")
            if depth > MAX_DEPTH:
                raise Refusal(TOO_DEEP)
            if self.spent:
                raise Refusal(f"This upload holds more than {MAX_VALUES:,} YAML values. Split it into smaller ones.")


def section(fields: dict[Any, Any], name: str) -> dict[Any, Any]:
    value = fields.get(name) or {}
    if not isinstance(value, dict):
        raise Refusal(f"{name} must be a set of fields, each indented on its own line.")
    return value
