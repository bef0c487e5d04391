"""Who may play a seat: leaving, returning, the timer, bots and branches."""

from dataclasses import replace

import pytest

from finalcard.engine import seating
from tests.engine.position import given


def leave(game, *seats):
    for seat in seats:
        game.order("leave", seat, "left", by="player")
    return game


def branch():
    game = given("c1 | c2 | c3", levels=[None, "master", None])
    game.state.setup = replace(game.setup, practice=True, parent={"match": "m", "at": 3})
    return game


def test_a_smart_bot_plays_for_a_seat_that_left():
    game = leave(given("g1 c1 c2 | c3"), 0)
    assert seating.bot_level(game.state, 0) == "smart"
    assert "return to it first" in game.refusal(0, "g1").detail
    assert game.when(0, "g1", by="bot").turn == 1


def test_a_player_returns_to_the_hand_as_the_bot_left_it():
    game = leave(given("g1 c1 c2 c3 c4 c5 c6 o1 o2 o3 o4 | o6"), 0).when(0, "g1", by="bot")
    game.order("return", 0, by="player")
    assert game.holds("c1 c2 c3 c4 c5 c6 o1 o2 o3 o4 | o6")
    assert (game.away, game.turn_id) == ((), 2)


def test_a_queued_bot_move_does_nothing_once_the_player_is_back():
    game = leave(given("g1 c1 | c3"), 0).order("return", 0, by="player")
    assert game.refuses(0, "g1", by="bot") == "illegal_move"


def test_a_person_cannot_play_a_bots_seat():
    assert given("g1 c1 | c3", levels=["smart", None]).refuses(0, "g1") == "illegal_move"


@pytest.mark.parametrize(
    "order",
    [
        ("leave", 0, "left", None, "player"),  # already away
        ("leave", 1, "left", None, "player"),  # a bot
        ("leave", 3, "left", None, "player"),
        ("leave", 2, "absent", None, "player"),
        ("leave", 2, "left", None, "service"),
        ("return", 2, None, None, "player"),
        ("return", False, None, None, "player"),
        ("return", 0, None, None, "bot"),
        ("abandon", None, "voided", None, "player"),
        ("abandon", None, "event_limit", None, "service"),
        ("restart_clock", None, "outage", None, "service"),  # no clock
        ("take_seat", 1, None, None, "player"),  # not a branch
        ("resign", 2, None, None, "player"),
    ],
)
def test_an_order_that_does_not_apply_is_refused(order):
    game = leave(given("c1 | c2 | c3", levels=[None, "smart", None]), 0)
    assert game.refuses(*order) == "illegal_move"


def test_the_service_hands_over_an_absent_seat():
    assert given("c1 | c2").order("leave", 1, "absent").away == (1,)


def test_the_match_pauses_while_every_person_is_away():
    game = leave(given("c1 | c2 | c3", levels=["smart", None, None], turn_seconds=15), 1)
    assert (seating.bots_to_ask(game.state), seating.turn_seconds(game.state)) == ([0], 15)
    leave(game, 2)
    assert (seating.bots_to_ask(game.state), seating.turn_seconds(game.state)) == ([], 0)


def test_bots_that_could_call_or_jump_in_are_asked_before_the_bot_on_turn():
    game = given("g1 c1 | c2 | c3 | g1 c4", levels=["casual"] * 4, jump_in=True)
    assert seating.bots_to_ask(game.when(0, "g1", by="bot").state) == [3, 0, 1]


def test_the_log_shows_that_the_timer_moved():
    played = given("W c1 c2 | c3", turn_seconds=15).when(0, "W:crimson", by="timer")
    assert (played.event("card_played", None)["by"], played.colour) == ("timer", "crimson")


def test_the_timer_moves_only_the_seat_on_turn_and_only_when_it_is_on():
    assert given("g1 | c3").refuses(0, "draw", by="timer") == "illegal_move"
    game = given("g1 | g5", turn_seconds=15, jump_in=True)
    assert game.refuses(1, "g5", by="timer") == "illegal_move"


def test_restarting_the_clock_moves_nothing_else():
    game = given("c1 | c2", turn_seconds=15)
    before = game.state
    game.order("restart_clock", reason="outage")
    assert game.state == replace(before, version=before.version + 1)


@pytest.mark.parametrize(
    ("level", "levels"), [(None, ("smart", "master", None)), ("casual", ("casual", "casual", None))]
)
def test_in_a_branch_one_person_takes_a_seat_and_bots_the_rest(level, levels):
    game = leave(branch(), 2).order("take_seat", 2, level=level, by="player")
    assert (game.setup.levels, game.away) == (levels, ())


def test_a_branch_refuses_an_unknown_level():
    assert branch().refuses("take_seat", 0, level="grand", by="player") == "illegal_move"
