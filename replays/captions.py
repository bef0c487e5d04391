"""A view in a few words, for its picture and for the preview of its link."""

from typing import NamedTuple

from finalcard.common.plurals import counted
from finalcard.engine.options import RULESETS
from finalcard.engine.outcomes import FORFEIT, WIN
from finalcard.engine.state import FINISHED, PLAYING
from finalcard.engine.view import SeatView, View

LEVELS = {"casual": "Easy", "smart": "Medium", "master": "Hard", "expert": "Expert"}
_NO_WINNER = "It ended without a winner"
_ABANDONED: dict[str | None, str] = {"resigned": "Nobody was left to play it"}


class Outcome(NamedTuple):
    seat: int | None  # whose name comes before `words`, if anybody's does
    words: str
    detail: str
    stand_in: str = ""  # what a stand-in did towards the win


def seat_label(seat: int) -> str:
    return f"Seat {seat}"


def team_name(seat: int) -> str:
    return "Team B" if seat % 2 else "Team A"


def setting(view: View) -> str:
    """Such as "Daily Match 2031-03-05 · Round 2 · First to 500"."""
    target, is_running = view["options"]["target_score"], view["status"] == PLAYING
    rules = f"{RULESETS[view['ruleset']].title} rules"
    parts = [
        f"Daily Match {view['daily']}" if view["daily"] else rules,
        view["practice"] and "Practice",
        is_running and target and view["round"] and f"Round {view['round']}",
        f"First to {target}" if target else "One round",
    ]
    return " · ".join(part for part in parts if isinstance(part, str))


def outcome(view: View) -> Outcome:
    """Of a match that has ended."""
    if view["voided"]:
        return Outcome(None, "Match voided", "An admin ruled it a draw for all")
    if view["status"] != FINISHED:
        return Outcome(None, "Match abandoned", _ABANDONED.get(view["ending"], _NO_WINNER))
    first = view["winners"][0]
    seat = view["seats"][first]
    detail = f"{counted(seat['score'], 'point')} in {counted(view['round'], 'round')}"
    if view["ending"] == FORFEIT:
        detail = "Every rival gave up"
    note = stand_in(*(view["seats"][winner] for winner in view["winners"]))
    wins = "wins by forfeit" if view["ending"] == FORFEIT else None
    if view["options"]["teams"]:
        return Outcome(None, f"{team_name(first)} {wins or 'wins'}", detail, note)
    if seat["outcome"] != WIN:  # under rules version 1
        return Outcome(first, "resigned, and a bot won", detail)
    return Outcome(first, wins or "wins the match", detail, note)


def stand_in(*seats: SeatView) -> str:
    """Such as "3 of 47 moves by a stand-in", or nothing if they made every move themselves."""
    theirs, moves = sum(s["stand_in_moves"] for s in seats), sum(s["moves"] for s in seats)
    return f"{theirs} of {counted(moves, 'move')} by a stand-in" if theirs else ""
