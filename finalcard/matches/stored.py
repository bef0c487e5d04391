"""A match as it is loaded: its latest position, and who sits at it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from typing import NamedTuple
from uuid import UUID

from finalcard.common import clock
from finalcard.common.storage import Payer
from finalcard.engine.state import PLAYING, State
from finalcard.matches.position import Position

_NOBODY = Payer(None)


class Details(NamedTuple):
    """Of a seat's holder. These are a guest's."""

    username: str | None = None
    program: bool = False
    app: UUID | None = None
    ref: str = ""
    has_push: bool = False


_GUEST = Details()


class Basis(NamedTuple):
    """Tells whether a match is still as it was loaded, which its version alone does not."""

    digest: str  # of the snapshot's bytes
    roster: int  # of the seats' names, their holders, and what kind of player each is


class Mark(NamedTuple):
    """While this is the same, so is every view of a running match."""

    version: int
    roster: int | None
    ahead: timedelta


@dataclass(slots=True)
class StoredMatch:
    id: UUID
    position: Position
    holders: list[UUID | None]  # by seat; None for a bot or an erased person
    names: list[str]
    sealed_until: datetime | None = None
    voided: bool = False
    seen_at: Sequence[datetime] = ()  # by seat: the last sign of life from its holder
    details: Mapping[int, Details] = field(default_factory=dict)  # by seat, where not a guest's
    ahead: timedelta = timedelta()  # how far the log's times are ahead of the clock
    creator: UUID | None = None
    payer: Payer = _NOBODY  # whoever started it pays for what bots and timers store
    basis: Basis | None = None  # None while its row is locked

    @property
    def state(self) -> State:
        return self.position.state

    @property
    def has_ended(self) -> bool:
        return self.state.status != PLAYING

    @property
    def is_sealed(self) -> bool:
        return is_sealed(self.sealed_until)

    @property
    def is_open(self) -> bool:
        return is_open(self.state.status, self.sealed_until)

    @property
    def mark(self) -> Mark:
        return Mark(self.state.version, self.basis.roster if self.basis else None, self.ahead)

    def read_clock(self) -> str:
        """The time for its next event. A log's times never run backwards.

        A match that moved while the clock ran fast cannot go back with it, and must not wait for it
        to catch up. So from then on it keeps a time of its own, which is `ahead` of the clock.
        """
        now = clock.now() + self.ahead
        if (at := clock.stamp(now)) >= self.position.at:
            return at
        if (lead := clock.parse(self.position.at) - now) > clock.TOLERANCE:
            self.ahead += lead
        return self.position.at

    def deadline(self, position: Position | None = None) -> datetime | None:
        """By the clock, and not in the log's terms."""
        deadline = (position or self.position).deadline
        return deadline and deadline - self.ahead

    def details_of(self, seat: int) -> Details:
        return self.details.get(seat, _GUEST)

    def seats_of(self, player: UUID | None) -> list[int]:
        return [seat for seat, holder in enumerate(self.holders) if player and holder == player]


def is_sealed(sealed_until: datetime | None) -> bool:
    return sealed_until is not None and clock.now() < sealed_until


def is_open(status: str, sealed_until: datetime | None) -> bool:
    """Whether a match's secrets may be shown. Its own row is enough, should its log be damaged."""
    return status != PLAYING and not is_sealed(sealed_until)


def topic(match_id: UUID) -> str:
    return f"match:{match_id}"
