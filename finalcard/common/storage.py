"""Each caller's storage budget: what they may add to the database in a day."""

import math
from typing import NamedTuple, Self
from uuid import UUID

from finalcard.common import limits, problems

# Near enough, with indexes: see the benchmark's `storage` and `keys` parts.
EVENT_BYTES, ROW_BYTES = 380, 200
# New matches stop before the budget is spent, which leaves room to finish those that are running.
SHARE_FOR_STARTING = 0.8


class Payer(NamedTuple):
    player: UUID | None
    origin: str = ""

    @classmethod
    def of(cls, player: UUID | None, origin: str) -> Self:
        """An app that acts as itself is held to the app's limits, and not to one player's."""
        return cls(None if player and origin == limits.origin_of(player) else player, origin)


def charge(payer: Payer, size: int) -> None:
    for rate, who in _budgets(payer):
        limits.add(rate, who, size)


def require_room(payer: Payer, size: int = 0, share: float = 1.0) -> None:
    """Raises 429 unless `size` more bytes fit in that share of the budget."""
    for rate, who in _budgets(payer):
        most = limits.most_for(who, rate.most)
        if (count := limits.add(rate, who, 0)) and count.total + size > most * share:
            whose = "player" if rate is limits.STORED else limits.kind_of(payer.origin)
            detail = f"One {whose} may store {most // 10**6:,} MB in a day"
            if share < 1:
                detail += f", and start matches within the first {share:.0%} of that"
            raise problems.throttled(f"{detail}.", max(1, math.ceil(count.seconds_left)))


def _budgets(payer: Payer) -> list[tuple[limits.Rate, object]]:
    both = ((limits.STORED, payer.player), (limits.ADDRESS_STORED, payer.origin))
    return [(rate, who) for rate, who in both if who]
