"""A match as it is loaded: its latest position, and who sits at it."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from uuid import UUID

from finalcard.common import clock
from finalcard.engine.state import PLAYING, State
from finalcard.matches.position import Position


@dataclass(slots=True)
class StoredMatch:
    id: UUID
    position: Position
    holders: list[UUID | None]  # by seat; None for a bot or an erased person
    names: list[str]
    sealed_until: datetime | None = None
    voided: bool = False
    seen_at: Sequence[datetime] = ()  # by seat: the last sign of life from its holder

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

    def seats_of(self, player: UUID | None) -> list[int]:
        return [seat for seat, holder in enumerate(self.holders) if player and holder == player]


def is_sealed(sealed_until: datetime | None) -> bool:
    return sealed_until is not None and clock.now() < sealed_until


def is_open(status: str, sealed_until: datetime | None) -> bool:
    """Whether a match's secrets may be shown. Its own row is enough, should its log be damaged."""
    return status != PLAYING and not is_sealed(sealed_until)


def topic(match_id: UUID) -> str:
    return f"match:{match_id}"
