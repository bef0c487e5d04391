"""Programs are ranked apart from people."""

import pytest

from tests.records.tables import finish, sign_up, table
from tests.support import rooms
from tests.support.client import ok


@pytest.fixture
def players(api):
    """A person and a program, each with a ranked Daily Match behind them."""
    both = [sign_up(api, name) for name in ("Ada", "Hal")]
    for player in both:
        finish(ok(player.post("/daily/today/matches", json={"bot_delay_ms": 0}), 201))
    assert len(api.read("/leaderboard")["results"]) == 2
    ok(both[1].patch("/me", json={"program": True}))
    return both


def lines(ranking):
    return [
        (line["rank"], line["player"]["name"], line["player"].get("program"))
        for line in ranking["results"]
    ]


def test_a_program_takes_what_it_has_earned_to_rankings_of_its_own(players):
    ada, hal = players
    for path in ("/leaderboard", "/daily/today"):
        assert lines(ada.read(path)) == [(1, "Ada", None)]
        assert lines(ada.read(path, programs=True)) == [(1, "Hal", True)]
        assert (hal.read(path)["me"], hal.read(path, programs=True)["me"]["rank"]) == (None, 1)
    [day] = ada.read("/daily")["results"]
    assert (day["players"], day["winner"]["player"]["name"]) == (1, "Ada")

    finish(table(hal, None))
    assert [line["played"] for line in hal.read("/leaderboard", programs=True)["results"]] == [2]


def test_a_room_and_a_history_say_who_is_an_account_or_a_program(api):
    hal, impostor = sign_up(api, "Hal"), api.guest("Ada")
    ok(hal.patch("/me", json={"program": True}))
    room = rooms.open_room(hal, impostor, size=2)
    rooms.start(hal, room)

    seats = [seat["player"] for seat in hal.read("/me/matches")["results"][0]["seats"]]
    assert {(one["username"], one["program"]) for one in seats} == {("Hal", True), (None, False)}
    marks = [(one["username"], one["program"]) for one in hal.read(room)["members"]]
    assert marks == [("Hal", True), (None, False)]
