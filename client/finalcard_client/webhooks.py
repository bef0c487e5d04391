"""Checking a webhook's signature, as https://www.standardwebhooks.com describes."""

import base64
import hmac
import json
import re
import time
from collections.abc import Iterable
from typing import Protocol

from finalcard_client.errors import BadWebhook
from finalcard_client.types import WebhookMessage

TOLERANCE_SECONDS = 300


class Headers(Protocol):
    def items(self) -> Iterable[tuple[str, str]]: ...


def verify_webhook(secret: str, headers: Headers, body: bytes) -> WebhookMessage:
    """The message in a request, whose `body` must be the very bytes that arrived.

    Raises `BadWebhook` unless it was signed with `secret` within five minutes of now.
    """
    if not (key := base64.b64decode(secret.strip().removeprefix("whsec_"), validate=True)):
        raise ValueError("The webhook's secret is empty.")
    given = {name.lower(): value for name, value in headers.items()}
    id, timestamp, signatures = (
        given.get(f"webhook-{name}", "") for name in ("id", "timestamp", "signature")
    )
    if not (id and signatures and (id + signatures).isascii()):
        raise BadWebhook("Its webhook-id or webhook-signature is missing or malformed.")
    if not re.fullmatch("[0-9]{1,12}", timestamp):
        raise BadWebhook("Its webhook-timestamp is missing or malformed.")
    digest = hmac.digest(key, f"{id}.{timestamp}.".encode() + body, "sha256")
    expected = f"v1,{base64.b64encode(digest).decode()}"
    if not any(hmac.compare_digest(expected, signature) for signature in signatures.split()):
        raise BadWebhook("Its signature is not this secret's.")
    if abs(time.time() - int(timestamp)) > TOLERANCE_SECONDS:
        raise BadWebhook("It is a replay, or one of the two clocks is over five minutes out.")
    return json.loads(body)
