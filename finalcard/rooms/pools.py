"""The pools: fixed kinds of table at which strangers meet. They are few, so that they fill."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Annotated, Any

from finalcard.engine.declaring import OneOf
from finalcard.engine.setup import Setup


@dataclass(frozen=True, slots=True)
class Pool:
    """Matches and ratings are stored under its `id`, so other rules need another id."""

    id: str
    name: str
    seats: int
    ruleset: str
    options: Mapping[str, Any]  # those that differ from the rule set's

    def setup(self, levels: Sequence[str | None] | None = None, **rest: Any) -> Setup:
        """`levels` has a bot's level or None for each seat. The default is a table of people."""
        return Setup.of(self.ruleset, levels or [None] * self.seats, self.options, **rest)


_CLOCK = {"turn_seconds": 15, "forfeit_after": 3}

# Each target takes two or three rounds. One round is mostly luck, and 500 points take an hour.
POOLS = {
    pool.id: pool
    for pool in (
        Pool("duel", "Duel", 2, "final_card", {"target_score": 50, **_CLOCK}),
        Pool("four", "Table of four", 4, "final_card", {"target_score": 100, **_CLOCK}),
    )
}
PoolId = Annotated[str, OneOf(tuple(POOLS))]
