"""Why a match does not count towards a player's rankings, in words for them."""

from collections.abc import Container, Iterable, Mapping
from typing import Annotated, TypedDict
from uuid import UUID

from finalcard.daily import standings
from finalcard.engine.declaring import OneOf
from finalcard.engine.outcomes import FORFEIT
from finalcard.engine.state import ABANDONED
from finalcard.matches.models import Match
from finalcard.matches.stored import StoredMatch
from finalcard.records.models import Result

_WORDS = {
    "practice": "Practice is never ranked.",
    "voided": "An admin voided this match.",
    "tournament": "A tournament's match counts only towards its own standings.",
    "pass_and_play": "Pass and Play is never ranked.",
    "forfeit": "A match that ends by forfeit is on the record, but earns no place or XP.",
    "unfinished": "A Daily Match is ranked only if it is played to the end.",
    "late": "It was not finished by midnight UTC, when the day's deal became public.",
    "left_seat": "The seat was left to a bot during this Daily Match.",
    "stand_in": "A stand-in or the timer made {result.moved_for} of your {result.moves} moves,"
    " which is more than a quarter.",
}
CODES = tuple(_WORDS)
_ASK_THE_LOG = "left_seat, if it was"  # a page's logs are all asked at once


class Unranked(TypedDict):
    code: Annotated[str, OneOf(CODES)]
    detail: Annotated[str, "The reason, in words for the player."]


def in_history(
    matches: Iterable[StoredMatch],
    player: UUID,
    results: Mapping[UUID, Result],
    rated: Container[UUID],
) -> dict[UUID, Unranked]:
    """By match. One that is ranked, or may yet be, is left out."""
    codes = {it.id: _code(it, player, results.get(it.id), it.id in rated) for it in matches}
    of_tournaments = Match.objects.filter(id__in=codes, fixture__isnull=False, voided=False)
    codes |= dict.fromkeys(of_tournaments.values_list("id", flat=True), "tournament")
    return _reasons(codes, results)


def of_attempts(matches: Iterable[StoredMatch]) -> dict[UUID, Unranked]:
    """The same for Daily Matches, whose logs tell it even while they run."""
    codes = {match.id: _code_of_any(match) or _code_of_daily(match) for match in matches}
    return _reasons(codes, {})


def _reasons(
    codes: Mapping[UUID, str | None], results: Mapping[UUID, Result]
) -> dict[UUID, Unranked]:
    unsure = [id for id, code in codes.items() if code == _ASK_THE_LOG]
    known = {id: code for id, code in codes.items() if code in _WORDS}
    known |= dict.fromkeys(standings.with_seat_left(unsure), "left_seat")
    return {
        id: {"code": code, "detail": _WORDS[code].format(result=results.get(id))}
        for id, code in known.items()
    }


def _code(match: StoredMatch, player: UUID, result: Result | None, is_rated: bool) -> str | None:
    if code := _code_of_any(match):
        return code
    if len(match.seats_of(player)) > 1:
        return "pass_and_play"
    if match.state.ending == FORFEIT and not is_rated:
        return "forfeit"
    if result and result.ranked:
        return None
    if match.state.setup.daily:
        code = _code_of_daily(match)
        if code == _ASK_THE_LOG and match.has_ended:  # its result tells, once it is settled
            return "left_seat" if result else None
        return code
    return "stand_in" if result else None


def _code_of_any(match: StoredMatch) -> str | None:
    if match.state.setup.practice:
        return "practice"
    return "voided" if match.voided else None


def _code_of_daily(match: StoredMatch) -> str:
    if match.state.status == ABANDONED:
        return "unfinished"
    if not (standings.ended_on_its_day(match) if match.has_ended else match.is_sealed):
        return "late"
    return _ASK_THE_LOG
