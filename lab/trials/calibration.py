"""Holds the review's estimates against what then happened in bots' matches."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean, stdev
from typing import Any, NamedTuple

from bots_worker import arena
from bots_worker.policies.sight import Memories
from bots_worker.policies.turns import HISTORY, next_command
from finalcard.common import intervals
from finalcard.engine import events as ev
from finalcard.engine.commands import Command, Move
from finalcard.engine.decide import decide
from finalcard.engine.events import Event
from finalcard.engine.setup import LEVELS, Setup
from finalcard.engine.state import State
from replays.review import judge, turns

DEALS = 64  # about what a review of a match to 500 can afford
BANDS = 10
# Rule set, seats, the other seats' level, and options.
TABLES: tuple[tuple[str, int, str, dict[str, bool]], ...] = (
    ("final_card", 4, "smart", {}),
    ("final_card", 2, "master", {}),
    ("final_card", 4, "master", {}),
    ("final_card", 2, "smart", {}),
    ("ono", 3, "smart", {}),
    ("scuffed", 4, "master", {"stacking": True, "jump_in": True, "seven_zero": True}),
)


class Judged(NamedTuple):
    win_chance: float
    loss: float
    mark: str | None
    gained: int | None  # if marked: whether the better move wins the real deal, less `won`


class Sample(NamedTuple):
    level: str
    par: float
    won: bool
    decisions: list[Judged]


@dataclass(frozen=True)
class Trial:
    """One seat's first round, for each level in turn at each of the tables."""

    seed: str

    def play(self, number: int) -> Sample:
        deal, level = number // len(LEVELS), LEVELS[number % len(LEVELS)]
        ruleset, seats, rival, options = TABLES[deal % len(TABLES)]
        seat = deal // len(TABLES) % seats
        levels = [level if other == seat else rival for other in range(seats)]
        seed = arena.seed_for("calibrate", self.seed, number)
        log: list[Event] = []
        for caused, state in arena.steps(Setup.of(ruleset, levels, options), seed):
            log += caused
            if state.last_round:
                break
        won = _has_won(log, seat)
        decisions = []
        for turn in turns(log, seed, seat):
            judged, gained = judge(turn, DEALS), None
            if judged["mark"]:
                best = Move(**judged["alternatives"][0]["move"])
                instead = turn.command._replace(move=best, call=True)
                gained = _has_won(_play_on(turn.state, instead, log[: judged["at"]]), seat) - won
            decisions.append(Judged(judged["win_chance"], judged["loss"], judged["mark"], gained))
        return Sample(level, 1 / seats, won, decisions)


def _play_on(state: State, first: Command, log: list[Event]) -> list[Event]:
    memories: Memories = {}
    command: Command | None = first
    while command and not state.last_round:
        caused, state = decide(state, command)
        log.extend(caused)
        command = next_command(state, lambda: log[-HISTORY:], memories)
    return log


def _has_won(log: Sequence[Event], seat: int) -> bool:
    return any(kind == ev.ROUND_ENDED and seat in data["winners"] for kind, data in log)


def summary(samples: Sequence[Sample]) -> dict[str, Any]:
    pairs = [(each, sample) for sample in samples for each in sample.decisions]
    bands = [_band(samples, band) for band in range(BANDS)]
    filled = [band for band in bands if band]
    return {
        "rounds": len(samples),
        "decisions": len(pairs),
        "brier": fmean((each.win_chance - sample.won) ** 2 for each, sample in pairs),
        "brier_of_par": fmean((sample.par - sample.won) ** 2 for _each, sample in pairs),
        "calibration_error": fmean(
            [abs(band["estimated"] - band["won"]) for band in filled],
            [band["decisions"] for band in filled],
        ),
        "bands": filled,
        "levels": [
            _marks(level, decisions)
            for level in LEVELS
            if (decisions := [each for each, sample in pairs if sample.level == level])
        ],
        "marked": _marked([each for each, _sample in pairs if each.mark]),
    }


def _band(samples: Sequence[Sample], band: int) -> dict[str, Any] | None:
    inside = [
        (sample.won, chances)
        for sample in samples
        if (chances := [d.win_chance for d in sample.decisions if _band_of(d) == band])
    ]
    count = sum(len(chances) for _won, chances in inside)
    if not count:
        return None
    rate = sum(won * len(chances) for won, chances in inside) / count
    # A round's decisions share one outcome, so the interval counts rounds, not decisions.
    spread = math.sqrt(sum(((won - rate) * len(chances)) ** 2 for won, chances in inside))
    return {
        "from": band / BANDS,
        "to": (band + 1) / BANDS,
        "decisions": count,
        "estimated": fmean(chance for _won, chances in inside for chance in chances),
        "won": rate,
        "margin": intervals.Z_95 * spread / count,
    }


def _band_of(decision: Judged) -> int:
    return min(int(decision.win_chance * BANDS), BANDS - 1)


def _marks(level: str, decisions: Sequence[Judged]) -> dict[str, Any]:
    marks = [each.mark for each in decisions if each.mark]
    return {
        "level": level,
        "decisions": len(decisions),
        "mistakes": marks.count("mistake"),
        "inaccuracies": marks.count("inaccuracy"),
        "rate": len(marks) / len(decisions),
        "interval": intervals.wilson(len(marks), len(decisions)),
        "mean_loss": fmean(each.loss for each in decisions),
    }


def _marked(marked: Sequence[Judged]) -> dict[str, Any] | None:
    gains = [each.gained for each in marked if each.gained is not None]
    if len(gains) < 2:
        return None
    return {
        "decisions": len(gains),
        "estimated_loss": fmean(each.loss for each in marked),
        "real_loss": fmean(gains),
        "margin": intervals.Z_95 * stdev(gains) / math.sqrt(len(gains)),
    }
