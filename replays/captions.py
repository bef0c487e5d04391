"""A view in a few words, for its picture and for the preview of its link."""

from typing import NamedTuple

from finalcard.common.plurals import counted
from finalcard.engine.options import RULESETS
from finalcard.engine.state import FINISHED, PLAYING
from finalcard.engine.view import View

LEVELS = {"casual": "Easy", "smart": "Medium", "master": "Hard", "expert": "Expert"}


class Outcome(NamedTuple):
    seat: int | None  # whose name comes before `words`, if anybody's does
    words: str
    detail: str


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
        return Outcome(None, "Match abandoned", "It ended without a winner")
    first = view["winners"][0]
    seat = view["seats"][first]
    detail = f"{counted(seat['score'], 'point')} in {counted(view['round'], 'round')}"
    if view["options"]["teams"]:
        return Outcome(None, f"{team_name(first)} wins", detail)
    if seat.get("resigned"):
        return Outcome(first, "resigned, and a bot won", detail)
    return Outcome(first, "wins the match", detail)
