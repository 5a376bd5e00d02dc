"""Requests checked against Discord's own OpenAPI description, and against the limit in bytes that it leaves out."""

import json
import re
from functools import cache
from pathlib import Path

import jsonschema_rs
import pytest

from bot.cards.core.markdown import MESSAGE_BYTES

SPEC = Path(__file__).parents[3] / "shared" / "discord" / "openapi.json"
PRESENT = SPEC.exists()
needs_spec = pytest.mark.skipif(not PRESENT, reason="Discord's API description is not beside the project")

_CALLBACKS = {
    4: "CreateMessageInteractionCallbackRequest",
    5: "CreateMessageInteractionCallbackRequest",
    6: "UpdateMessageInteractionCallbackRequest",
    7: "UpdateMessageInteractionCallbackRequest",
    8: "ApplicationCommandAutocompleteCallbackRequest",
    9: "ModalInteractionCallbackRequest",
}
_MEDIA_CHANNEL = 16


@cache
def _spec():
    """With two things that Discord takes though it does not say so."""
    spec = json.loads(SPEC.read_bytes())
    schemas = spec["components"]["schemas"]
    schemas["SnowflakeType"] = {"anyOf": [schemas["SnowflakeType"], {"type": "integer", "minimum": 0}]}
    schemas["ChannelTypes"]["oneOf"].append({"const": _MEDIA_CHANNEL})
    return spec


@cache
def _routes():
    """The most literal first, so that `@original` is not taken for a message's id."""
    paths = sorted(_spec()["paths"], key=lambda path: path.count("{"))
    return [(re.compile(re.sub(r"\{\w+\}", "[^/]+", path)), path) for path in paths]


def _named(name):
    return {"$ref": f"#/components/schemas/{name}"}


def _compiled(schema):
    """Given only the schemas that it reaches, which is far quicker than giving it them all."""
    reached, waiting = {}, [schema]
    while waiting:
        for name in set(re.findall(r"#/components/schemas/(\w+)", json.dumps(waiting.pop()))) - reached.keys():
            reached[name] = _spec()["components"]["schemas"][name]
            waiting.append(reached[name])
    return jsonschema_rs.Draft202012Validator({**schema, "components": {"schemas": reached}})


@cache
def _validators(method, route, callback):
    """Of the body, and of the query."""
    operation = _spec()["paths"][route][method]
    if callback:
        body = _named(_CALLBACKS[callback])
    elif (method, route) == ("post", "/webhooks/{webhook_id}/{webhook_token}"):
        body = _named("IncomingWebhookRequestPartial")
    else:
        body = operation["requestBody"]["content"]["application/json"]["schema"] if "requestBody" in operation else {}
    known = {one["name"]: one["schema"] for one in operation.get("parameters", ()) if one["in"] == "query"}
    return _compiled(body), _compiled({"properties": known, "additionalProperties": False})


def _as_typed(value, name):
    """A query's values are sent as text, and a flag may be 0 or 1."""
    value = json.loads(str(value).lower())
    return bool(value) if name == "wait" or name.startswith("with_") else value


def _causes(error):
    """A failed choice of schemas says only that none fitted, so look in the one that got furthest."""
    if not (branches := getattr(error.kind, "context", None)):
        return [error]
    tried = ([cause for one in branch for cause in _causes(one)] for branch in branches)
    return max(tried, key=lambda causes: (max((len(one.instance_path) for one in causes), default=0), -len(causes)))


def bytes_in(part):
    """Of all the text in a message. Discord's limit is on that, however the JSON spells it."""
    if isinstance(part, dict):
        part = [value for name, value in part.items() if name != "type"]
    return len(part.encode()) if isinstance(part, str) else sum(map(bytes_in, part)) if isinstance(part, list) else 0


def _too_heavy(body):
    message = body.get("data") or body if isinstance(body, dict) and body.get("type") != 9 else {}
    spent = bytes_in([message.get(part) for part in ("content", "embeds", "components")])
    return [f"{spent:,} bytes"] * (spent > MESSAGE_BYTES)


def _against_spec(method, path, body, query):
    route = next((route for pattern, route in _routes() if pattern.fullmatch(path)), None)
    if route is None or method not in _spec()["paths"][route]:
        return ["no such route"]
    validators = _validators(method, route, body["type"] if route.endswith("/callback") else None)
    # discord.py adds that flag when a test opens a forum post. The bot opens none.
    query = {name: _as_typed(value, name) for name, value in query.items() if name != "use_nested_fields"}
    return [
        f"{'.'.join(map(str, cause.instance_path))}: {cause.message[-200:]}"
        for validator, part in zip(validators, (body, query), strict=True)
        if not validator.is_valid(part)
        for error in validator.iter_errors(part)
        for cause in _causes(error)
    ]


def faults(method, path, body=None, query=None):
    found = _too_heavy(body) + (_against_spec(method.lower(), path, body, query or {}) if PRESENT else [])
    return [f"{method} {path}: {fault}" for fault in found]
