"""The messages of `/me/stream` and `/app/stream`, and the webhook that carries the latter."""

from api.schema.declared import Schema, enum, object_of, or_null, ref
from finalcard.matches import alerts

_ID, _TIME = {"type": "string", "format": "uuid"}, {"type": "string", "format": "date-time"}
_NUMBER, _TEXT = {"type": "integer"}, {"type": "string"}
_SEATS = {"type": "array", "items": _NUMBER}
_FIELDS: dict[str, Schema] = {
    alerts.TURN: {
        "seat": _NUMBER,
        "version": _NUMBER,
        "turn_id": _NUMBER,
        "deadline": or_null(_TIME),
    },
    alerts.MATCH_STARTED: {
        "seats": _SEATS | {"description": "That player's."},
        "room": or_null(_TEXT) | {"description": "Its code."},
    },
    alerts.MATCH_ENDED: {"status": ref("Status"), "winners": _SEATS},
    alerts.RULING: {"dispute": or_null(_ID)},
}
_SOMETIMES: dict[str, Schema] = {
    alerts.MATCH_ENDED: {"resigned": _SEATS | {"description": "These lose, whoever has won."}},
}
_FOR_APPS = {
    "player": _TEXT | {"description": "The app's own id for the player."},
    "metadata": {"description": "Whatever the app gave the match, or null."},
}
_SIGNATURE_HEADERS = {
    "webhook-id": "The same on every try.",
    "webhook-timestamp": "When this try was sent, in Unix seconds.",
    "webhook-signature": "As https://www.standardwebhooks.com describes.",
}


def _word(kind: str) -> str:
    return kind.title().replace("_", "")


# The name of each message's schema.
MINE = {kind: f"{_word(kind)}Alert" for kind in alerts.TYPES}
OF_APPS = {kind: f"App{name}" for kind, name in MINE.items()}

WEBHOOKS = {
    "message": {
        "post": {
            "operationId": "receive_webhook",
            "summary": "Receive webhook",
            "description": "An app's webhook gets each message of `/app/stream`, at least once.",
            "tags": ["app"],
            "security": [],
            "parameters": [
                {"in": "header", "name": name, "required": True, "schema": _TEXT}
                | {"description": meaning}
                for name, meaning in _SIGNATURE_HEADERS.items()
            ],
            "requestBody": {
                "required": True,
                "content": {"application/json": {"schema": ref("WebhookMessage")}},
            },
            "responses": {
                "2XX": {"description": "It has arrived."},
                "4XX": {"description": "Like any other answer, or none: it will be sent again."},
            },
        }
    }
}


def schemas() -> Schema:
    found: Schema = {}
    for kind in alerts.TYPES:
        fields, sometimes = {"match": _ID} | _FIELDS[kind], _SOMETIMES.get(kind, {})
        found[MINE[kind]] = object_of(fields, sometimes)
        found[OF_APPS[kind]] = object_of(fields | _FOR_APPS, sometimes)
    sent = [
        object_of({"type": enum((kind,)), "timestamp": _TIME, "data": ref(name)}, {})
        | {"title": f"Webhook{_word(kind)}"}
        for kind, name in OF_APPS.items()
    ]
    return found | {"WebhookMessage": {"oneOf": sent}}
