"""Bots against bots in memory, through the same engine and policies as a live match."""

import hashlib
import math
import random
import sys
import traceback
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import redirect_stdout
from dataclasses import dataclass, field
from multiprocessing import Pool
from random import Random
from statistics import fmean, variance
from typing import Any, NamedTuple, TypeVar

from bots_worker.offline import loading
from bots_worker.offline.match import BotFailed, Match
from bots_worker.policies.levels import Policy
from bots_worker.policies.sight import Memories
from bots_worker.policies.turns import next_command, recent
from finalcard.common.intervals import Z_95, wilson
from finalcard.engine.decide import Decision, decide, start
from finalcard.engine.events import Event, Fact
from finalcard.engine.options import CALL_RULES, OPTION_TYPES, RULESETS
from finalcard.engine.setup import TEAM_SEAT_COUNTS, Setup
from finalcard.engine.shuffle import seed_hash
from finalcard.engine.state import FINISHED, State

# Mostly short, since a long match is only more rounds of the same.
RANDOM_TARGET_SCORES = (*[0] * 10, *[50] * 5, *[150] * 4, 500)

T = TypeVar("T")


def steps(
    setup: Setup, seed: bytes, policies: Mapping[str, Policy] | None = None
) -> Iterator[Decision]:
    """The start and then each bot's command, until the match ends or waits for a person."""
    decision = start(setup, seed)
    log: list[Event] = []
    memories: Memories = {}

    def history() -> Sequence[Fact]:
        return recent(decision.state, log)

    while True:
        log += decision.events
        yield decision
        command = next_command(decision.state, history, memories, policies)
        if command is None:
            return
        decision = decide(decision.state, command)


def play_out(setup: Setup, seed: bytes) -> tuple[list[Event], State]:
    """A whole match between bots: its log and its last state."""
    log: list[Event] = []
    for decision in steps(setup, seed):
        log += decision.events
    return log, decision.state


def seed_for(*labels: object) -> bytes:
    """A match's seed. The first label names the purpose, which keeps tuning and testing apart."""
    return hashlib.sha256(":".join(map(str, labels)).encode()).digest()


def paired_interval(shares: Sequence[float]) -> tuple[float, float]:
    """The 95% interval of a win rate, from the share of each deal's matches that were won.

    One deal won and one lost are added, or a few deals that agree would seem to leave no doubt.
    """
    padded = [*shares, 0.0, 1.0]
    centre, half = fmean(padded), Z_95 * math.sqrt(variance(padded) / len(padded))
    return max(0.0, centre - half), min(1.0, centre + half)


def random_rules(chance: Random) -> tuple[str, int, dict[str, Any]]:
    """A rule set, a number of seats and a value for every option."""
    ruleset = chance.choice(list(RULESETS))
    seats = chance.randint(RULESETS[ruleset].min_seats, RULESETS[ruleset].max_seats)
    options: dict[str, Any] = {
        name: chance.random() < 0.5 for name, kind in OPTION_TYPES.items() if kind is bool
    }
    options["teams"] &= seats in TEAM_SEAT_COUNTS
    options["call"] = chance.choice(CALL_RULES)
    options["target_score"] = chance.choice(RANDOM_TARGET_SCORES)
    return ruleset, seats, options


class Stopped(Exception):
    """An entrant raised an error or made an illegal move."""


class Outcome(NamedTuple):
    entrants: Sequence[int]  # by seat, each an index into the contest's levels
    winners: Sequence[int]  # seats; none if the match was abandoned
    rounds: int
    events: int


@dataclass(frozen=True)
class Contest:
    """With no rule set, each match has random rules, and seats filled at random from `levels`."""

    levels: tuple[str, ...]  # or bots of the user's own, as `MODULE:FUNCTION`
    ruleset: str | None
    options: Mapping[str, Any] = field(default_factory=dict)
    seed: str = "0"
    paired: bool = False  # each deal is played once from each seat

    def table(self, number: int) -> tuple[Setup, list[int]]:
        if self.ruleset is None:
            chance = Random(seed_for("arena rules", self.seed, number))
            ruleset, seats, options = random_rules(chance)
            entrants = chance.choices(range(len(self.levels)), k=seats)
        else:
            ruleset, seats, options = self.ruleset, len(self.levels), {}
            entrants = [(seat - number) % seats for seat in range(seats)]
        levels = [None if ":" in self.levels[each] else self.levels[each] for each in entrants]
        return Setup.of(ruleset, levels, {**options, **self.options}), entrants

    def play(self, number: int) -> Outcome:
        setup, entrants = self.table(number)
        seed = seed_for("arena", self.seed, number // len(self.levels) if self.paired else number)
        bots = [loading.entrant(self.levels[entrant]) for entrant in entrants]
        match = Match(bots, setup.ruleset, setup.options.as_data(), seed.hex())
        if None in setup.levels:
            random.seed(seed_hash(seed))  # so that a bot which uses it does the same again
        try:
            with redirect_stdout(sys.stderr):  # whatever a bot prints
                match.finish()
        except BotFailed as failure:
            raise Stopped(self._report(number, entrants, failure)) from None
        state = match.state
        winners = state.winners if state.status == FINISHED else ()
        return Outcome(entrants, winners, state.round, state.version)

    def _report(self, number: int, entrants: list[int], failure: BotFailed) -> str:
        """Text, since a cause and its traceback do not pass between processes."""
        view, cause = failure.view, failure.__cause__
        lines = [
            f"Match {number + 1:,} stopped. {failure}",
            f"Seats: {' '.join(self.levels[entrant] for entrant in entrants)}",
            f"Rules: {view['ruleset']}, with {view['options']}",
        ]
        if cause and (inside := cause.__traceback__):
            lines.append("".join(traceback.format_exception(None, cause, inside.tb_next)).rstrip())
        return "\n".join(lines)


def in_parallel(work: Callable[[int], T], count: int, jobs: int) -> Iterator[T]:
    """`work` for each number below `count`, in order, so that `jobs` changes no result."""
    if jobs == 1:
        yield from map(work, range(count))
        return
    with Pool(jobs) as pool:
        yield from pool.imap(work, range(count), chunksize=max(1, min(16, count // (4 * jobs))))


def summary(contest: Contest, outcomes: Sequence[Outcome]) -> dict[str, Any]:
    played = Counter(entrant for outcome in outcomes for entrant in outcome.entrants)
    won = Counter(outcome.entrants[seat] for outcome in outcomes for seat in outcome.winners)

    def interval(entrant: int) -> tuple[float, float]:
        if not contest.paired:
            return wilson(won[entrant], played[entrant])
        wins = [each.entrants.index(entrant) in each.winners for each in outcomes]
        size = len(contest.levels)
        return paired_interval([fmean(wins[at : at + size]) for at in range(0, len(wins), size)])

    return {
        "matches": len(outcomes),
        "ruleset": contest.ruleset,
        "options": dict(contest.options),
        "seed": contest.seed,
        "paired": contest.paired,
        "abandoned": sum(not outcome.winners for outcome in outcomes),
        "rounds": sum(outcome.rounds for outcome in outcomes),
        "longest_log": max(outcome.events for outcome in outcomes),
        "results": [
            {
                "level": level,
                "wins": won[entrant],
                "played": played[entrant],
                "rate": won[entrant] / played[entrant] if played[entrant] else None,
                "interval": interval(entrant) if played[entrant] else None,
            }
            for entrant, level in enumerate(contest.levels)
        ],
    }
