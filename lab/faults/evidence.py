"""What a fault run gathers. Times are `time.time()`, the clock that the service stamps with."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

from replays.verify import Receipt

Json = dict[str, Any]
NO_ANSWER = 0  # in place of a status


class Probe(NamedTuple):
    """A look at a page, a static file or /healthz."""

    path: str
    sent: float
    ended: float
    status: int


class Outage(NamedTuple):
    fault: str
    began: float
    mended: float  # when the part was started again
    recovered: float | None  # when /healthz was 200 and a bot had moved; None if that never came
    seemed_healthy: bool  # /healthz was 200 just before the mending
    # The rest is for stalls.
    is_long: bool = False  # longer than any deadline, so the service must have noticed
    victim: str | None = None  # the one client that it touches, if it is not all
    probes: tuple[Probe, ...] = ()
    causes: frozenset[str] = frozenset()  # those that the service logged

    def covers(self, moment: float) -> bool:
        return self.began <= moment <= self.mended


class Setback(NamedTuple):
    """A request that was neither carried out nor refused by the rules."""

    request: str
    sent: float
    ended: float
    status: int
    retry_after: str | None = None
    who: str = ""


class Timed(NamedTuple):
    """Any request. Its `seconds` leave out the time that a long poll asked to wait."""

    request: str
    sent: float
    seconds: float
    who: str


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
    token: str = ""  # of the client that started it
    is_waiting: bool = False  # it is running, and no turn timer lets its person dawdle
    acknowledged: list[Acknowledged] = field(default_factory=list)
    repeats: list[tuple[Receipt, Receipt | None]] = field(default_factory=list)  # first, again
    views: list[Receipt] = field(default_factory=list)
    streamed: list[Json] | None = None  # None if nobody followed it
    resumptions: int = 0

    status: str = ""
    events: list[Json] = field(default_factory=list)  # as its client may see them
    hashes: list[str] = field(default_factory=list)
    export: bytes = b""
    export_before: bytes = b""  # its compaction, if one was read in time


@dataclass
class Gathering:
    """One room. Chat is (seq, text)."""

    code: str
    token: str  # its host's
    said: list[tuple[int, str]] = field(default_factory=list)
    streamed: list[int] = field(default_factory=list)
    kept: list[tuple[int, str]] = field(default_factory=list)


@dataclass
class Evidence:
    outages: list[Outage] = field(default_factory=list)
    matches: list[Played] = field(default_factory=list)
    rooms: list[Gathering] = field(default_factory=list)
    requests: list[Timed] = field(default_factory=list)
    setbacks: list[Setback] = field(default_factory=list)
    recovered_answers: list[str] = field(default_factory=list)  # retries of what had been stored
    bot_moved_at: float = 0.0
    mishaps: list[str] = field(default_factory=list)  # a client or a part that stopped by itself
    skipped: dict[str, str] = field(default_factory=dict)  # faults that cannot be made, and why
    checkpoints: list[str] = field(default_factory=list)  # at the start, each recovery and the end

    leaves: list[str] = field(default_factory=list)
    keys: list[str] = field(default_factory=list)
    stored_matches: set[str] = field(default_factory=set)
    stored_rooms: set[str] = field(default_factory=set)
    unsettled: set[str] = field(default_factory=set)
    packed_in_play: int = 0
    unpacked: set[str] = field(default_factory=set)
    records: dict[str, list[str]] = field(default_factory=dict)  # each cache's rows
    rebuilt: dict[str, list[str]] = field(default_factory=dict)

    def requests_during(self, outage: Outage) -> list[Timed]:
        return [
            request
            for request in self.requests
            if request.sent <= outage.mended and outage.began <= request.sent + request.seconds
        ]

    def refusals_during(self, outage: Outage) -> list[Setback]:
        return [s for s in self.setbacks if s.status == 503 and outage.covers(s.ended)]
