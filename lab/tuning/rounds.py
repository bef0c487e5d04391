"""The rounds that Expert learns from, and what each was worth to it."""

import math
from dataclasses import dataclass, field
from random import Random

from bots_worker import arena
from bots_worker.policies.expert import candidates, choice_of
from bots_worker.policies.features import Appraisal
from bots_worker.policies.levels import Choice
from bots_worker.policies.network import Features, Network
from bots_worker.policies.sight import Sight
from bots_worker.policies.turns import POLICIES
from bots_worker.position import position
from finalcard.engine.setup import BOTS_VERSION, TEAM_SEAT_COUNTS, Setup
from finalcard.engine.state import State

HOUSE_RULES = ("stacking", "jump_in", "seven_zero", "force_play", "draw_to_play")
# Between two seats the favourite should prefer steady gains to large ones: a match to 500 is lost
# through a few heavy rounds.
CAUTION = 0.004
LEAD_WORTH = 8  # in points: the winner plays first in the next round


@dataclass
class Step:
    table: Features
    moves: list[Features]
    chosen: int
    likelihood: float
    position: Features = field(default_factory=dict)


def table_for(chance: Random, duel: bool) -> tuple[Setup, int]:
    """One round's table and Expert's seat: mostly the standard game, but every rule in turn."""
    kind = chance.random()
    rivals = ["master"]
    options: dict[str, object] = {}
    if kind < 0.8:
        ruleset, seats = "final_card", 4
    elif kind < 0.83:
        ruleset, seats = "ono", chance.choice((3, 4, 6))
    elif kind < 0.89:
        ruleset, seats = "scuffed", chance.choice((3, 4, 4, 6))
        options = dict.fromkeys(HOUSE_RULES, True)
        options["teams"] = chance.random() < 0.4
    else:
        ruleset, seats, options = arena.random_rules(chance)
        rivals = ["casual", "smart", "master"]
    seats = 2 if duel else max(3, seats)
    if seats not in TEAM_SEAT_COUNTS:
        options["teams"] = False
    levels, seat = chance.choices(rivals, k=seats), chance.randrange(seats)
    levels[seat] = "expert"
    return Setup.of(ruleset, levels, options), seat


def play_round(seed: bytes, duel: bool, network: Network | None) -> tuple[list[Step], float]:
    """Expert explores, choosing each move as often as its score suggests (evenly, with none)."""
    chance = Random(seed)
    setup, seat = table_for(chance, duel)
    taken: list[Step] = []

    def explore(sight: Sight) -> Choice | None:
        moves = candidates(sight)
        if len(moves) == 1:
            return choice_of(moves[0])
        appraisal = Appraisal(sight)
        table, described = appraisal.of_table(), [appraisal.of_move(move) for move in moves]
        scores = network.outputs(table, described) if network else [0.0] * len(moves)
        best = max(scores)
        odds = [math.exp(score - best) for score in scores]
        chosen = chance.choices(range(len(moves)), odds)[0]
        likelihood = odds[chosen] / math.fsum(odds)
        taken.append(Step(table, described, chosen, likelihood, position(state, seat)))
        return choice_of(moves[chosen])

    for decision in arena.steps(setup, seed, {**POLICIES[BOTS_VERSION], "expert": explore}):
        state = decision.state
        if state.last_round:
            break
    return taken, worth(state, seat)


def worth(state: State, seat: int) -> float:
    """What the round did for `seat`'s match, scaled so that every kind of table counts alike."""
    if state.last_round is None:
        return 0.0
    sides = 2 if state.options.teams else state.seats
    share = 1.0 if seat in state.last_round["winners"] else -1 / (sides - 1)
    if not state.options.target_score:
        return share
    points = share * (state.last_round["points"] + LEAD_WORTH)
    if state.seats == 2:
        points = (1 - math.exp(-CAUTION * min(400, max(-200, points)))) / CAUTION
    return points / (20 + 12 * state.seats)
