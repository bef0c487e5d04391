"""Tuning is repeatable, its gradients are right, and the shipped network does the same sums."""

import json

import numpy as np
import pytest
from django.core.management import CommandError, call_command

from bots_worker.policies.network import Network, weights_file
from lab.management.commands.tune import SHIPPED, SHIPPED_SEED, Command
from lab.tuning import chance, expert
from lab.tuning.learner import Learner, returns

NAMES = list("abcdef")
ROWS = np.random.RandomState(0).randint(-20, 100, (200, len(NAMES))).astype(float)


def test_the_whole_number_network_agrees_with_the_one_that_was_trained():
    learner = Learner(NAMES, ROWS, 8, seed=0)
    learner.lean("b", -0.02)
    network = Network(learner.as_weights())
    for row, expected in zip(ROWS.astype(int).tolist(), learner.forward(ROWS), strict=True):
        shared = dict(zip(NAMES[:2], row[:2], strict=True))
        own = dict(zip(NAMES[2:], row[2:], strict=True))
        assert network.outputs(shared, [own]) == [network.output(shared | own)]
        assert network.output(shared | own) == pytest.approx(expected, abs=0.005)


def test_the_learner_fits_what_no_straight_line_can():
    learner, wanted = Learner(NAMES, ROWS, 8, seed=0), abs(ROWS[:, 0] - ROWS[:, 1]) / 50
    for _step in range(500):
        learner.descend((learner.forward(ROWS) - wanted) / len(ROWS), 0.02)
    assert np.mean((learner.forward(ROWS) - wanted) ** 2) < 0.02 * wanted.var()


def test_a_rounds_result_does_not_reach_the_round_before():
    values, rewards = np.array([0.0, 0.5, 9, 9]), np.array([1.0, 1, -1, -1])
    targets = returns(values, rewards, np.array([False, True, False, True]), trust=0.5)
    assert targets.tolist() == [0.75, 1, 4, -1]


@pytest.mark.parametrize("model", SHIPPED)
def test_the_same_seed_tunes_the_same_weights(model, tmp_path, capsys):
    def tuned(seed):
        out = tmp_path / "weights.json"
        call_command(Command(), model, batches=2, rounds=8, seed=seed, out=out)
        return json.loads(out.read_text())["networks"]

    assert tuned(1) == tuned(1) != tuned(2)
    assert "differ from the shipped" in capsys.readouterr().out


@pytest.mark.parametrize(("model", "tuner"), [("expert", expert), ("chance", chance)])
def test_the_defaults_are_the_shipped_recipe(model, tuner):
    assert json.loads(weights_file(SHIPPED[model]).read_text())["recipe"] == {
        "seed": SHIPPED_SEED,
        "batches": tuner.BATCHES,
        "rounds": tuner.ROUNDS_A_BATCH,
    }


def test_a_file_that_cannot_be_written_is_refused_before_the_work(tmp_path):
    with pytest.raises(CommandError, match="Cannot write"):
        call_command(Command(), out=tmp_path / "missing" / "weights.json")
