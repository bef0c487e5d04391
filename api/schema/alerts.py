"""The messages of `/me/stream` and `/app/stream`, and the webhook that carries the latter."""

from api.schema.declared import Schema, component, components, enum, ref
from finalcard.integrations.messages import SHAPES, ForApp, Payload

_SIGNATURE_HEADERS = {
    "webhook-id": "The same on every try.",
    "webhook-timestamp": "When this try was sent, in Unix seconds.",
    "webhook-signature": "One for each secret, as https://www.standardwebhooks.com describes.",
}


# The name of each message's schema.
MINE = {kind: shape.__name__ for kind, shape in SHAPES.items()}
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
                {"in": "header", "name": name, "required": True, "schema": {"type": "string"}}
                | {"description": meaning}
                for name, meaning in _SIGNATURE_HEADERS.items()
            ],
            "requestBody": {
                "required": True,
                "content": {"application/json": {"schema": ref("WebhookMessage")}},
            },
            "responses": {
                "2XX": {"description": "It has arrived."},
                "410": {"description": "Nothing more is sent until the webhook is resumed."},
                "429": {"description": "Nothing is sent for as long as `Retry-After` asks."},
                "4XX": {"description": "Like any other answer, or none: it will be sent again."},
            },
        }
    }
}


def schemas() -> Schema:
    found, sent = components(*SHAPES.values()), []
    for kind, name in OF_APPS.items():
        found[name] = component(SHAPES[kind], ForApp)
        payload = component(Payload) | {"title": f"Webhook{MINE[kind].removesuffix('Alert')}"}
        payload["properties"] |= {"type": enum((kind,)), "data": ref(name)}
        sent.append(payload)
    return found | {"WebhookMessage": {"oneOf": sent}}
