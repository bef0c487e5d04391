"""Who won each match of a list, and by what. It tells only what anyone may know."""

from collections.abc import Sequence
from typing import NamedTuple

from finalcard.daily import days
from finalcard.daily.models import Standing
from finalcard.engine import outcomes
from finalcard.engine.state import State
from finalcard.matches import snapshots
from finalcard.matches.models import Match

_GIVING_UP = {"resigned": "resigned", "erased": "erased", "timeouts": "missed too many turns"}


class Score(NamedTuple):
    name: str
    points: int
    outcome: str | None
    by_forfeit: bool
    gave_up: str
    moves: int
    stand_in_moves: int


def beside(matches: Sequence[Match]) -> list[tuple[Match, list[Score]]]:
    """A sealed match shows its line in the standings, if it has one; a damaged one, nothing."""
    ids = [match.id for match in matches]
    ranked = set(Standing.objects.filter(match_id__in=ids).values_list("match_id", flat=True))
    listed = []
    for match, stored in zip(matches, snapshots.read_all(ids), strict=True):
        scores = []
        if stored and (not stored.is_sealed or match.id in ranked):
            scores = [
                _score(name, stored.state, seat, match.voided)
                for seat, name in enumerate(stored.names)
                if not stored.is_sealed or seat == days.SEAT
            ]
        listed.append((match, scores))
    return listed


def _score(name: str, state: State, seat: int, voided: bool) -> Score:
    return Score(
        name,
        state.scores[seat],
        outcomes.of_seat(state, seat, voided),
        outcomes.ending(state, voided) == outcomes.FORFEIT,
        _GIVING_UP[outcomes.how_given_up(state, seat)] if seat in state.resigned else "",
        state.moves[seat],
        state.moved_for[seat],
    )
