"""Tunes Expert by proximal policy optimisation, with a critic that sees every hand."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from bots_worker.arena import seed_for
from bots_worker.policies.network import Network
from lab.tuning.learner import Array, Learner, returns
from lab.tuning.rounds import Step, play_round

BATCHES, ROUNDS_A_BATCH = 220, 500
DUELS_IN = 5  # two seats need one round for every five that more seats do
UNITS, CRITIC_UNITS = 32, 48
PASSES, PARTS = 2, 4  # over each batch, and in each pass
RATE, CRITIC_RATE = 0.0035, 0.003
CLIP, TRUST, CURIOSITY = 0.25, 0.65, 0.002
# Where tuning starts: roughly Smart, so that the first rounds are not spent drawing at random.
FIRST_LEANINGS = {
    "draws": -3.5,
    "passes": -3.0,
    "pays": -3.0,
    "waits": -2.0,
    "challenges": -4.5,
    "bluff_chance": 0.03,
    "wild": -4.0,
    "draw_four": -4.0,
    "keeps_in_colour": 0.4,
    "keeps_answers": 0.1,
    "points_shed_in_danger": 0.04,
    "facing_stuck": 0.01,
    "runs_out_now": 5.0,
    "swap_sheds": 0.5,
}


class Batch:
    """Decisions laid end to end. `moves` has a row for each move of each decision."""

    def __init__(self, rounds: Sequence[tuple[list[Step], float]]) -> None:
        steps = [step for taken, _worth in rounds for step in taken]
        self.names = [*steps[0].table, *steps[0].moves[0]]
        self.critic_names = list(steps[0].position)
        self.sizes = np.array([len(step.moves) for step in steps])
        tables = np.array([list(step.table.values()) for step in steps], float)
        moves = np.array([list(move.values()) for step in steps for move in step.moves], float)
        self.moves = np.hstack([np.repeat(tables, self.sizes, axis=0), moves])
        self.positions = np.array([list(step.position.values()) for step in steps], float)
        self.chosen = np.array([step.chosen for step in steps])
        self.likelihoods = np.array([step.likelihood for step in steps])
        self.worths = np.array([worth for taken, worth in rounds for _step in taken])
        self.is_last = np.array([step is taken[-1] for taken, _worth in rounds for step in taken])


def tune(seed: int, batches: int, rounds: int) -> Iterator[tuple[list[dict[str, Any]], float]]:
    """After each batch: the weights so far, and what the batch's rounds were worth on average."""
    duels = _tune_one(seed, batches, max(rounds // DUELS_IN, 8), duel=True)
    larger = _tune_one(seed, batches, rounds, duel=False)
    for (first, first_worth), (second, second_worth) in zip(duels, larger, strict=True):
        yield [first, second], (first_worth + second_worth) / 2


def _tune_one(
    seed: int, batches: int, rounds: int, duel: bool
) -> Iterator[tuple[dict[str, Any], float]]:
    def play(number: int, network: Network | None) -> list[tuple[list[Step], float]]:
        seeds = (seed_for("tune", seed, duel, number, each) for each in range(rounds))
        return [play_round(each, duel, network) for each in seeds]

    sample = Batch(play(-1, None))
    policy = Learner(sample.names, sample.moves, UNITS, seed)
    critic = Learner(sample.critic_names, sample.positions, CRITIC_UNITS, seed + 1)
    for name, weight in FIRST_LEANINGS.items():
        policy.lean(name, weight)
    for number in range(batches):
        played = play(number, Network(policy.as_weights()))
        left = 1 - number / batches
        _learn(policy, critic, Batch(played), left)
        yield policy.as_weights(), float(np.mean([worth for _taken, worth in played]))


def _learn(policy: Learner, critic: Learner, batch: Batch, left: float) -> None:
    values = critic.forward(batch.positions)
    targets = returns(values, batch.worths, batch.is_last, TRUST)
    part_of = np.arange(len(values)) % PARTS
    for part in list(range(PARTS)) * PASSES:
        picked = part_of == part
        errors = critic.forward(batch.positions[picked]) - targets[picked]
        critic.descend(errors / len(errors), CRITIC_RATE * (0.2 + 0.8 * left))
        scores = policy.forward(batch.moves[np.repeat(picked, batch.sizes)])
        slope = _slope(scores, batch, picked, (targets - values)[picked], CURIOSITY * left)
        policy.descend(slope, RATE * left, decay=0.005)


def _slope(scores: Array, batch: Batch, picked: Array, gains: Array, curiosity: float) -> Array:
    """The slope, at each move's score, of the clipped objective and a bonus for variety."""
    sizes = batch.sizes[picked]
    starts = np.cumsum(sizes) - sizes

    def each(by_decision: Array) -> Array:
        return np.repeat(by_decision, sizes)

    shifted = scores - each(np.maximum.reduceat(scores, starts))
    logs = shifted - each(np.log(np.add.reduceat(np.exp(shifted), starts)))
    likelihoods, chosen = np.exp(logs), starts + batch.chosen[picked]
    ratios = likelihoods[chosen] / batch.likelihoods[picked]
    pull = gains * ratios * np.where(gains > 0, ratios < 1 + CLIP, ratios > 1 - CLIP)
    slope = likelihoods * each(pull)
    slope[chosen] -= pull
    entropy = -np.add.reduceat(likelihoods * logs, starts)
    slope += curiosity * likelihoods * (logs + each(entropy))
    return slope / len(sizes)
