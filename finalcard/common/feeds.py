"""A request that stays open. A view makes the feed; the gateway holds it, without a thread."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import orjson

from finalcard.common import db
from finalcard.common.problems import Problem

HOLD = "finalcard.hold"  # the key under which a view leaves a `Hold` in the WSGI environ
HELD = "finalcard.held"  # and the gateway, its count of holds by player and by origin


class Feed(ABC):
    topic: str  # announced on the broker whenever there may be more to read
    token_id: int | None = None  # it ends once this is revoked
    ended = False
    has_more = False  # there is a backlog, which `read` is then asked for on the event loop

    @abstractmethod
    def read(self) -> bytes:
        """Whatever is new since the last read. It may raise `Problem`."""

    def hint(self, subject: str) -> None:  # noqa: B027
        """Gets the word that came with an announcement, if one did. Runs on the event loop."""

    def close(self) -> None:  # noqa: B027
        """The client has hung up on its stream. Runs on the event loop, in a fibre."""

    @classmethod
    def read_all(cls, feeds: Sequence[Self]) -> list[bytes]:
        """Runs on a thread. A kind of feed that many may follow at once shares the work here."""
        return [feed._read_or_end() for feed in feeds]

    def _read_or_end(self) -> bytes:
        try:
            return self.read()
        except (Problem, *db.DATABASE_AWAY):
            self.ended = True  # the client connects again, and is then told why
            return b""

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
