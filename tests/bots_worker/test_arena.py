"""The arena and its command."""

import json

import pytest
from django.core.management import CommandError, call_command

from bots_worker import arena
from bots_worker.management.commands.arena import Command
from finalcard.engine.evolve import fold
from finalcard.engine.setup import Setup
from finalcard.engine.state import FINISHED, State


def run(capsys, line):
    call_command(Command(), *line.split())
    return capsys.readouterr()


def test_a_match_played_out_is_a_whole_log_and_the_same_every_time():
    setup, seed = Setup.of("final_card", ["casual", "expert"], {"target_score": 100}), bytes(32)
    events, state = arena.play_out(setup, seed)
    assert state.status == FINISHED and fold(State(seed), events) == state
    assert arena.play_out(setup, seed) == (events, state)


def test_wilson_intervals_match_the_published_ones():
    # Newcombe (1998), table II.
    assert arena.wilson(81, 263) == pytest.approx((0.2553, 0.3662), abs=1e-4)
    assert arena.wilson(0, 20) == pytest.approx((0, 0.1611), abs=1e-4)


def test_each_entrant_sits_in_each_seat_in_turn():
    contest = arena.Contest(("expert", "smart", "casual"), "ono")
    assert [contest.table(n)[0].levels.index("expert") for n in range(4)] == [0, 1, 2, 0]


def test_json_has_the_levels_in_the_order_given_and_progress_goes_to_stderr(capsys):
    out, err = run(capsys, "Easy HARD medium --matches 9 --ruleset ONO --json")
    report = json.loads(out)
    assert [result["level"] for result in report["results"]] == ["casual", "master", "smart"]
    assert sum(result["wins"] for result in report["results"]) == report["matches"] == 9
    assert "9/9" in err


def test_the_seed_changes_the_results_and_the_jobs_do_not(capsys):
    line = "smart casual --matches 20 --ruleset scuffed --option stacking=true"
    assert run(capsys, line).out == run(capsys, f"{line} --jobs 2").out
    assert run(capsys, line).out != run(capsys, f"{line} --seed other").out


def test_teammates_win_together(capsys):
    line = "smart casual smart casual --matches 8 --ruleset ono --option teams=on --json"
    wins = [result["wins"] for result in json.loads(run(capsys, line).out)["results"]]
    assert wins[:2] == wins[2:] and sum(wins) == 16


def test_matches_under_random_rules_all_end_in_a_win(capsys):
    line = "casual smart master expert --random-rules --matches 60 --json"
    report = json.loads(run(capsys, line).out)
    assert (report["matches"], report["abandoned"]) == (60, 0)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("smart genius", "no level 'genius'"),
        ("smart", "2 to 4 seats, not 1"),
        ("smart smart --matches 0", "from 1 to"),
        ("smart smart --jobs many", "'many' is not a whole number"),
        ("smart smart --ruleset chess", "invalid choice"),
        ("smart smart --option stacking", "name=value"),
        ("smart smart --option stack=true", "no option 'stack'"),
        ("smart smart --option stacking=maybe", "true or false"),
        ("smart smart --option target_score=9999", "target_score is 0"),
        ("smart smart --option teams=true", "4 or 6 seats"),
        ("smart --random-rules --option teams=true", "4 or 6 seats"),
        ("smart --random-rules --ruleset ono", "not allowed with"),
    ],
)
def test_a_mistake_is_named(capsys, line, cause):
    with pytest.raises(CommandError, match=cause):
        run(capsys, line)
