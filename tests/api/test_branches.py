"""Playing on from a point of an open match."""

import pytest

from finalcard.common import limits
from finalcard.matches.models import Match
from tests.records.tables import finish, order, table
from tests.support.client import HUMAN, ok, problem
from tests.support.replays import eventful_match, every_event


def branch(player, match, **body):
    return player.post(f"/matches/{match['id']}/branches", json={"bot_delay_ms": 0, **body})


def is_valid(api, match):
    export = api.get(f"/matches/{match['id']}/export").content
    return ok(api.post("/verify", content=export))["valid"]


def seating(view):
    return [(seat["name"], seat.get("level")) for seat in view["seats"]]


@pytest.fixture
def ended(ada):
    match = table(ada, None, None, ruleset="final_card", target_score=0)
    finish(match)
    return match


def test_a_branch_has_its_parents_cards_verifies_alone_and_leaves_the_parent_be(api, ada):
    parent, kim = eventful_match(ada, api.guest("Sam")), api.guest("Kim")
    before = api.get(f"/matches/{parent['id']}/export").content
    events = every_event(api, parent, seat="all")
    # Where a seat is away, and after a timer's move and a reshuffle, which an audit must repeat.
    left = next(event["seq"] for event in events if event["type"] == "seat_left")
    timed = max(event["seq"] for event in events if event["data"].get("by") == "timer")
    shuffled = next(event["seq"] for event in events if event["type"] == "pile_reshuffled")
    for asked in (left, max(timed, shuffled)):
        view = ok(branch(kim, parent, at=asked, seat=1), 201)
        at = view["parent"]["at"]
        assert (view["parent"]["match"], view["practice"]) == (parent["id"], True)
        assert (view["seat"], view["my_seats"], view["seed"]) == (1, [1], None)
        assert not any(seat["away"] for seat in view["seats"])
        assert view["seats"][0]["hand"] is None

        finish(view)

        copied = every_event(api, view, seat="all")
        assert copied[1:at] == events[1:at]
        assert copied[at]["type"] == "seat_taken"
        assert is_valid(api, view)
    assert api.get(f"/matches/{parent['id']}/export").content == before


def test_the_same_moves_meet_the_same_hidden_cards(api, ada, ended):
    again = ok(branch(ada, ended, at=1), 201)
    finish(again)
    drawn = [
        [e["data"]["cards"] for e in every_event(api, match, seat="all") if "cards" in e["data"]]
        for match in (ended, again)
    ]
    assert drawn[0]
    assert drawn[0] == drawn[1]


def test_a_point_inside_a_command_moves_to_its_end(api, ada, ended):
    starts = [event["seq"] for event in api.events(ended) if "command" in event["data"]]
    for asked, end in ((1, starts[1] - 1), (starts[3], starts[4] - 1), (starts[4] - 1,) * 2):
        assert ok(branch(ada, ended, at=asked), 201)["parent"]["at"] == end


def test_the_seat_is_ones_own_or_else_the_one_on_turn(api, ada, ended):
    turns = [event for event in api.events(ended) if event["type"] == "turn_started"]
    at = next(event["seq"] for event in turns if event["data"]["seat"] == 2)
    assert ok(branch(ada, ended, at=at), 201)["seat"] == 0
    taken = ok(branch(api.guest("Kim"), ended, at=at), 201)
    assert (taken["seat"], taken["turn"]) == (2, 2)
    assert taken["legal"]


def test_no_name_that_a_person_chose_is_copied(api, ada):
    seats = [
        HUMAN,
        {"level": "master"},
        {"level": "casual", "name": "Gran"},
        HUMAN | {"name": "Sam"},
    ]
    parent = ada.start(seats=seats, options={"target_score": 0})
    order(parent, "abandon", reason="idle")

    assert seating(ok(branch(api.guest("Nova"), parent, at=1, seat=3), 201)) == [
        ("Rex", "smart"),
        ("Nova", "master"),
        ("Ivy", "casual"),
        ("Nova (2)", None),
    ]
    levelled = ok(branch(ada, parent, at=1, seat=1, level="Easy"), 201)
    assert seating(levelled) == [
        ("Rex", "casual"),
        ("Ada", None),
        ("Ivy", "casual"),
        ("Juno", "casual"),
    ]


def test_a_branch_can_be_branched_on_either_side_of_its_own_start(api, ada, ended):
    child = ok(branch(ada, ended, at=10, seat=1), 201)
    finish(child)
    for at in (4, child["version"] + 1):
        grandchild = ok(branch(ada, child, at=at, seat=2), 201)
        assert [seat["kind"] for seat in grandchild["seats"]] == ["bot", "bot", "human"]
        finish(grandchild)
        assert is_valid(api, grandchild)


def test_a_bad_point_seat_or_level_is_named_and_starts_nothing(api, ada, ended):
    last = api.view(ended)["version"]
    bad = {"at": [0, last, last - 1, last + 1, "3", None], "seat": [-1, 3, "all"], "level": ["x"]}
    for field, values in bad.items():
        for value in values:
            refusal = problem(branch(ada, ended, **{"at": 3, field: value}), 400, "invalid")
            assert list(refusal["errors"]) == [field]
    problem(branch(api, ended, at=3), 401, "unauthenticated")
    assert Match.objects.count() == 1


def test_a_running_match_cannot_be_branched(ada, duel):
    problem(branch(ada, duel, at=1), 403, "forbidden")


def test_a_daily_match_can_be_branched_only_once_its_day_has_ended(api, ada, time_machine):
    time_machine.move_to("2031-03-05T23:59:59Z", tick=False)
    daily = ok(ada.post("/daily/today/matches"), 201)
    order(daily, "abandon", reason="idle")
    for player in (ada, api.guest("Kim")):
        problem(branch(player, daily, at=1), 403, "sealed")

    time_machine.shift(1)

    view = ok(branch(ada, daily, at=1), 201)
    assert (view["daily"], view["practice"]) == (None, True)
    assert view["seats"][0]["hand"] == daily["seats"][0]["hand"]


def test_branches_are_rate_limited(ada, ended, settings, monkeypatch):
    settings.THROTTLE = True
    monkeypatch.setattr(limits, "BRANCHES", limits.Rate("branches", 1, 600))
    ok(branch(ada, ended, at=1), 201)
    problem(branch(ada, ended, at=1), 429, "throttled")
