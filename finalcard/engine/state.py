"""Everything true of a match at one moment, secrets included."""

from dataclasses import dataclass, fields
from operator import attrgetter
from typing import Annotated, TypedDict

from finalcard.engine.cards import Card, Cards, fitting
from finalcard.engine.declaring import OneOf
from finalcard.engine.options import Options
from finalcard.engine.setup import Setup

PLAYING, FINISHED, ABANDONED = STATUSES = ("playing", "finished", "abandoned")
PLAY, DRAWN, PENALTY = PHASES = ("play", "drawn", "penalty")
Status = Annotated[str, OneOf(STATUSES)]
Phase = Annotated[str, OneOf(PHASES)]

NOT_STARTED = Setup("", Options(), ())


class EndedRound(TypedDict):
    round: int
    first_seq: int
    last_seq: int
    winner: int
    winners: Annotated[list[int], "The winner and its teammates."]
    blocked: bool
    points: int
    hands: list[list[Card]]
    scores: list[int]


@dataclass(slots=True)
class State:
    """Only `evolve` assigns to a state. No field's value is ever mutated, so copies are cheap."""

    seed: bytes
    setup: Setup = NOT_STARTED
    version: int = 0
    status: str = PLAYING
    scores: tuple[int, ...] = ()
    away: tuple[int, ...] = ()
    resigned: tuple[int, ...] = ()  # each is away too, for good
    timed_out: tuple[int, ...] = ()  # those of them who missed `forfeit_after` turns
    erased: tuple[int, ...] = ()  # those of them who erased themselves
    excused: tuple[int, ...] = ()  # those who gave up after their rivals had, and so draw
    winners: tuple[int, ...] = ()
    losers: tuple[int, ...] = ()
    ending: str | None = None
    last_round: EndedRound | None = None
    turn_id: int = 1

    # By seat, and only for people's. A call is not counted as a move.
    moves: tuple[int, ...] = ()
    moved_for: tuple[int, ...] = ()  # those that a stand-in or the timer made
    missed: tuple[int, ...] = ()  # the turns in a row that they played
    turn_missed: bool = False  # this turn is already among them
    hurried: int = 0  # the seconds that the person on turn has been given

    round: int = 0
    round_seq: int = 0  # the event that dealt this round
    first: int = 0
    shuffles: int = 0
    hands: tuple[Cards, ...] = ()
    pile: Cards = ()  # top card first
    discards: Cards = ()  # top card last
    colour: str = ""
    direction: int = 1
    turn: int = 0
    phase: str = PLAY
    drawn: Card | None = None
    debt: int = 0
    uncalled: int | None = None
    passes: int = 0
    last_player: int = 0
    bluff: bool = False  # of the top card, when it is a Wild Draw Four

    def copy(self) -> "State":
        return State(*_every_field(self))

    @property
    def options(self) -> Options:
        return self.setup.options

    @property
    def seats(self) -> int:
        return len(self.hands)

    @property
    def top(self) -> Card:
        return self.discards[-1]

    @property
    def fitting(self) -> frozenset[Card]:
        return fitting(self.discards[-1], self.colour)

    def after(self, seat: int) -> int:
        """The next seat in the direction of play."""
        return (seat + self.direction) % len(self.hands)


_every_field = attrgetter(*(field.name for field in fields(State)))
