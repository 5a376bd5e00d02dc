"""Keeps the cost of validating a model in proportion to the model, whatever it is given.

Left alone, pydantic measures a collection after checking its items, and builds an error for each bad item and each
unknown field: gigabytes, for a few megabytes of JSON.
"""

from functools import partial
from itertools import islice
from typing import Any

from pydantic_core import PydanticKnownError, core_schema

MAX_ITEMS = 100_000
"""For a collection that states no limit of its own."""

_COLLECTIONS = ("list", "tuple", "set", "frozenset", "dict")
_INNER = ("schema", "items_schema", "keys_schema", "values_schema", "choices", "steps", "lax_schema", "strict_schema")


def _counted(most: int, value: Any) -> Any:
    if isinstance(value, list | tuple | dict) and len(value) > most:
        raise PydanticKnownError("too_long", {"field_type": "List", "max_length": most, "actual_length": len(value)})
    return value


def _first_unknown_only(known: frozenset[str], value: Any) -> Any:
    if isinstance(value, dict) and len(value) > len(known):
        unknown = islice((name for name in value if name not in known), 1)
        return {name: value[name] for name in (*unknown, *known) if name in value}
    return value


def _bounded(schema: Any) -> Any:
    if isinstance(schema, list | tuple):
        return type(schema)(map(_bounded, schema))
    # Another model bounds itself.
    if not isinstance(schema, dict) or schema.get("type") == "model":
        return schema
    if "type" not in schema:
        return {tag: _bounded(choice) for tag, choice in schema.items()}
    schema = schema | {key: _bounded(schema[key]) for key in _INNER if key in schema}
    if schema["type"] not in _COLLECTIONS:
        return schema
    ref = schema.pop("ref", None)
    count = partial(_counted, schema.get("max_length", MAX_ITEMS))
    return core_schema.no_info_before_validator_function(count, schema | {"fail_fast": True}, ref=ref)


def bound(model: Any) -> None:
    """Change a model's core schema so that collections are counted first and stop at their first bad item."""
    while model["type"] != "model" and "schema" in model:
        model = model["schema"]
    if model["type"] != "model" or model.setdefault("metadata", {}).get("bounded"):
        return
    model["metadata"]["bounded"] = True
    holder = model
    while holder["schema"]["type"] != "model-fields":
        holder = holder["schema"]
    fields = holder["schema"]["fields"]
    for field in fields.values():
        field["schema"] = _bounded(field["schema"])
    if model["cls"].model_config.get("extra") == "forbid":
        known = partial(_first_unknown_only, frozenset(fields))
        holder["schema"] = core_schema.no_info_before_validator_function(known, holder["schema"])
