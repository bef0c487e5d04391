"""A result to paste into a chat. It says no more of the deal than a line of the standings does."""

from datetime import date
from typing import NamedTuple
from uuid import UUID

from finalcard.common.plurals import counted
from finalcard.common.problems import Problem
from finalcard.daily import attempts, days, standings, streaks
from finalcard.engine.state import FINISHED
from finalcard.matches import snapshots

_SQUARES = 10


class Result(NamedTuple):
    lines: list[str]
    streak: int  # as it stood on that day


def result(player_id: UUID, on: date) -> Result:
    """Of the player's first attempt at that day. Raises 404 unless it was played to its end."""
    attempt = attempts.firsts(player_id, [on]).get(on)
    match = attempt and snapshots.load(attempt.match_id)
    if not (attempt and match and match.state.status == FINISHED) or match.voided:
        detail = f"You have no first attempt at {on} that has finished and still stands."
        raise Problem(404, "not_found", detail)
    state = match.state
    score, target = state.scores[days.SEAT], state.options.target_score
    won = days.SEAT in state.winners
    filled = _SQUARES if won else min(_SQUARES - 1, score * _SQUARES // max(1, target))
    streak = streaks.ending_on(on, streaks.counted_days(player_id))
    note = (
        " (practice)" if attempt.practice else "" if standings.is_ranked(match) else " (not ranked)"
    )
    points, rounds = counted(score, "point"), counted(state.round, "round")
    verdict = f"🏆 Won with {points}" if won else f"Scored {points}"
    bar = "🟨" * filled + "⬛" * (_SQUARES - filled)
    lines = [f"Final Card Daily {on}{note}", bar, f"{verdict} in {rounds}"]
    if theirs := state.moved_for[days.SEAT]:
        lines.append(f"A stand-in made {theirs} of {counted(state.moves[days.SEAT], 'move')}")
    if streak > 1:
        lines.append(f"🔥 {streak} days in a row")
    return Result(lines, streak)
