"""Matches that stop with no winner, and who loses them."""

import pytest

from finalcard.engine.seating import EVENT_LIMIT
from tests.engine.position import given


def table(away=(), **more):
    game = given("g1 c1 c2 | c3 | c4 | c5", levels=[None, None, None, "smart"], **more)
    for seat in away:
        game.order("leave", seat, "left", by="player")
    return game


@pytest.mark.parametrize(
    ("position", "losers"),
    [
        ({"turn": 1}, [1]),
        ({"turn": 1, "away": [2]}, [1, 2]),
        ({"turn": 3}, []),  # nobody was keeping the bot waiting
        ({"turn": 3, "away": [0, 1, 2]}, [0, 1, 2]),
        ({"turn": 3, "turn_seconds": 15}, [0, 1, 2]),  # the timer had been playing for them all
    ],
)
def test_an_idle_match_is_lost_by_whoever_left_or_stalled_it(position, losers):
    game = table(**position).order("abandon", reason="idle")
    assert (game.status, game.winners) == ("abandoned", ())
    assert game.event("match_abandoned")["losers"] == losers


def test_a_voided_match_has_no_loser():
    game = table(away=[1]).order("abandon", reason="voided")
    assert game.event("match_abandoned")["losers"] == []


def test_nothing_can_be_played_afterwards():
    game = table().order("abandon", reason="idle")
    assert (game.refuses(0, "g1"), game.view(0)["legal"]) == ("match_finished", [])


@pytest.mark.parametrize(("version", "status"), [(49_997, "playing"), (49_998, "abandoned")])
def test_the_move_that_reaches_50000_events_abandons_the_match(version, status):
    game = table()
    game.state.version = version
    assert game.when(0, "g1").status == status  # a plain play is two events


def test_at_the_event_limit_only_those_who_left_lose():
    game = table(away=[2])
    game.state.version = EVENT_LIMIT - 1
    abandoned = game.when(0, "g1").event("match_abandoned")
    assert (abandoned["reason"], abandoned["losers"]) == ("event_limit", [2])


def test_a_win_that_reaches_the_event_limit_stands():
    game = given("g1 | c3")
    game.state.version = EVENT_LIMIT - 1
    assert game.when(0, "g1").status == "finished"
