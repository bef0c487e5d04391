"""A request that stays open. A view makes the feed; the gateway holds it, without a thread."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import orjson

HOLD = "finalcard.hold"  # the key under which a view leaves a `Hold` in the WSGI environ
HELD = "finalcard.held"  # and the gateway, its count of holds by player and by origin


class Feed(ABC):
    topic: str  # announced on the broker whenever there may be more to read
    ended = False
    has_more = False  # the last read was only one page of what there is

    @abstractmethod
    def read(self) -> bytes:
        """Whatever is new since the last read. Runs on a thread, and may raise `Problem`."""

    @classmethod
    @abstractmethod
    def sweep(cls, feeds: Sequence[Self]) -> list[Self]:
        """Those of `feeds` that have more to read. It catches announcements that were lost."""


@dataclass(frozen=True, slots=True)
class Hold:
    feed: Feed
    owners: tuple[str, ...]  # whose quotas it counts against
    wait: float | None = None  # a long poll's seconds; None for a stream


def message(data: Any, *, id: int | None = None, event: str | None = None) -> bytes:
    """One Server-Sent Event. JSON has no raw line break, so it is always a single data line."""
    head = b"" if id is None else b"id: %d\n" % id
    if event:
        head += b"event: %s\n" % event.encode()
    return b"%sdata: %s\n\n" % (head, orjson.dumps(data))
