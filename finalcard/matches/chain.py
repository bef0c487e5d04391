"""Events as they are stored: numbered, timed and chained by a hash keyed with the seed."""

import hmac
from collections.abc import Callable, Iterable
from typing import NamedTuple

import orjson

from finalcard.engine.events import Data, Fact
from finalcard.engine.shuffle import keyed_hash

FORMAT = "finalcard-match/1"  # of an export
NO_HASH = "00" * 32


class Entry(NamedTuple):
    seq: int
    type: str
    at: str
    data: Data
    hash: str


def body_of(match_id: str, seq: int, kind: str, at: str, data: Data) -> Data:
    return {"match": match_id, "seq": seq, "type": kind, "at": at, "data": data}


def canonical(value: Data) -> bytes:
    """RFC 8785 for what events hold: ASCII keys and no fractions.

    `verify` uses a general implementation, which is far slower, and so checks this one.
    """
    return orjson.dumps(value, option=orjson.OPT_SORT_KEYS)


def link(seed: bytes, previous: str, body: bytes) -> str:
    return keyed_hash(seed, bytes.fromhex(previous) + body).hex()


def linker(seed: bytes) -> Callable[[bytes, bytes], bytes]:
    """`link` for a whole log, on raw hashes. Preparing the key once halves its cost."""
    keyed = hmac.new(seed, digestmod="sha256")

    def next_hash(previous: bytes, body: bytes) -> bytes:
        hashing = keyed.copy()
        hashing.update(previous + body)
        return hashing.digest()

    return next_hash


def chained(
    events: Iterable[Fact], match_id: str, seed: bytes, seq: int, previous: str, at: str
) -> list[tuple[Entry, bytes]]:
    """Each event as it follows entry `seq`, whose hash is `previous`, with the bytes hashed."""
    links = []
    for number, event in enumerate(events, seq + 1):
        body = canonical(body_of(match_id, number, event.type, at, event.data))
        previous = link(seed, previous, body)
        links.append((Entry(number, event.type, at, event.data, previous), body))
    return links
