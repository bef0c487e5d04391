"""`verify_webhook` agrees with the Standard Webhooks library."""

import json
from datetime import UTC, datetime, timedelta

import httpx
import pytest
from standardwebhooks import Webhook

from finalcard_client import BadWebhook, verify_webhook

SECRET, OTHER = "whsec_" + "QUJD" * 10 + "RUY=", "whsec_" + "WFla" * 8
MESSAGE = {"type": "turn", "data": {"metadata": {"name": "Zoë"}}}
BODY = json.dumps(MESSAGE, ensure_ascii=False).encode()


def signed(secret=SECRET, seconds_ago=0):
    at = datetime.now(UTC) - timedelta(seconds=seconds_ago)
    return {
        "webhook-id": "one",
        "webhook-timestamp": str(int(at.timestamp())),
        "webhook-signature": Webhook(secret).sign("one", at, BODY.decode()),
    }


def test_what_the_library_signs_is_accepted_however_the_headers_are_held():
    headers = signed(seconds_ago=200)

    for held in (headers, httpx.Headers(headers), {k.title(): v for k, v in headers.items()}):
        assert verify_webhook(f"{SECRET}\n", held, BODY) == MESSAGE


def test_one_good_signature_among_several_is_enough():
    headers = signed()
    headers["webhook-signature"] = f"v1a,AAAA v1,AAAA {headers['webhook-signature']}"

    assert verify_webhook(SECRET, headers, BODY) == MESSAGE


@pytest.mark.parametrize(
    ("signing", "change", "body", "cause"),
    [
        ({"secret": OTHER}, {}, BODY, "not this secret's"),
        ({}, {}, BODY + b" ", "not this secret's"),
        ({}, {"webhook-id": "two"}, BODY, "not this secret's"),
        ({"seconds_ago": 400}, {}, BODY, "replay"),
        ({"seconds_ago": -400}, {}, BODY, "replay"),
        ({}, {"webhook-signature": ""}, BODY, "missing"),
        ({}, {"webhook-signature": "v1,é"}, BODY, "malformed"),
        ({}, {"webhook-timestamp": "9" * 5000}, BODY, "malformed"),
        ({}, {"webhook-timestamp": "nan"}, BODY, "malformed"),
    ],
)
def test_anything_else_is_refused_with_its_cause(signing, change, body, cause):
    with pytest.raises(BadWebhook, match=cause):
        verify_webhook(SECRET, signed(**signing) | change, body)


@pytest.mark.parametrize("secret", ["", "whsec_"])
def test_an_empty_secret_is_never_used(secret):
    with pytest.raises(ValueError, match="empty"):
        verify_webhook(secret, signed(), BODY)
