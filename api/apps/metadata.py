"""An app's own JSON, which is kept as text so that it comes back as it was sent."""

import json
from typing import Any

import orjson

from finalcard.common import problems

MOST_BYTES = 2000


def text_in(body: bytes) -> str:
    """Takes a body that is known to be a JSON object with `metadata`."""
    written = orjson.dumps(read_exactly(body)["metadata"])
    if len(written) > MOST_BYTES:
        raise problems.invalid("metadata", f"It may be {MOST_BYTES:,} bytes of JSON at most.")
    return written.decode()


def read_exactly(body: bytes) -> Any:
    """Each number stays the digits that were sent, where a float would round it."""
    digits: Any = orjson.Fragment
    return json.loads(body, parse_int=digits, parse_float=digits, object_pairs_hook=_object)


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    if len(found := dict(pairs)) < len(pairs):
        raise problems.invalid("body", "An object in it has the same name twice.")
    return found
