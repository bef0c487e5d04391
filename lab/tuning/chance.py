"""Fits the review's estimate of winning the round from a position at the start of a turn.

Several networks each learn from a different half of the rounds, so that their disagreement
shows how far the estimate can be trusted.
"""

from collections.abc import Iterator
from random import Random
from typing import Any

import numpy as np

from bots_worker import arena
from bots_worker.policies.network import Features
from bots_worker.position import position
from finalcard.engine.options import RULESETS
from finalcard.engine.setup import LEVELS, Setup
from finalcard.engine.state import DRAWN
from lab.tuning.learner import Learner, returns

BATCHES, ROUNDS_A_BATCH = 160, 120
UNITS, PARTS, RATE, TRUST = 24, 8, 0.005, 0.7
HALVES = ((0, 1), (2, 3), (0, 2), (1, 3))  # for each network, which rounds in every four
LEVEL_SHARES = (2, 4, 2, 2)  # Smart also stands for people

# One seat's round: the round's number, the seat's position at each turn, and whether it won.
Trail = tuple[int, list[Features], bool]


def table_for(chance: Random) -> Setup:
    kind = chance.random()
    options: dict[str, Any] = {}
    if kind < 0.6:
        ruleset, seats = "final_card", chance.choice((2, 2, 2, 3, 4, 4, 4, 4))
    elif kind < 0.75:
        ruleset = chance.choice(("ono", "scuffed"))
        seats = chance.randint(2, min(6, RULESETS[ruleset].max_seats))
    else:
        ruleset, seats, options = arena.random_rules(chance)
    levels = chance.choices(LEVELS, LEVEL_SHARES, k=seats)
    if chance.random() < 0.5:  # the usual table: one player against bots of one level
        levels = [levels[0]] * seats
        levels[chance.randrange(seats)] = chance.choices(LEVELS, LEVEL_SHARES)[0]
    return Setup.of(ruleset, levels, options)


def play_round(seed: bytes, number: int) -> list[Trail]:
    positions: dict[int, list[Features]] = {}
    for _events, state in arena.steps(table_for(Random(seed)), seed):
        if state.last_round:
            winners = state.last_round["winners"]
            return [(number, seen, seat in winners) for seat, seen in positions.items()]
        if state.phase != DRAWN:
            positions.setdefault(state.turn, []).append(position(state, state.turn))
    return []


def tune(seed: int, batches: int, rounds: int) -> Iterator[tuple[list[dict[str, Any]], float]]:
    """After each batch: the weights so far, and their Brier score on it before they learnt it."""
    learners: list[Learner] = []
    for batch in range(batches):
        trails = [
            trail
            for number in range(rounds)
            for trail in play_round(arena.seed_for("tune chance", seed, batch, number), number)
        ]
        rows = np.array([list(each.values()) for _n, seen, _won in trails for each in seen], float)
        won = np.array([won for _n, seen, won in trails for _each in seen], float)
        quarter = np.array([number % 4 for number, seen, _won in trails for _each in seen])
        is_last = np.array([each is seen[-1] for _n, seen, _won in trails for each in seen])
        learners = learners or [
            Learner(list(trails[0][1][0]), rows, UNITS, seed + n) for n in range(len(HALVES))
        ]
        estimates = [_chances(learner.forward(rows)) for learner in learners]
        for learner, half, estimate in zip(learners, HALVES, estimates, strict=True):
            targets = returns(estimate, won, is_last, TRUST)
            own = np.flatnonzero(np.isin(quarter, half))
            for picked in (own[part::PARTS] for part in range(PARTS)):
                errors = _chances(learner.forward(rows[picked])) - targets[picked]
                learner.descend(errors / max(1, len(errors)), RATE * (1 - batch / batches), 0.01)
        brier = float(np.mean((np.mean(estimates, axis=0) - won) ** 2))
        yield [learner.as_weights() for learner in learners], brier


def _chances(outputs: Any) -> Any:
    return (1 + np.tanh(outputs / 2)) / 2
