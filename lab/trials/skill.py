"""Measures skill and luck on bots of each level, in the person's seat of made-up Daily Matches."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from statistics import fmean, stdev
from typing import Any

from bots_worker import arena
from finalcard.common import intervals
from finalcard.engine import events as ev
from finalcard.engine.commands import Move
from finalcard.engine.events import Event
from finalcard.engine.setup import LEVELS, Setup
from replays.review import DIGITS, Turn, dealing_at, deals_for, skill
from replays.review.estimates import estimate
from replays.review.skill import RoundShare

Attempt = list[RoundShare]


@dataclass(frozen=True)
class SkillTrial:
    """Each level in turn plays the same deals."""

    setup: Setup  # with one person
    seed: str

    def play(self, number: int) -> Attempt:
        (events, seed), seat = self._played(number), self.setup.levels.index(None)
        deals = deals_for(events, seed, seat)

        def chances(turn: Turn, moves: Sequence[Move]) -> Mapping[Move, skill.Chance]:
            """The review's own figures, for just the two moves that are wanted."""
            dealer, chance = dealing_at(turn)
            estimates = estimate(dealer, seat, moves, deals, chance)
            return {
                move: skill.Chance(round(each.mean, DIGITS)) for move, each in estimates.items()
            }

        return skill.shares(events, seed, seat, chances)

    def play_unreviewed(self, number: int) -> Attempt:
        """Only its wins. They are far noisier than skill, and far cheaper to count."""
        (events, _seed), seat = self._played(number), self.setup.levels.index(None)
        return [
            RoundShare(ended["round"], seat in ended["winners"], 1 / len(self.setup.levels), 0, 0)
            for event in events
            if (ended := ev.read(event, ev.ROUND_ENDED))
        ]

    def _played(self, number: int) -> tuple[list[Event], bytes]:
        day, level = divmod(number, len(LEVELS))
        seed = arena.seed_for("skill", self.seed, day)
        return self.log_of(LEVELS[level], seed), seed

    def log_of(self, level: str, seed: bytes) -> list[Event]:
        """The log says that a person had the seat, so that the review cannot know the level."""
        levels = tuple(each or level for each in self.setup.levels)
        (started, *rest), _state = arena.play_out(replace(self.setup, levels=levels), seed)
        seats = self.setup.as_data()["seats"]
        return [Event(started.type, {**started.data, "seats": seats}), *rest]


def summary(attempts: Sequence[Attempt], unreviewed: Sequence[Attempt]) -> dict[str, Any]:
    """Each list is in the order of its numbers, and covers two days or more of its own."""
    by_level = {level: attempts[place :: len(LEVELS)] for place, level in enumerate(LEVELS)}
    return {
        "levels": [
            {"level": level, "matches": len(own), "rounds": sum(map(len, own))}
            | {part: _a_round(own, part) for part in ("won", "skill", "luck")}
            | _further(own, unreviewed[place :: len(LEVELS)])
            for place, (level, own) in enumerate(by_level.items())
        ],
        "steps": [
            {"lower": lower, "higher": higher, **_step(by_level[lower], by_level[higher])}
            for lower, higher in pairwise(LEVELS)
        ],
    }


def _total(attempt: Attempt, part: str) -> float:
    return sum(getattr(share, part) for share in attempt)


def _a_round(attempts: Sequence[Attempt], part: str) -> dict[str, float]:
    """The mean over rounds. Its 95% margin counts matches, since a match's rounds are linked."""
    rounds = sum(map(len, attempts))
    mean = sum(_total(each, part) for each in attempts) / rounds
    spread = stdev(_total(each, part) - mean * len(each) for each in attempts)
    return {"mean": mean, "margin": intervals.Z_95 * spread * math.sqrt(len(attempts)) / rounds}


def _further(reviewed: Sequence[Attempt], unreviewed: Sequence[Attempt]) -> dict[str, Any]:
    """The luck of the further matches, if their skill was that of the reviewed ones."""
    beyond_even, own = _a_round(unreviewed, "luck"), _a_round(reviewed, "skill")
    margin = math.hypot(beyond_even["margin"], own["margin"])
    return {
        "further_won": _a_round(unreviewed, "won"),
        "further_luck": {"mean": beyond_even["mean"] - own["mean"], "margin": margin},
    }


def _step(lower: Sequence[Attempt], higher: Sequence[Attempt]) -> dict[str, Any]:
    """The gap in skill a round between two levels on the same day."""
    gaps = [
        _total(above, "skill") / len(above) - _total(below, "skill") / len(below)
        for below, above in zip(lower, higher, strict=True)
    ]
    mean, margin = fmean(gaps), intervals.Z_95 * stdev(gaps) / math.sqrt(len(gaps))
    in_order = fmean(gap > 0 for gap in gaps)
    return {"mean": mean, "margin": margin, "told_apart": mean > margin, "in_order": in_order}
