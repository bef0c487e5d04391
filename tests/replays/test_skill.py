"""What skill makes of a call that is left out, and how the measurement tells levels apart."""

import pytest

from finalcard.engine.commands import CALL, Command, Move
from finalcard.engine.decide import decide, start
from finalcard.engine.setup import LEVELS, Setup
from lab.trials import skill as skill_trial
from replays.review import skill
from replays.review.estimates import Estimate
from replays.review.skill import RoundShare
from tests.support.matches import QUICK_DECK, QUICK_HAND


@pytest.mark.parametrize(("call", "late", "costs"), [(1, 0, False), (0, 1, False), (0, 0, True)])
def test_a_call_costs_only_if_it_never_came(call, late, costs, monkeypatch):
    monkeypatch.setattr(skill, "cost_of_not_calling", lambda *_: Estimate([0.2, 0.3], [0.25, 0.25]))
    setup = Setup.of("final_card", [None, "smart"], practice=True, deck=tuple(QUICK_DECK))
    commands = [Command(0, Move("play", card), bool(call)) for card in QUICK_HAND]
    commands[-1:-1] = [Command(0, CALL)] * late
    events, state = start(setup, bytes(32))
    for command in commands:
        caused, state = decide(state, command)
        events = [*events, *caused]

    [share] = skill.shares(events, bytes(32), 0, lambda *_: {})

    assert (share.calls, share.luck) == ((-0.25, 0.75) if costs else (0, 0.5))
    assert share.margin == pytest.approx(0.1 if costs else 0)


def test_calls_left_out_cost_casual_some_chance_of_winning():
    trial = skill_trial.SkillTrial(
        Setup.of("final_card", [None, "smart"], {"target_score": 200}), ""
    )
    events = trial.log_of("casual", bytes(32))

    assert sum(share.calls for share in skill.shares(events, bytes(32), 0, lambda *_: {})) < -0.02


def test_levels_whose_gap_is_within_its_margin_are_not_told_apart():
    days = [(-0.1, 0, 0.01, 0.1), (-0.12, 0, -0.01, 0.11), (-0.11, 0, 0.003, 0.09)]
    attempts = [[RoundShare(1, False, 0.25, moves, 0)] for day in days for moves in day]

    found = skill_trial.summary(attempts, [[RoundShare(1, False, 0.25, 0, 0)]] * 8)

    assert [step["told_apart"] for step in found["steps"]] == [True, False, True]
    casual = found["levels"][0]
    assert (casual["level"], casual["luck"]["mean"]) == (LEVELS[0], pytest.approx(-0.14))
    assert casual["further_luck"] == pytest.approx(casual["luck"])
    assert casual["skill"]["margin"] == pytest.approx(1.96 * 0.01 / 3**0.5, rel=0.001)
