"""Adds what holds for every route to the OpenAPI document, so that no view repeats it."""

import json
from http import HTTPStatus
from typing import Any

from drf_spectacular import openapi
from drf_spectacular.extensions import OpenApiAuthenticationExtension
from rest_framework.serializers import JSONField

from api.schema import alerts, answers, events, narrowing, problems, streams
from api.schema.declared import ENUMS, Schema, enum, ref
from api.shared.fields import Body
from api.shared.holding import EVENT_STREAM
from finalcard.players.idempotency import MAX_KEY_LENGTH

_IDEMPOTENCY_KEY = {
    "in": "header",
    "name": "Idempotency-Key",
    "description": "A repeat within 24 hours has no second effect, and gets the first answer.",
    "schema": {"type": "string", "minLength": 1, "maxLength": MAX_KEY_LENGTH},
}


class AutoSchema(answers.AnswersSchema):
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
        if type(field) is JSONField:  # a subclass says what it holds
            schema.pop("oneOf", None)  # "anything, or null", of which null would fit both
        return schema


class BearerScheme(OpenApiAuthenticationExtension):
    target_class = "api.shared.auth.BearerToken"
    name = "token"

    def get_security_definition(self, auto_schema: openapi.AutoSchema) -> Schema:
        return {"type": "http", "scheme": "bearer"}


class TicketScheme(OpenApiAuthenticationExtension):
    target_class = "api.shared.auth.StreamTicket"
    name = "ticket"

    def get_security_definition(self, auto_schema: openapi.AutoSchema) -> Schema:
        return {"type": "apiKey", "in": "query", "name": "ticket"}


def without_trailing_slashes(endpoints: list[Any]) -> list[Any]:
    return [
        (path, *rest)
        for path, *rest in endpoints
        if path.startswith("/api/v1/") and not path.endswith("/")
    ]


def add_conventions(result: Schema, generator: Any, **_generation: Any) -> Schema:
    schemas = result["components"]["schemas"]
    _name_shared_enums(result)
    schemas |= answers.schemas(generator.endpoints)
    schemas |= {name: enum(words) for name, words in ENUMS.items()}
    schemas |= {"Problem": problems.PROBLEM, "ProblemCode": problems.PROBLEM_CODE}
    schemas |= streams.schemas()
    schemas |= events.schemas(schemas["Options"]) | alerts.schemas()
    for name, cases in narrowing.CASES.items():
        schemas[name] = narrowing.by_type(schemas[name], cases)
    for schema in schemas.values():
        _put_defaults_in_words(schema)
    for operations in result["paths"].values():
        for method, operation in operations.items():
            _complete(method, operation)
    result["webhooks"] = alerts.WEBHOOKS
    result["servers"] = [{"url": "/", "description": "The service that gave you this document."}]
    return result


def _complete(method: str, operation: Schema) -> None:
    operation["summary"] = operation["operationId"].replace("_", " ").capitalize()
    for status, response in operation["responses"].items():
        response["description"] = response["description"] or HTTPStatus(int(status)).phrase
        if EVENT_STREAM in response.get("content", ()):
            streams.describe(operation, response)
    operation["responses"] |= problems.responses(method)
    if method == "post":
        operation.setdefault("parameters", []).append(_IDEMPOTENCY_KEY)


def _put_defaults_in_words(schema: Schema) -> None:
    """openapi-typescript takes a field that has a `default` to be required, even in a request."""
    for field in schema.get("properties", {}).values():
        if "default" in field:
            default = f"The default is `{json.dumps(field.pop('default'))}`."
            field["description"] = f"{field.get('description', '')} {default}".lstrip()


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
