"""Whether a tournament's intervals hold the truth, on bots whose strength is known.

Many rounds are first played at each seating, in memory. Those define the truth, and each simulated
tournament draws its results from them, through the service's own schedule and standings.
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import product
from random import Random
from typing import NamedTuple

from bots_worker import arena
from finalcard.engine.seating import STAND_IN_LEVEL
from finalcard.engine.setup import Setup
from finalcard.tournaments import standings
from finalcard.tournaments.models import Entrant
from finalcard.tournaments.schedule import schedule

Seating = tuple[str, ...]
Winners = Mapping[Seating, Sequence[int]]  # the winning seat of each round that was played so


class Coverage(NamedTuple):
    covered: float  # the share of intervals that held the entrant's true score
    named: float  # the share of tournaments that named one clear leader
    wrongly: float  # and those in which nobody stood out, or somebody else did


def play_rounds(levels: Sequence[str], seats: int, rounds: int, seed: str) -> Winners:
    def winner(seating: Seating, number: int) -> int:
        dealt = arena.seed_for("tournament trial", seed, seating, number)
        return arena.play_out(Setup.of("ono", seating), dealt)[1].winners[0]

    seatings = product(sorted({*levels, STAND_IN_LEVEL}), repeat=seats)
    return {each: [winner(each, number) for number in range(rounds)] for each in seatings}


def coverage(
    winners: Winners, field: Sequence[str], matches: int, tournaments: int, seed: str
) -> Coverage:
    chance, seats = Random(f"{seed} {field} {matches}"), len(next(iter(winners)))
    shares = {each: Counter(won) for each, won in winners.items()}
    covered = named = wrongly = 0
    for _ in range(tournaments):
        entrants = [Entrant(id=number, played=matches) for number in range(len(field))]
        truth = [0.0] * len(field)
        for table in schedule(len(field), seats, matches, chance):
            seating = tuple(STAND_IN_LEVEL if each is None else field[each] for each in table)
            won = chance.choice(winners[seating])
            for seat, each in enumerate(table):
                if each is not None:
                    entrants[each].wins += seat == won
                    truth[each] += shares[seating][seat] / len(winners[seating]) / matches
        lines = standings.ranked(entrants, matches)
        covered += sum(
            line.interval[0] <= truth[line.entrant.id] <= line.interval[1] for line in lines
        )
        if len(standings.leaders(lines)) == 1:
            first = lines[0].entrant.id
            named += 1
            wrongly += truth[first] < max(truth) or field.count(field[first]) > 1
    return Coverage(covered / tournaments / len(field), named / tournaments, wrongly / tournaments)
