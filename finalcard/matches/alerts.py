"""What a player is told of their matches without following each. None of it is a secret."""

from collections.abc import Iterable
from typing import Annotated, Any, NamedTuple, NotRequired, TypedDict
from uuid import UUID

from finalcard.common import broker, clock
from finalcard.engine import outcomes
from finalcard.engine.declaring import Id, Time
from finalcard.engine.outcomes import Ending, SeatOutcome
from finalcard.engine.state import Status
from finalcard.engine.view import View
from finalcard.matches.stored import StoredMatch

TURN, MATCH_STARTED, MATCH_ENDED, RULING = TYPES = (
    "turn",
    "match_started",
    "match_ended",
    "ruling",
)
INVITED = "invited"  # to a room; no app is told

BROWSERS = UUID(int=0)  # stands for the app, in a row of the outbox that is for Web Push


class AlertData(TypedDict):
    match: Id


class TurnAlert(AlertData):
    seat: int
    version: int
    turn_id: int
    deadline: Time | None
    view: NotRequired[Annotated[View, "With `views`, on a stream: that seat's."]]


class Seated(AlertData):
    seats: Annotated[list[int], "That player's."]


class MatchEndedAlert(AlertData):
    status: Status
    winners: list[int]
    ending: Ending | None
    outcomes: Annotated[list[SeatOutcome | None], "By seat."]
    resigned: NotRequired[Annotated[list[int], "The seats that were given up."]]
    view: NotRequired[Annotated[View, "With `views`, on a stream: that player's."]]


class RulingAlert(AlertData):
    dispute: Id | None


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
        to_seat(match, seats[0], MATCH_STARTED, Seated(match=str(match.id), seats=seats))
        for seats in _seats_by_player(match)
    ]


def present(match: StoredMatch) -> list[Alert]:
    """Whom the match is waiting for, or how it ended. It waits for nobody who is away."""
    state = match.state
    if match.has_ended:
        result = MatchEndedAlert(
            match=str(match.id),
            status=state.status,
            winners=[*state.winners],
            ending=outcomes.ending(state, match.voided),
            outcomes=[outcomes.of_seat(state, seat, match.voided) for seat in range(state.seats)],
        )
        if state.resigned:
            result["resigned"] = sorted(state.resigned)
        return to_all(match, MATCH_ENDED, result)
    if not match.holders[state.turn] or state.turn in state.away:
        return []
    deadline = match.deadline()
    turn: TurnAlert = {
        "match": str(match.id),
        "seat": state.turn,
        "version": state.version,
        "turn_id": state.turn_id,
        "deadline": clock.stamp(deadline) if deadline else None,
    }
    return [to_seat(match, state.turn, TURN, turn)]


def is_same_turn(one: Alert, other: Alert) -> bool:
    """A rival's call, say, raises the version and leaves the turn as it was."""
    same = all(one.data.get(name) == other.data.get(name) for name in ("turn_id", "deadline"))
    return same and one.type == other.type == TURN


def to_all(match: StoredMatch, kind: str, data: AlertData) -> list[Alert]:
    return [to_seat(match, seats[0], kind, data) for seats in _seats_by_player(match)]


def to_seat(match: StoredMatch, number: int, kind: str, data: AlertData) -> Alert:
    player, details = match.holders[number], match.details_of(number)
    assert player, "A bot is told nothing."
    return Alert(player, details.app, kind, dict(data))


def _seats_by_player(match: StoredMatch) -> list[list[int]]:
    return [match.seats_of(player) for player in dict.fromkeys(match.holders) if player]
