"""What a player is told of their matches without following each. None of it is a secret."""

from collections.abc import Iterable
from typing import Any, NamedTuple
from uuid import UUID

from finalcard.common import broker, clock
from finalcard.matches.stored import StoredMatch

TURN, MATCH_STARTED, MATCH_ENDED, RULING = TYPES = (
    "turn",
    "match_started",
    "match_ended",
    "ruling",
)


class Alert(NamedTuple):
    player: UUID
    app: UUID | None  # whose player that is
    type: str
    data: dict[str, Any]

    def is_for(self, listener: UUID) -> bool:
        return listener in (self.player, self.app)


def topic(listener: UUID) -> str:
    """For a player or an app. Each hint names the match that it is about."""
    return f"for:{listener.hex}"


def announce(subject: str, alerts: Iterable[Alert]) -> None:
    """`subject` is a match's id, or `RULING`."""
    listeners = {listener for alert in alerts for listener in alert[:2] if listener}
    broker.announce(*[f"{topic(listener)} {subject}" for listener in listeners])


def started(match: StoredMatch) -> list[Alert]:
    return [
        to_seat(match, seats[0], MATCH_STARTED, seats=seats) for seats in _seats_by_player(match)
    ]


def present(match: StoredMatch) -> list[Alert]:
    """Whom the match is waiting for, or how it ended. It waits for nobody who is away."""
    state = match.state
    if match.has_ended:
        result: dict[str, Any] = {"status": state.status, "winners": list(state.winners)}
        if state.resigned:
            result["resigned"] = sorted(state.resigned)
        return to_all(match, MATCH_ENDED, **result)
    if not match.holders[state.turn] or state.turn in state.away:
        return []
    deadline = match.deadline()
    turn = {"seat": state.turn, "version": state.version, "turn_id": state.turn_id}
    return [to_seat(match, state.turn, TURN, **turn, deadline=deadline and clock.stamp(deadline))]


def is_same_turn(one: Alert, other: Alert) -> bool:
    """A rival's call, say, raises the version and leaves the turn as it was."""
    same = all(one.data.get(name) == other.data.get(name) for name in ("turn_id", "deadline"))
    return same and one.type == other.type == TURN


def to_all(match: StoredMatch, kind: str, **data: object) -> list[Alert]:
    return [to_seat(match, seats[0], kind, **data) for seats in _seats_by_player(match)]


def to_seat(match: StoredMatch, number: int, kind: str, **data: object) -> Alert:
    player, details = match.holders[number], match.details_of(number)
    assert player, "A bot is told nothing."
    return Alert(player, details.app, kind, {"match": str(match.id), **data})


def _seats_by_player(match: StoredMatch) -> list[list[int]]:
    return [match.seats_of(player) for player in dict.fromkeys(match.holders) if player]
