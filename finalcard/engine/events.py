"""The facts that a log is made of. Their names and fields are stored, so they never change.

Each is declared here and nowhere else: its fields, their types, and who may see them. A field with
no mark is secret. Redaction and the OpenAPI document are derived from these declarations.
"""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import (
    Annotated,
    Any,
    Generic,
    Literal,
    NamedTuple,
    NotRequired,
    ParamSpec,
    Protocol,
    TypedDict,
    TypeVar,
    cast,
)

from finalcard.engine.blinding import StoredBlinding
from finalcard.engine.cards import Card, Colour
from finalcard.engine.commands import SENDERS, StoredCommand
from finalcard.engine.declaring import BySeat, OneOf, Public, WithHand
from finalcard.engine.setup import SeatKind, StoredSetup
from finalcard.engine.state import Phase

SCHEMA_VERSION = 1

Hands = list[list[Card]]
DrawReason = Literal["turn", "penalty", "starter", "caught", "bluff", "wrong_challenge"]
AbandonReason = Literal["resigned", "idle", "voided", "event_limit"]
GiveUpReason = Literal["resigned", "erased", "timeouts"]


class Common(TypedDict):
    """In every event's data. A command's first event keeps it, for an audit to decide again."""

    v: Public[int]
    command: NotRequired[Public[StoredCommand]]
    by: NotRequired[Public[Annotated[str, OneOf(SENDERS)]]]


class MatchStarted(StoredSetup, StoredBlinding):
    """The rules and seats are fixed."""

    seed_hash: Public[str]


class RoundDealt(TypedDict):
    """Hands are dealt and the starter is turned. `returned` are the wilds that came up first."""

    round: Public[int]
    first: Public[int]
    hands: BySeat[Hands]
    counts: Public[list[int]]
    top: Public[Card]
    colour: Public[Colour]
    pile: list[Card]
    draw_pile: Public[int]
    returned: list[Card]
    shuffles: Public[int]


class TurnStarted(TypedDict):
    """A turn, and its clock, begins."""

    seat: Public[int]
    phase: Public[Phase]


class TurnSkipped(TypedDict):
    """A seat misses its turn."""

    seat: Public[int]


class TurnPassed(TypedDict):
    """A seat passes. `passes` counts those in a row that lead to a blocked round."""

    seat: Public[int]
    passes: Public[int]


class CardPlayed(TypedDict):
    """A card lands. `bluff` comes with a Wild Draw Four that can be challenged."""

    seat: Public[int]
    card: Public[Card]
    colour: Public[Colour]
    jump_in: Public[bool]
    bluff: NotRequired[bool]


class CardsDrawn(TypedDict):
    """A seat draws. A reshuffle splits one draw into two of these."""

    seat: Public[int]
    count: Public[int]
    cards: WithHand[list[Card]]
    reason: Public[DrawReason]


class DrawnCardFitted(TypedDict):
    """The phase becomes `drawn`."""

    seat: Public[int]
    card: WithHand[Card]


class PileReshuffled(TypedDict):
    """The discards under the top card become the draw pile."""

    pile: list[Card]
    draw_pile: Public[int]
    shuffles: Public[int]


class DirectionReversed(TypedDict):
    """Play turns round."""

    direction: Public[int]


class DebtRaised(TypedDict):
    """A seat owes `debt` cards."""

    seat: Public[int]
    added: Public[int]
    debt: Public[int]


class DebtSettled(TypedDict):
    """The debt is gone. What could not be drawn is forgiven."""

    seat: Public[int]
    paid: Public[int]
    forgiven: Public[int]


class ChallengeDecided(TypedDict):
    """A Wild Draw Four is challenged; `upheld` if it was a bluff."""

    seat: Public[int]
    accused: Public[int]
    upheld: Public[bool]


class HandsSwapped(TypedDict):
    """A 7 swaps two hands. `hands` are as they now are."""

    seat: Public[int]
    target: Public[int]
    hands: BySeat[Hands]
    counts: Public[list[int]]


class HandsRotated(TypedDict):
    """A 0 moves every hand on. `hands` are as they now are."""

    seat: Public[int]
    direction: Public[int]
    hands: BySeat[Hands]
    counts: Public[list[int]]


class CallOmitted(TypedDict):
    """A seat is down to one card and is uncalled."""

    seat: Public[int]


class CallMade(TypedDict):
    """A seat calls Final Card."""

    seat: Public[int]
    automatic: Public[bool]


class SeatCaught(TypedDict):
    """An uncalled seat is caught."""

    seat: Public[int]
    catcher: Public[int]


class RoundEnded(TypedDict):
    """A round is scored, and every hand is shown."""

    round: Public[int]
    winner: Public[int]
    winners: Public[list[int]]
    blocked: Public[bool]
    points: Public[int]
    hands: Public[Hands]
    scores: Public[list[int]]


