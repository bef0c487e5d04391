"""Forfeits, missed turns and hurrying: whoever stays is never the loser."""

import pytest

from finalcard.engine import orders
from finalcard.engine.commands import Order
from tests.engine.position import given

PEOPLE_AND_A_BOT = [None, None, "smart"]


def resign(game, *seats):
    for seat in seats:
        game.order("leave", seat, "resigned", by="player")
    return game


def told(game):
    view = game.view(None)
    return view["ending"], [seat["outcome"] for seat in view["seats"]]


def test_the_last_side_standing_wins_at_once():
    game = resign(given("c1 | c2 | c3"), 0)
    assert told(game) == (None, [None] * 3)
    assert told(resign(game, 2)) == ("forfeit", ["loss", "win", "loss"])
    assert (game.status, game.winners) == ("finished", (1,))


def test_a_team_stands_while_one_of_its_seats_does_and_only_that_seat_wins():
    game = resign(given("c1 | c2 | c3 | c4", teams=True), 0, 1)
    assert game.status == "playing"
    assert told(resign(game, 3)) == ("forfeit", ["loss", "loss", "win", "loss"])


@pytest.mark.parametrize("target_score", [0, 1])
def test_a_seat_that_was_given_up_wins_a_round_but_never_the_match(target_score):
    game = resign(given("g1 | c2 | c3", target_score=target_score), 0).when(0, "g1", by="bot")
    assert (game.status, game.round, game.last_round["winner"]) == ("playing", 2, 0)


def test_its_team_still_wins_with_it():
    game = resign(given("g1 | c2 | c3 | c4", teams=True), 0).when(0, "g1", by="bot")
    assert (game.winners, told(game)) == ((2,), ("won", ["loss", "loss", "win", "loss"]))


@pytest.mark.parametrize(
    ("going", "ending"),
    [
        (("leave", 1, "resigned", None, "player"), "resigned"),
        (("leave", 1, "erased"), "resigned"),
        (("abandon", None, "idle"), "idle"),
    ],
)
def test_someone_who_is_left_with_only_bots_may_go_with_a_draw(going, ending):
    game = resign(given("c1 | c2 | c3", levels=PEOPLE_AND_A_BOT, turn=1), 0)
    assert [seat["may_go"] for seat in game.view(None)["seats"]] == [False, True, False]
    assert told(game.order(*going)) == (ending, ["loss", "draw", "draw"])


def test_or_play_on_and_lose_to_a_bot():
    game = resign(given("c1 | c2 | g3", levels=PEOPLE_AND_A_BOT, turn=2), 0)
    assert told(game.when(2, "g3", by="bot")) == ("won", ["loss", "loss", "win"])


def test_resigning_against_bots_alone_is_a_loss():
    game = resign(given("c1 | c2", levels=[None, "smart"]), 0)
    assert told(game) == ("resigned", ["loss", "draw"])
    assert game.event("match_abandoned")["reason"] == "resigned"


def test_under_the_first_rules_nobody_wins_by_forfeit_and_the_log_has_its_first_words():
    game = resign(given("g1 | c2", rules_version=1), 0)
    assert game.event("seat_left").items() >= {"reason": "left", "resigned": True}.items()
    assert game.refuses("hurry", 1, by="player", seconds=60) == "illegal_move"
    assert game.refuses("leave", 1, "erased") == "illegal_move"
    assert (game.when(0, "g1", by="bot").winners, told(game)) == ((0,), ("won", ["loss"] * 2))

    game = resign(given("g1 | c2", rules_version=1), 0, 1)
    assert game.event("match_abandoned").items() >= {"reason": "idle", "resigned": True}.items()
    assert told(game) == ("resigned", ["loss", "loss"])


def test_a_turn_that_the_timer_needs_two_moves_for_is_missed_once():
    game = given("c1 c2 | g3 c4", pile="g1 v2 v3", turn_seconds=2, forfeit_after=2)
    game.when(0, "draw", by="timer")
    assert orders.for_lateness(game.state) is None
    seat = game.when(0, "g1", by="timer").view(None)["seats"][0]
    assert (seat["missed"], seat["moves"], seat["stand_in_moves"]) == (1, 2, 2)

    assert game.refuses("leave", 1, "timeouts", by="timer") == "illegal_move"
    late = orders.for_lateness(game.when(1, "g3").state)
    assert late == Order("leave", 0, "timeouts", by="timer")
    assert told(game.order(*late)) == ("forfeit", ["loss", "win"])


def test_a_move_of_ones_own_starts_the_count_again():
    game = given("gS gS c1 c2 | c4", turn_seconds=2, forfeit_after=2)
    game.when(0, "gS", by="timer").when(0, "gS")
    assert (game.missed, orders.for_lateness(game.state)) == ((0, 0), None)


def test_leaving_is_no_way_round_a_forfeit():
    game = given("gS g1 c1 | c4", turn_seconds=30, forfeit_after=2)
    game.order("leave", 0, "left", by="player").when(0, "gS", by="bot")
    assert told(game.order(*orders.for_lateness(game.state))) == ("forfeit", ["loss", "win"])


@pytest.mark.parametrize(
    ("position", "asker"),
    [
        ({}, 0),
        ({}, 2),
        ({"turn": 2}, 1),
        ({"turn_seconds": 300}, 1),
        ({"turn_hours": 1}, 1),
    ],
)
def test_only_a_person_hurries_only_another_and_only_with_no_timer(position, asker):
    game = given("c1 | c2 | c3", levels=PEOPLE_AND_A_BOT, **position)
    assert game.refuses("hurry", asker, by="player", seconds=60) == "illegal_move"


def test_a_move_ends_the_hurry():
    game = given("g1 c1 | c2").order("hurry", 1, by="player", seconds=60)
    assert orders.for_lateness(game.state) == Order("leave", 0, "hurried", by="timer")
    assert game.when(0, "g1").refuses("leave", 1, "hurried", by="timer") == "illegal_move"
