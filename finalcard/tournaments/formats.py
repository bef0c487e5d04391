"""What a tournament's rules imply: its size, its waits, and how much it can tell."""

import math
from collections.abc import Mapping
from datetime import timedelta
from typing import Any

from finalcard.common import problems
from finalcard.common.intervals import Z_95
from finalcard.engine import teams
from finalcard.engine.setup import ImpossibleSetup, Setup
from finalcard.tournaments.models import Entrant, Tournament

DEFAULT_OPTIONS = {"target_score": 0, "turn_seconds": 30, "forfeit_after": 2}
DEFAULT_SEATS, DEFAULT_MATCHES = 2, 100
MOST_MATCHES, MOST_ENTRANTS, MOST_ROUNDS = 2000, 100, 100_000  # the last, over all its entrants
MOST_ABSENCES = 3
OPEN_FOR = timedelta(days=30)
TURNS_TO_RETURN, TIME_TO_CHECK_IN = 3, timedelta(minutes=15)
POINTS_A_ROUND, MOVES_A_ROUND = 40, 30  # roughly, for each seat
GAP = 0.1  # between two scores, for the advice


def options_for(ruleset: str, seats: int, asked: Mapping[str, Any]) -> dict[str, Any]:
    """Every option. Raises 400 unless a match can be played so, and is sure to end."""
    untimed = {"turn_seconds": 0} if asked.get("turn_hours") else {}
    try:
        options = Setup.of(ruleset, [None] * seats, {**DEFAULT_OPTIONS, **untimed, **asked}).options
    except ImpossibleSetup as error:
        raise problems.invalid(error.field, str(error)) from None
    reason = "so that an entrant who stalls holds nobody up."
    if not (options.turn_seconds or options.turn_hours):
        raise problems.invalid("options.turn_seconds", f"A tournament has a turn timer, {reason}")
    if not options.forfeit_after:
        raise problems.invalid("options.forfeit_after", f"It is at least 1 here, {reason}")
    return options.as_data()


def rounds_a_match(tournament: Tournament) -> int:
    return 1 + int(tournament.options["target_score"]) // POINTS_A_ROUND


def moves_a_seat(tournament: Tournament) -> int:
    return MOVES_A_ROUND * rounds_a_match(tournament)


def places(tournament: Tournament) -> int:
    return min(MOST_ENTRANTS, MOST_ROUNDS // (tournament.matches * rounds_a_match(tournament)))


def turn_length(tournament: Tournament) -> timedelta:
    options = tournament.options
    return timedelta(seconds=options["turn_seconds"], hours=options["turn_hours"])


def time_to_come(tournament: Tournament, entrant: Entrant) -> timedelta:
    wait = TURNS_TO_RETURN * turn_length(tournament)
    return max(wait, TIME_TO_CHECK_IN) if entrant.check_in else wait


def margin(tournament: Tournament) -> float:
    """Half the width of an average entrant's interval, once it has played all its matches."""
    return Z_95 * math.sqrt(_variance(tournament) / (tournament.matches + Z_95**2))


def matches_needed(tournament: Tournament, gap: float = GAP) -> int:
    """For the intervals of two scores that are `gap` apart to part. It is rounded up to tens."""
    return 10 * math.ceil(_variance(tournament) * (2 * Z_95 / gap) ** 2 / 10)


def advice(tournament: Tournament) -> str:
    played = f"{tournament.matches:,} {'match' if tournament.matches == 1 else 'matches'}"
    return (
        f"Luck alone can move a score by about {100 * margin(tournament):.0f} points in 100 over"
        f" {played}. Telling apart two scores that are {100 * GAP:.0f} points apart takes about"
        f" {matches_needed(tournament):,} matches each, and {50 * GAP:.0f} points about"
        f" {matches_needed(tournament, GAP / 2):,}."
    )


def _variance(tournament: Tournament) -> float:
    share = len(teams.side(tournament.setup, 0)) / tournament.seats
    return share * (1 - share)
