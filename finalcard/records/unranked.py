"""Why a match does not count towards a player's rankings, in words for them."""

from typing import NamedTuple
from uuid import UUID

from finalcard.daily import standings
from finalcard.engine.state import FINISHED
from finalcard.matches.stored import StoredMatch
from finalcard.records.models import Result

_WORDS = {
    "practice": "Practice is never ranked.",
    "voided": "An admin voided this match.",
    "pass_and_play": "Pass and Play is never ranked.",
    "unfinished": "A Daily Match is ranked only if it is played to the end.",
    "late": "It finished after midnight UTC, when the day's deal was public.",
    "left_seat": "A bot took your seat in this Daily Match.",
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


def _code(match: StoredMatch, player: UUID, result: Result | None) -> str | None:
    setup = match.state.setup
    if setup.practice:
        return "practice"
    if match.voided:
        return "voided"
    if len(match.seats_of(player)) > 1:
        return "pass_and_play"
    if result is None or result.ranked:
        return None
    if not setup.daily:
        return "stand_in"
    if match.state.status != FINISHED:
        return "unfinished"
    return "left_seat" if standings.ended_on_its_day(match) else "late"
