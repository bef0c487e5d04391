"""Each move's chance of winning the round, tried on the same made-up deals as the others."""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from random import Random
from statistics import fmean
from typing import NamedTuple

from bots_worker.policies import network
from bots_worker.policies.turns import HISTORY, POLICIES, next_command
from bots_worker.position import CHANCE_WEIGHTS, position
from finalcard.engine.commands import BOT, Command, Move
from finalcard.engine.decide import decide
from finalcard.engine.events import Event
from finalcard.engine.state import DRAWN, State
from replays.review.knowledge import Dealer

MAX_COMMANDS = 40  # in one trial; skips and jump-ins can keep a seat waiting
# Master plays Expert's part for the one lap of a trial, at a fraction of the cost.
_LAP_POLICIES = {**POLICIES[1], "expert": POLICIES[1]["master"]}


class Estimate(NamedTuple):
    """A quantity as judged on each deal, and by each of the networks."""

    by_deal: Sequence[float]
    by_network: Sequence[float]

    @property
    def mean(self) -> float:
        return fmean(self.by_deal)

    @property
    def error(self) -> float:
        """The standard error, from the luck of the deals and from the networks' disagreement."""
        return math.sqrt(_variance(self.by_deal) / len(self.by_deal) + _variance(self.by_network))

    def less(self, other: "Estimate") -> "Estimate":
        """The gap between two moves, from which the luck that they shared has cancelled."""
        return Estimate(
            [own - theirs for own, theirs in zip(self.by_deal, other.by_deal, strict=True)],
            [own - theirs for own, theirs in zip(self.by_network, other.by_network, strict=True)],
        )


def estimate(
    dealer: Dealer, seat: int, moves: Sequence[Move], deals: int, chance: Random
) -> dict[Move, Estimate]:
    states = [dealer.deal(chance) for _deal in range(deals)]
    estimates = {}
    for move in moves:
        trials = [_trial(state, Command(seat, move, True, BOT), dealer.events) for state in states]
        estimates[move] = _of_trials(trials)
    return estimates


def cost_of_not_calling(
    dealer: Dealer, seat: int, play: Move, deals: int, chance: Random
) -> Estimate:
    """The chance of winning that `play` loses if no call goes with it, or follows it."""
    called, silent = [], []
    for state in [dealer.deal(chance) for _deal in range(deals)]:
        # A person takes the seat, since a bot would make the call a moment later.
        levels = [None if n == seat else level for n, level in enumerate(state.setup.levels)]
        seated = replace(state, setup=replace(state.setup, levels=tuple(levels)))
        called.append(_trial(seated, Command(seat, play, True), dealer.events))
        silent.append(_trial(seated, Command(seat, play, False), dealer.events))
    return _of_trials(called).less(_of_trials(silent))


def _of_trials(trials: Sequence[Sequence[float]]) -> Estimate:
    by_network = [fmean(column) for column in zip(*trials, strict=True)]
    return Estimate([fmean(trial) for trial in trials], by_network)


def _trial(state: State, command: Command, before: list[Event]) -> list[float]:
    """Plays `command`, then on to its seat's next turn, and asks each network who is winning."""
    seat = command.seat
    since, state = decide(state, command)
    for _command in range(MAX_COMMANDS):
        if state.turn == seat and state.phase != DRAWN:
            break
        reply = next_command(state, lambda: (before + since)[-HISTORY:], policies=_LAP_POLICIES)
        if reply is None:
            break
        caused, state = decide(state, reply)
        since.extend(caused)
    if state.last_round:
        return [float(seat in state.last_round["winners"])] * len(_networks())
    features = position(state, seat)
    return [(1 + math.tanh(each.output(features) / 2)) / 2 for each in _networks()]


@cache
def _networks() -> list[network.Network]:
    return network.load(CHANCE_WEIGHTS)


def _variance(values: Sequence[float]) -> float:
    mean = fmean(values)
    return math.fsum((value - mean) ** 2 for value in values) / (len(values) - 1)
