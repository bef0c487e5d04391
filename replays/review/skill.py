"""Parts the rounds that a seat won into an even share, skill and luck. Pure.

The review's chances assume that a person plays on like Smart. So if each move is set against
Smart's own, the gaps add up to what that person can expect to win beyond Smart's even share. Set
against the best move instead, they would add up the review's noise as well.
"""

import math
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

from bots_worker.policies.levels import smart
from finalcard.engine import events as ev
from finalcard.engine import teams
from finalcard.engine.commands import Move
from finalcard.engine.events import Fact
from finalcard.engine.setup import Setup
from replays.review import UNCERTAINTY_IN_ERRORS, Turn, copied_in, dealing_at, sight_at, turns
from replays.review.estimates import cost_of_not_calling

DEALS_FOR_A_CALL, MOST_CALLS_PRICED = 48, 30


class Chance(NamedTuple):
    mean: float
    margin: float = 0


# The chance of winning the round after each of these moves, and perhaps others.
Chances = Callable[[Turn, Sequence[Move]], Mapping[Move, Chance]]


class RoundShare(NamedTuple):
    """In rounds won: `won` is `even` + `skill` + `luck`."""

    round: int
    won: bool
    even: float
    moves: float  # what the moves gained over Smart's
    calls: float  # what calls that were left out gained, which is to say cost
    margin: float = 0  # of `skill`, and so of `luck`

    @property
    def skill(self) -> float:
        return self.moves + self.calls

    @property
    def luck(self) -> float:
        return self.won - self.even - self.skill


def shares(events: Sequence[Fact], seed: bytes, seat: int, chances: Chances) -> list[RoundShare]:
    """One for each round that was played to its end, and in a branch not before it began."""
    moves, calls = defaultdict[int, float](float), defaultdict[int, float](float)
    margins, copied = defaultdict[int, list[float]](list), copied_in(events)
    silent = [seq for seq in _plays_never_called(events, seat) if seq > copied][:MOST_CALLS_PRICED]
    for turn in turns(events, seed, seat, forced=True):
        played, usual = turn.command.move, _smarts_move(turn)
        if played != usual and (known := chances(turn, (played, usual))):
            moves[turn.state.round] += known[played].mean - known[usual].mean
            margins[turn.state.round] += [known[played].margin, known[usual].margin]
        if turn.state.version + 1 in silent:
            dealer, chance = dealing_at(turn)
            cost = cost_of_not_calling(dealer, seat, played, DEALS_FOR_A_CALL, chance)
            calls[turn.state.round] -= cost.mean
            margins[turn.state.round].append(UNCERTAINTY_IN_ERRORS * cost.error)
    setup = Setup.from_data(events[0].data)
    even = len(teams.side(setup, seat)) / len(setup.levels)
    return [
        RoundShare(
            n := ended["round"],
            seat in ended["winners"],
            even,
            moves[n],
            calls[n],
            math.hypot(*margins[n]),
        )
        for event in events[copied:]
        if (ended := ev.read(event, ev.ROUND_ENDED))
    ]


def is_among_equals(setup: Setup, seat: int) -> bool:
    """Whether every other seat plays like the yardstick. Master wins no more rounds than Smart."""
    return all(level in ("smart", "master") for n, level in enumerate(setup.levels) if n != seat)


def chances_in(review: Mapping[str, Any]) -> Chances:
    """It knows nothing of decisions beyond the end of a review that was cut short."""
    options = {decision["at"]: decision["alternatives"] for decision in review["decisions"]}
    return lambda turn, _moves: {
        Move(**each["move"]): Chance(each["win_chance"], each["uncertainty"])
        for each in options.get(turn.state.version, ())
    }


def _smarts_move(turn: Turn) -> Move:
    choice = smart(sight_at(turn)._replace(moves=turn.moves))
    return choice.move if choice else turn.command.move


def _plays_never_called(events: Sequence[Fact], seat: int) -> list[int]:
    """The first `seq` of each play that left one card, where no call came later either."""
    found: list[int] = []
    command = last_play = 0
    for seq, event in enumerate(events, 1):
        if ev.opens_command(event):  # a play may begin by catching another seat
            command = seq
        if event.data.get("seat") != seat:
            continue
        if event.type == ev.CARD_PLAYED:
            last_play = command
        elif event.type == ev.CALL_OMITTED:
            found.append(last_play)
        elif event.type == ev.CALL_MADE and found[-1:] == [last_play]:
            found.pop()
    return found
