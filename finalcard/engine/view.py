"""The shape of the view, from which its OpenAPI schema is derived.

`visibility.table` fills in a `TableView`. With ids, names and times added, it is a `View`.
"""

from collections.abc import Mapping
from typing import Annotated, Any, NotRequired, TypedDict

from finalcard.engine.cards import Card, Colour
from finalcard.engine.commands import LegalMove
from finalcard.engine.declaring import Format, Named
from finalcard.engine.events import GiveUpReason
from finalcard.engine.options import RulesetName
from finalcard.engine.outcomes import Ending, SeatOutcome
from finalcard.engine.setup import BranchPoint, Day, SeatKind
from finalcard.engine.state import EndedRound, Phase, Status


class SeatResult(TypedDict):
    """What lists of matches repeat of a seat."""

    score: int
    outcome: Annotated[SeatOutcome | None, "As the record has it. Null while the match runs."]
    resigned: NotRequired[Annotated[bool, "Its person has given it up for good."]]
    gave_up: NotRequired[Annotated[GiveUpReason, "How they did so."]]
    moves: Annotated[int, "Made in this person's seat, calls apart. 0 for a bot."]
    stand_in_moves: Annotated[int, "How many of them a stand-in or the timer made."]


class TableSeat(SeatKind, SeatResult):
    away: Annotated[bool, "A bot is playing this person's seat."]
    missed: Annotated[int, "The turns in a row that a stand-in or the timer has played."]
    may_go: Annotated[bool, "Its rivals have given up and only bots remain: to resign is a draw."]
    cards: int
    hand: list[Card] | None


class SeatPlayer(TypedDict):
    id: Annotated[str, Format("uuid")]
    username: Annotated[str | None, "Unique, unlike a seat's `name`. Null for a guest."]
    program: Annotated[bool, "They have said that a program plays for them."]


class SeatView(TableSeat):
    name: str
    player: Annotated[SeatPlayer | None, "Null for a bot or an erased person."]


class _Table(TypedDict):
    version: Annotated[int, "The last event's `seq`."]
    status: Status
    ending: Annotated[Ending | None, "Null while the match runs."]
    practice: bool
    daily: Day | None
    parent: BranchPoint | None
    ruleset: RulesetName
    rules_version: Annotated[int, "Of the rules that it began under. 1 has no forfeits."]
    options: Annotated[Mapping[str, Any], Named("Options")]
    round: int
    direction: Annotated[int, "1 for rising seat numbers, -1 for falling."]
    turn: Annotated[int | None, "Null before the deal and after the end."]
    turn_id: Annotated[int, "Rises with every play, draw, pass and challenge."]
    phase: Phase | None
    top: Card | None
    colour: Colour | None
    debt: int
    draw_pile: int
    drawn: Card | None
    uncalled: int | None
    hurried: Annotated[bool, "The person on turn has been hurried, and must move by `deadline`."]
    seat: int | None
    legal: list[LegalMove]
    last_round: Annotated[EndedRound | None, Named("Round")]
    winners: list[int]
    seed_hash: str
    seed: Annotated[str | None, "Shown once the match is open."]


class TableView(_Table):
    seats: list[TableSeat]


class View(_Table):
    id: Annotated[str, Format("uuid")]
    hash: Annotated[str, "The last event's hash. With `version`, it is your receipt."]
    voided: Annotated[bool, "An admin has ruled that it counts as a draw for all."]
    deadline: Annotated[str | None, Format("date-time"), "When the turn runs out."]
    my_seats: list[int]
    seats: list[SeatView]
    labels: NotRequired[Annotated[list[str], "With `words`: one for each entry of `legal`."]]
    text: NotRequired[Annotated[str, "With `words`: what anyone may know, in a few lines."]]
    hand_text: NotRequired[Annotated[str, "With `words`: a line for each hand that is shown."]]
