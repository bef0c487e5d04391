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
        return self.sealed_until is not None and clock.now() < self.sealed_until

    @property
    def is_open(self) -> bool:
        return self.has_ended and not self.is_sealed

    def seats_of(self, player: UUID | None) -> list[int]:
        return [seat for seat, holder in enumerate(self.holders) if player and holder == player]


def topic(match_id: UUID) -> str:
    return f"match:{match_id}"
