"""Skill and luck for any open match, and what a branch's review leaves out."""

import pytest

from tests.records.tables import finish, table
from tests.support.client import ok, problem
from tests.support.jobs import run_jobs
from tests.support.replays import assert_shape


@pytest.fixture(autouse=True)
def few_deals(monkeypatch):
    monkeypatch.setattr("replays.review.MIN_DEALS", 2)
    monkeypatch.setattr("replays.review.MAX_DEALS", 2)
    monkeypatch.setattr("replays.review.skill.DEALS_FOR_A_CALL", 2)


def made(client, match, what):
    while (response := client.get(f"/matches/{match['id']}/{what}")).status_code == 202:
        assert run_jobs()
    return ok(response)


def test_any_seat_of_an_open_match_has_its_skill_and_a_team_has_half_the_rounds(api, ada):
    match = table(ada, None, None, None, ruleset="final_card", target_score=0, teams=True)
    path = f"/matches/{match['id']}/skill"
    problem(ada.get(path), 403, "forbidden")
    finish(match)

    own, other = made(ada, match, "skill"), made(api, match, "skill?seat=1")

    assert_shape("SkillAndLuck", own)
    assert (own["seat"], own["even"], other["seat"], other["even"]) == (0, 0.5, 1, 0.5)
    assert own["won"] + other["won"] == 1
    assert not other["among_equals"]  # a person had seat 0
    for query in ("", "?seat=4"):
        problem(api.get(path + query), 400, "invalid")


def test_a_branch_is_judged_only_from_where_its_player_sat_down(api, ada):
    parent = table(ada, None, ruleset="final_card", target_score=150)
    finish(parent)
    before = made(ada, parent, "review")["decisions"]
    first = next(each for each in before if each["round"] == 2)
    body = {"at": first["at"], "bot_delay_ms": 0}
    branch = ok(ada.post(f"/matches/{parent['id']}/branches", json=body), 201)
    finish(branch)

    decisions, skill = made(ada, branch, "review")["decisions"], made(ada, branch, "skill")

    assert before[0]["at"] < branch["parent"]["at"] < decisions[0]["at"]
    assert skill["rounds"][0]["round"] == decisions[0]["round"] == 2
