"""What a fault run gathers. Times are `time.time()`, the clock that the service stamps with."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

from replays.verify import Receipt

Json = dict[str, Any]
NO_ANSWER = 0  # in place of a status


class Outage(NamedTuple):
    fault: str
    began: float
    mended: float  # when the part was started again
    recovered: float | None  # when /healthz was 200 and a bot had moved; None if that never came
    seemed_healthy: bool  # /healthz was 200 just before the mending


class Setback(NamedTuple):
    """A request that was neither carried out nor refused by the rules."""

    request: str
    sent: float
    ended: float
    status: int
    retry_after: str | None = None


class Acknowledged(NamedTuple):
    """A command that was answered with 200."""

    command: Json  # as its first event stores it
    first_seq: int
    receipt: Receipt
    overtime: bool = False  # it was stored after the deadline that its player had been shown


@dataclass
class Played:
    """One match: what its client was told at the time, and what the service held afterwards."""

    id: str
    acknowledged: list[Acknowledged] = field(default_factory=list)
    repeats: list[tuple[Receipt, Receipt | None]] = field(default_factory=list)  # first, again
    views: list[Receipt] = field(default_factory=list)
    streamed: list[Json] | None = None  # None if nobody followed it
    resumptions: int = 0

    status: str = ""
    events: list[Json] = field(default_factory=list)  # as its client may see them
    hashes: list[str] = field(default_factory=list)
    export: bytes = b""


@dataclass
class Evidence:
    outages: list[Outage] = field(default_factory=list)
    matches: list[Played] = field(default_factory=list)
    setbacks: list[Setback] = field(default_factory=list)
    recovered_answers: list[str] = field(default_factory=list)  # retries of what had been stored
    bot_moved_at: float = 0.0
    mishaps: list[str] = field(default_factory=list)  # a client or a part that stopped by itself

    keys: list[str] = field(default_factory=list)
    stored_matches: set[str] = field(default_factory=set)
    unsettled: set[str] = field(default_factory=set)
    records: dict[str, list[str]] = field(default_factory=dict)  # each cache's rows
    rebuilt: dict[str, list[str]] = field(default_factory=dict)
