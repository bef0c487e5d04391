"""Who won each match of a list, and by what. It tells only what anyone may know."""

from collections.abc import Sequence
from typing import NamedTuple

from finalcard.daily import days
from finalcard.daily.models import Standing
from finalcard.engine import outcomes
from finalcard.engine.state import State
from finalcard.matches import snapshots
from finalcard.matches.models import Match


class Score(NamedTuple):
    name: str
    points: int
    won: bool


def beside(matches: Sequence[Match]) -> list[tuple[Match, list[Score]]]:
    """A sealed match shows its line in the standings, if it has one; a damaged one, nothing."""
    ids = [match.id for match in matches]
    ranked = set(Standing.objects.filter(match_id__in=ids).values_list("match_id", flat=True))
    listed = []
    for match, stored in zip(matches, snapshots.read_all(ids), strict=True):
        scores = []
        if stored and (not stored.is_sealed or match.id in ranked):
            state = stored.state
            scores = [
                Score(
                    _named(name, state, seat),
                    state.scores[seat],
                    outcomes.of_seat(state, seat, match.voided) == outcomes.WIN,
                )
                for seat, name in enumerate(stored.names)
                if not stored.is_sealed or seat == days.SEAT
            ]
        listed.append((match, scores))
    return listed


def _named(name: str, state: State, seat: int) -> str:
    if seat in state.resigned:
        return f"{name}'s stand-in"
    return f"{name} with a stand-in" if state.moved_for[seat] else name