class MatchFinished(TypedDict):
    """The match is won: by `forfeit`, if every other side has given up."""

    winners: Public[list[int]]
    scores: Public[list[int]]
    forfeit: NotRequired[Public[bool]]


class MatchAbandoned(TypedDict):
    """The match ends with no winner. With `resigned`, no person was left to play it."""

    reason: Public[AbandonReason]
    losers: Public[list[int]]
    resigned: NotRequired[Public[bool]]


class SeatLeft(TypedDict):
    """A bot takes a person's seat: for good with `resigned`, which is a loss unless `draw`."""

    seat: Public[int]
    reason: Public[Literal["left", "absent", "hurried", GiveUpReason]]
    resigned: NotRequired[Public[bool]]
    draw: NotRequired[Public[bool]]


class SeatHurried(TypedDict):
    """The person on turn has `grace` seconds to move, or a bot takes their seat."""

    seat: Public[int]
    asker: Public[int]
    grace: Public[int]


class SeatReturned(TypedDict):
    """A person takes their seat back."""

    seat: Public[int]


class SeatTaken(TypedDict):
    """A branch parts from its parent."""

    seat: Public[int]
    seats: Public[list[SeatKind]]


class ClockRestarted(TypedDict):
    """The turn timer starts afresh, or at a slow table with the `seconds` that it is owed."""

    seat: Public[int]
    reason: Public[Literal["outage", "resumed"]]
    seconds: NotRequired[Public[int]]


Fields = ParamSpec("Fields")
Shape = TypeVar("Shape", covariant=True)
SHAPES: dict[str, type] = {}


class Kind(str, Generic[Fields, Shape]):
    """An event's type. It runs as a plain string, but tells mypy the event's fields."""


def _declare(name: str, shape: Callable[Fields, Shape]) -> Kind[Fields, Shape]:
    SHAPES[name] = cast(type, shape)
    return cast(Kind[Fields, Shape], name)


MATCH_STARTED = _declare("match_started", MatchStarted)
ROUND_DEALT = _declare("round_dealt", RoundDealt)
TURN_STARTED = _declare("turn_started", TurnStarted)
TURN_SKIPPED = _declare("turn_skipped", TurnSkipped)
TURN_PASSED = _declare("turn_passed", TurnPassed)
CARD_PLAYED = _declare("card_played", CardPlayed)
CARDS_DRAWN = _declare("cards_drawn", CardsDrawn)
DRAWN_CARD_FITTED = _declare("drawn_card_fitted", DrawnCardFitted)
PILE_RESHUFFLED = _declare("pile_reshuffled", PileReshuffled)
DIRECTION_REVERSED = _declare("direction_reversed", DirectionReversed)
DEBT_RAISED = _declare("debt_raised", DebtRaised)
DEBT_SETTLED = _declare("debt_settled", DebtSettled)
CHALLENGE_DECIDED = _declare("challenge_decided", ChallengeDecided)
HANDS_SWAPPED = _declare("hands_swapped", HandsSwapped)
HANDS_ROTATED = _declare("hands_rotated", HandsRotated)
CALL_OMITTED = _declare("call_omitted", CallOmitted)
CALL_MADE = _declare("call_made", CallMade)
SEAT_CAUGHT = _declare("seat_caught", SeatCaught)
ROUND_ENDED = _declare("round_ended", RoundEnded)
MATCH_FINISHED = _declare("match_finished", MatchFinished)
MATCH_ABANDONED = _declare("match_abandoned", MatchAbandoned)
SEAT_LEFT = _declare("seat_left", SeatLeft)
SEAT_HURRIED = _declare("seat_hurried", SeatHurried)
SEAT_RETURNED = _declare("seat_returned", SeatReturned)
SEAT_TAKEN = _declare("seat_taken", SeatTaken)
CLOCK_RESTARTED = _declare("clock_restarted", ClockRestarted)

Data = dict[str, Any]  # of an event whose type is not yet known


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
Subject = TypeVar("Subject")


def read(event: Fact, kind: Kind[..., Shape]) -> Shape | None:
    """The event's data, typed, if it is of this kind."""
    return cast(Shape, event.data) if event.type == kind else None


def data_of(event: Fact, kind: Kind[..., Shape]) -> Shape:
    """As `read`, for an event that can be of no other kind."""
    if event.type != kind:
        raise ValueError(f"Expected {kind}, not {event.type}.")
    return cast(Shape, event.data)


class Handlers(Generic[Subject]):
    """What to do with each kind of event. mypy holds each handler to its event's fields."""

    def __init__(self) -> None:
        self.by_kind: dict[str, Callable[[Subject, Any], None]] = {}

    def on(
        self, kind: Kind[..., Shape]
    ) -> Callable[[Callable[[Subject, Shape], None]], Callable[[Subject, Any], None]]:
        return partial(self.by_kind.setdefault, kind)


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
