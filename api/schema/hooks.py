"""Adds what holds for every route to the OpenAPI document, so that no view repeats it."""

from http import HTTPStatus
from typing import Any

from drf_spectacular import openapi
from drf_spectacular.extensions import OpenApiAuthenticationExtension
from rest_framework.serializers import ListField, Serializer

from api.fields import Body
from api.holding import EVENT_STREAM
from api.schema import events
from api.schema.declared import ENUMS, Schema, components, enum, ref
from finalcard.common.problems import PROBLEM_JSON
from finalcard.engine.refusals import REFUSAL_CODES
from finalcard.engine.view import View
from finalcard.players.idempotency import MAX_KEY_LENGTH

_PROBLEMS = {
    "400": "`invalid`: `errors` lists the causes by field.",
    "401": "`unauthenticated`",
    "403": "`not_your_seat`, `sealed`, `banned`, `muted` or `forbidden`",
    "404": "`not_found`",
    "413": "`too_large`",
    "429": "`throttled`: wait for `Retry-After` seconds.",
    "503": "`unavailable`: wait for `Retry-After` seconds.",
}
_PROBLEMS_OF_WRITES = {
    "408": "`too_slow`: the body stopped arriving.",
    "409": "Refused; nothing changed. A move's codes, of which the first that applies is given: "
    + ", ".join(f"`{code}`" for code in REFUSAL_CODES),
    "422": "`idempotency_key_reused`",
}
_PROBLEM: Schema = {
    "type": "object",
    "required": ["type", "title", "status", "code", "detail"],
    "properties": {
        "type": {"type": "string"},
        "title": {"type": "string"},
        "status": {"type": "integer"},
        "code": {"type": "string", "description": "Stable, and the thing to branch on."},
        "detail": {"type": "string", "description": "In a player's words."},
        "errors": {
            "type": "object",
            "additionalProperties": {"type": "array", "items": {"type": "string"}},
        },
        "version": {"type": "integer", "description": "With a refused move."},
        "legal": {"type": "array", "items": ref("LegalMove")},
    },
}
_IDEMPOTENCY_KEY = {
    "in": "header",
    "name": "Idempotency-Key",
    "description": "A repeat within 24 hours has no second effect, and gets the first answer.",
    "schema": {"type": "string", "minLength": 1, "maxLength": MAX_KEY_LENGTH},
}
_LAST_EVENT_ID = {
    "in": "header",
    "name": "Last-Event-ID",
    "description": "The `id` of the last message that you have. It takes the place of `after`.",
    "schema": {"type": "string", "pattern": "^[0-9]{1,9}$"},
}
# Each stream's messages by their `event`, with the schema of their `data`.
_MESSAGES = {
    "stream_match": {"message": "Event", "view": "View"},
    "stream_room": {"message": "RoomEvent", "room": "Room"},
}
_RETRY_AFTER = {
    "description": "Seconds to wait before sending the request again.",
    "required": True,
    "schema": {"type": "integer", "minimum": 1},
}


class AutoSchema(openapi.AutoSchema):
    def get_auth(self) -> list[Any]:
        optional = self.method in getattr(self.view, "open_methods", ())
        return [*super().get_auth(), *([{}] if optional else [])]

    def _map_basic_serializer(self, serializer: Any, direction: Any) -> Schema:
        schema = super()._map_basic_serializer(serializer, direction)
        if isinstance(serializer, Body) and direction == "request":
            schema["additionalProperties"] = False
        return schema

    def _map_serializer_field(self, field: Any, *args: Any, **kwargs: Any) -> Schema:
        schema = super()._map_serializer_field(field, *args, **kwargs)
        child = getattr(field, "child", None)
        # The library loses `allow_null` on a list's objects, though not on its plain values.
        if isinstance(field, ListField) and isinstance(child, Serializer) and child.allow_null:
            schema["items"] = {"oneOf": [schema["items"], {"type": "null"}]}
        return schema


class BearerScheme(OpenApiAuthenticationExtension):
    target_class = "api.auth.BearerToken"
    name = "token"

    def get_security_definition(self, auto_schema: openapi.AutoSchema) -> Schema:
        return {"type": "http", "scheme": "bearer"}


class TicketScheme(OpenApiAuthenticationExtension):
    target_class = "api.auth.StreamTicket"
    name = "ticket"

    def get_security_definition(self, auto_schema: openapi.AutoSchema) -> Schema:
        return {"type": "apiKey", "in": "query", "name": "ticket"}


def without_trailing_slashes(endpoints: list[Any]) -> list[Any]:
    return [
        (path, *rest)
        for path, *rest in endpoints
        if path.startswith("/api/v1/") and not path.endswith("/")
    ]


def add_conventions(result: Schema, **_generation: Any) -> Schema:
    schemas = result["components"]["schemas"]
    _name_shared_enums(result)
    schemas |= {name: enum(words) for name, words in ENUMS.items()}
    schemas |= {"Problem": _PROBLEM, **components(View), **events.schemas(schemas["Options"])}
    for operations in result["paths"].values():
        for method, operation in operations.items():
            _complete(method, operation)
    return result


def _complete(method: str, operation: Schema) -> None:
    operation["summary"] = operation["operationId"].replace("_", " ").capitalize()
    responses = operation["responses"]
    for status, response in responses.items():
        response["description"] = response["description"] or HTTPStatus(int(status)).phrase
        if EVENT_STREAM in response.get("content", ()):
            operation.setdefault("parameters", []).append(_LAST_EVENT_ID)
            _describe_stream(response, _MESSAGES[operation["operationId"]])
    problems = _PROBLEMS if method == "get" else _PROBLEMS | _PROBLEMS_OF_WRITES
    for status, meaning in problems.items():
        content = {PROBLEM_JSON: {"schema": ref("Problem")}}
        responses[status] = {"description": meaning, "content": content}
        if "Retry-After" in meaning:
            responses[status]["headers"] = {"Retry-After": _RETRY_AFTER}
    if method == "post":
        operation.setdefault("parameters", []).append(_IDEMPOTENCY_KEY)


def _describe_stream(response: Schema, messages: dict[str, str]) -> None:
    """In OpenAPI 3.1 a schema is of the whole body, and a generated client would parse it so."""
    kinds = "; ".join(f"`{event}`: `{name}`" for event, name in messages.items())
    response["description"] = f"Each message's `data` is JSON, typed by its `event`. {kinds}."
    response["content"][EVENT_STREAM] = {
        "schema": {"type": "string"},
        "x-messages": {event: ref(name) for event, name in messages.items()},
    }


def _name_shared_enums(node: Any) -> None:
    """Makes every card one type in a generated client, and likewise colours and the rest."""
    for child in (
        node.values() if isinstance(node, dict) else node if isinstance(node, list) else ()
    ):
        _name_shared_enums(child)
    if not isinstance(node, dict) or not isinstance(node.get("enum"), list):
        return
    node.pop("x-spec-enum-id", None)
    words = [word for word in node["enum"] if word is not None]
    for name, shared in ENUMS.items():
        if words == list(shared):
            nullable = None in node.pop("enum")
            node.pop("type", None)
            node |= {"oneOf": [ref(name), {"type": "null"}]} if nullable else ref(name)
            return
