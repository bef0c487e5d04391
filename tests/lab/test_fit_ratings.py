"""The fitting of ratings, on made-up matches whose true chances are known."""

import math
from random import Random

import pytest

from finalcard.engine.setup import LEVELS
from finalcard.ratings.skill import FITS, Fit
from lab.management.commands.fit_ratings import Command
from lab.trials import ratings

TRUTH = dict(zip(LEVELS, (-1.0, 0.0, 0.2, 0.8), strict=True))


def duels(count):
    chance = Random(0)
    for _ in range(count):
        levels = tuple(chance.choices(LEVELS, k=2))
        [winner] = chance.choices((0, 1), [math.exp(TRUTH[level]) for level in levels])
        yield ratings.Played(levels, winner)


def test_it_finds_the_true_strengths_and_tells_a_good_fit_from_a_bad_one():
    matches = list(duels(2000))

    good, bad = (ratings.checked(matches, fit) for fit in (FITS["duel"], Fit(10, 0.05)))

    assert ratings.strengths(matches) == pytest.approx(TRUTH, abs=0.15)
    assert good["calibration_error"] < 0.04 < bad["calibration_error"]
    assert good["within_margin"] > 0.9


def test_the_command_fits_and_checks_every_pool(capsys):
    Command().handle(matches=3, seed="0", jobs=1, json=False, verbosity=0)

    printed = capsys.readouterr().out
    assert [f"{pool}: beta" in printed for pool in FITS] == [True, True]
