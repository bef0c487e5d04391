"""The arena and its command."""

import json
import sys
from random import Random

import pytest
from django.core.management import CommandError, call_command

from bots_worker import arena
from bots_worker.management.commands.arena import Command
from bots_worker.offline import BotFailed, loading, play
from finalcard.common import intervals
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
    assert intervals.wilson(81, 263) == pytest.approx((0.2553, 0.3662), abs=1e-4)
    assert intervals.wilson(0, 20) == pytest.approx((0, 0.1611), abs=1e-4)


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
        ("smart smart --random-rules --paired", "needs one table"),
        ("smart nobody_wrote:this", "nobody_wrote cannot be imported"),
        ("smart json:nothing", "json has no function 'nothing'"),
        ("smart --random-rules --ruleset ono", "not allowed with"),
    ],
)
def test_a_mistake_is_named(capsys, line, cause):
    with pytest.raises(CommandError, match=cause):
        run(capsys, line)


BOTS = """
import random
print("loaded")
def first(view): return view["legal"][0]
def any_move(view):
    print("thinking")
    return random.choice(view["legal"])
def late(view): return view["legal"][0] if view["turn_id"] < 9 else 1 / 0
def cheat(view): return {"type": "play", "card": "gold-11"}
"""


@pytest.fixture
def own_bots(tmp_path, monkeypatch):
    (tmp_path / "my_bots.py").write_text(BOTS)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", [*sys.path])
    yield
    sys.modules.pop("my_bots", None)
    loading.entrant.cache_clear()


def test_your_own_bots_play_beside_the_levels_and_do_the_same_each_time(capsys, own_bots):
    line = "my_bots:any_move smart my_bots.py:first --matches 12 --ruleset ono --json"

    out = run(capsys, line).out

    assert [(each["level"], each["played"]) for each in json.loads(out)["results"]] == [
        *(("my_bots:any_move", 12), ("smart", 12), ("my_bots.py:first", 12))
    ]
    assert out == run(capsys, f"{line} --jobs 2").out


def test_paired_deals_take_the_luck_out_of_a_bot_against_itself(capsys, own_bots):
    line = "my_bots:first my_bots:first --matches 99 --ruleset ono --json"

    paired, plain = (json.loads(run(capsys, line + flag).out) for flag in (" --paired", ""))

    assert paired["matches"] == 100 and [each["wins"] for each in paired["results"]] == [50, 50]
    (low, high), (plain_low, plain_high) = (it["results"][0]["interval"] for it in (paired, plain))
    assert low < 0.5 < high and high - low < (plain_high - plain_low) / 3


@pytest.mark.parametrize("chances", [(0.25, 0.5, 0.25), (0.02, 0.9, 0.08), (0.1, 0.3, 0.6)])
def test_paired_intervals_cover_the_truth(chances):
    chance, truth = Random(1), chances[1] / 2 + chances[2]
    found = [arena.paired_interval(chance.choices((0, 0.5, 1), chances, k=40)) for _ in range(400)]

    assert 0.93 <= sum(low <= truth <= high for low, high in found) / 400 < 1


@pytest.mark.parametrize("jobs", [1, 2])
def test_a_bot_that_raises_is_reported_with_a_seed_that_shows_it_again(capsys, own_bots, jobs):
    with pytest.raises(CommandError, match="late, in seat 0, raised ZeroDivisionError") as raised:
        run(capsys, f"my_bots:late smart --ruleset ono --jobs {jobs}")

    report = str(raised.value)
    with pytest.raises(BotFailed) as again:
        play([loading.entrant("my_bots:late"), "smart"], "ono", seed=report.split("Seed: ")[1][:64])
    assert str(again.value) in report and 'my_bots.py", line 8, in late' in report


def test_an_illegal_move_is_reported_with_the_position(capsys, own_bots):
    with pytest.raises(CommandError, match=r"(?s)illegal move.*gold-11.*Seed: .*Hand: .*Legal: "):
        run(capsys, "smart my_bots:cheat")
