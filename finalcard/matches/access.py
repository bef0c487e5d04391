"""The one gate: which seat a caller may look through, or play."""

from typing import Literal
from uuid import UUID

from finalcard.common import problems
from finalcard.engine import seating
from finalcard.engine.visibility import ALL, Viewer
from finalcard.matches.stored import StoredMatch

SPECTATOR: Literal["none"] = "none"
# What a request asks for. None leaves it to the default: the caller's only seat.
SeatAsked = int | Literal["all", "none"] | None


def viewer_for(match: StoredMatch, player: UUID | None, asked: SeatAsked) -> Viewer:
    held = _unsealed_seats(match, player)
    if asked is None:
        return held[0] if len(held) == 1 else None
    if asked == "none":
        return None
    if asked == "all":
        require_open(match, "Every hand")
        return ALL
    if not (match.is_open and asked < match.state.seats):
        _require_held(match, held, asked)
    return asked


def seat_to_play(match: StoredMatch, player: UUID, asked: int | None) -> int:
    seats = seats_to_play(match, player, asked)
    if len(seats) > 1:
        raise problems.invalid("seat", "You hold several seats, so say which one.")
    return seats[0]


def seats_to_play(match: StoredMatch, player: UUID, asked: int | None) -> list[int]:
    """The seat asked for, or else all of the player's."""
    held = _unsealed_seats(match, player)
    if not held:
        raise problems.forbidden("You have no seat in this match.", "not_your_seat")
    if asked is None:
        return held
    _require_held(match, held, asked)
    return [asked]


def made_for_bots(match: StoredMatch, player: UUID) -> bool:
    """Whether `player` started this match, and no person has a seat in it."""
    return match.creator == player and not seating.people(match.state)


def require_open(match: StoredMatch, what: str) -> None:
    """`what` begins a sentence, such as "The export"."""
    if match.is_sealed:
        raise problems.forbidden(f"{what} is sealed until the day ends in UTC.", "sealed")
    if not match.has_ended:
        raise problems.forbidden(f"{what} is kept back until the match has ended.")


def _unsealed_seats(match: StoredMatch, player: UUID | None) -> list[int]:
    held = match.seats_of(player)
    if not held and match.is_sealed:
        raise problems.forbidden("Today's Daily Matches are sealed until midnight UTC.", "sealed")
    return held


def _require_held(match: StoredMatch, held: list[int], seat: int) -> None:
    if seat >= match.state.seats:
        raise problems.invalid("seat", f"This match has seats 0 to {match.state.seats - 1}.")
    if seat not in held:
        raise problems.forbidden(f"Seat {seat} is not yours.", "not_your_seat")
