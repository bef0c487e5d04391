"""The facts that a log is made of. Their names and fields are stored, so they never change.

Every event's data has `v`, its schema version. The first event that a command causes also has
`command` and `by`, so that an audit can decide it again.
"""

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple, Protocol, TypeVar

SCHEMA_VERSION = 1

MATCH_STARTED = "match_started"
ROUND_DEALT = "round_dealt"
TURN_STARTED = "turn_started"
TURN_SKIPPED = "turn_skipped"
TURN_PASSED = "turn_passed"
CARD_PLAYED = "card_played"
CARDS_DRAWN = "cards_drawn"
DRAWN_CARD_FITTED = "drawn_card_fitted"
PILE_RESHUFFLED = "pile_reshuffled"
DIRECTION_REVERSED = "direction_reversed"
DEBT_RAISED = "debt_raised"
DEBT_SETTLED = "debt_settled"
CHALLENGE_DECIDED = "challenge_decided"
HANDS_SWAPPED = "hands_swapped"
HANDS_ROTATED = "hands_rotated"
CALL_OMITTED = "call_omitted"
CALL_MADE = "call_made"
SEAT_CAUGHT = "seat_caught"
ROUND_ENDED = "round_ended"
MATCH_FINISHED = "match_finished"
MATCH_ABANDONED = "match_abandoned"
SEAT_LEFT = "seat_left"
SEAT_RETURNED = "seat_returned"
SEAT_TAKEN = "seat_taken"
CLOCK_RESTARTED = "clock_restarted"

Data = dict[str, Any]


class Event(NamedTuple):
    type: str
    data: Data


class Fact(Protocol):
    """An event, stored or not."""

    @property
    def type(self) -> str: ...

    @property
    def data(self) -> Data: ...


F = TypeVar("F", bound=Fact)


def opens_command(event: Fact) -> bool:
    return "command" in event.data


def by_command(events: Iterable[F]) -> Iterator[list[F]]:
    """The events in groups, one for each command."""
    group: list[F] = []
    for event in events:
        if group and opens_command(event):
            yield group
            group = []
        group.append(event)
    if group:
        yield group
