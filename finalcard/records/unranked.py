"""Why a match does not count towards a player's rankings, in words for them."""

from typing import NamedTuple
from uuid import UUID

from finalcard.daily import standings
from finalcard.engine.state import ABANDONED
from finalcard.matches.stored import StoredMatch
from finalcard.records.models import Result

_WORDS = {
    "practice": "Practice is never ranked.",
    "voided": "An admin voided this match.",
    "pass_and_play": "Pass and Play is never ranked.",
    "unfinished": "A Daily Match is ranked only if it is played to the end.",
    "late": "It was not finished by midnight UTC, when the day's deal became public.",
    "left_seat": "The seat was left to a bot during this Daily Match.",
    "stand_in": "A stand-in or the timer made {result.moved_for} of your {result.moves} moves,"
    " which is more than a quarter.",
}
CODES = tuple(_WORDS)


class Reason(NamedTuple):
    code: str
    detail: str


def reason(match: StoredMatch, player: UUID, result: Result | None) -> Reason | None:
    """None if the match is ranked, or may yet be."""
    code = _code(match, player, result)
    return Reason(code, _WORDS[code].format(result=result)) if code else None


def of_attempt(match: StoredMatch) -> Reason | None:
    """The same for a Daily Match, whose log tells it even while it runs."""
    code = _code_of_any(match) or _code_of_daily(match)
    return Reason(code, _WORDS[code]) if code else None


def _code(match: StoredMatch, player: UUID, result: Result | None) -> str | None:
    if code := _code_of_any(match):
        return code
    if len(match.seats_of(player)) > 1:
        return "pass_and_play"
    if result and result.ranked:
        return None
    if match.state.setup.daily:
        return _code_of_daily(match)
    return "stand_in" if result else None


def _code_of_any(match: StoredMatch) -> str | None:
    if match.state.setup.practice:
        return "practice"
    return "voided" if match.voided else None


def _code_of_daily(match: StoredMatch) -> str | None:
    if match.state.status == ABANDONED:
        return "unfinished"
    if not (standings.ended_on_its_day(match) if match.has_ended else match.is_sealed):
        return "late"
    return "left_seat" if standings.seat_was_left(match) else None
