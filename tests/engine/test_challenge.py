"""Challenging a Wild Draw Four."""

import pytest

from tests.engine.position import given


def challenged(hand, **rules):
    return given(f"W+4 {hand} | o3 | c4", challenge=True, **rules).when(0, "W+4:ocean")


def test_the_victim_may_draw_or_challenge():
    game = challenged("c1 c2")
    assert game.offers(1, "draw challenge")
    assert (game.when(1, "draw").counts, game.turn) == ([2, 5, 1], 2)


def test_a_bluffer_draws_the_debt_and_the_challenger_goes_on():
    game = challenged("g1 c2").when(1, "challenge")
    assert (game.counts, game.debt, game.turn, game.phase) == ([6, 1, 1], 0, 1, "play")
    assert game.offers(1, "o3 draw")  # the card and its colour stand


def test_a_wrong_challenger_draws_the_debt_plus_two_and_loses_the_turn():
    game = challenged("c1 c2").when(1, "challenge")
    assert (game.counts, game.turn, game.colour) == ([2, 7, 1], 2, "ocean")


@pytest.mark.parametrize("hand", ["c5 c2", "W W+4", "o1 o2"])
def test_holding_the_number_a_wild_or_the_colour_named_is_no_bluff(hand):
    assert not challenged(hand).when(1, "challenge").event("challenge_decided")["upheld"]


def test_the_colour_in_play_may_be_one_named_with_a_wild():
    game = challenged("c1 c2", top="W:crimson").when(1, "challenge")
    assert game.event("challenge_decided")["upheld"]


def test_cards_drawn_after_the_play_do_not_make_it_a_bluff():
    game = challenged("c1", call="before_move", pile="g1 g2 v1 v2 v3 v4 v6 v8")
    assert game.when(1, "challenge").counts == [3, 7, 1]  # caught first, drawing two golds


def test_a_drawn_wild_draw_four_can_be_a_bluff():
    game = given("g1 c1 | o3", pile="W+4 v1 v2 v3 v4", challenge=True).when(0, "draw")
    assert game.when(0, "W+4:ocean").when(1, "challenge").counts == [6, 1]


def test_a_draw_two_cannot_be_challenged():
    assert given("g+2 c1 c2 | o3", challenge=True).when(0, "g+2").counts == [2, 3]
    assert given("g+2 c1 c2 | o3", challenge=True, stacking=True).when(0, "g+2").offers(1, "draw")


def test_only_the_victim_may_challenge_and_only_once():
    game = challenged("g1 c2")
    assert game.refuses(2, "challenge") == "not_your_turn"
    assert game.when(1, "challenge").refuses(1, "challenge") == "illegal_move"


def test_a_paid_wild_draw_four_cannot_be_challenged():
    assert challenged("g1 c2").when(1, "draw").refuses(2, "challenge") == "illegal_move"


def test_in_a_stack_a_latest_bluffer_draws_the_whole_debt():
    game = given("W+4 c1 c2 | W+4 o1 o2 | c4", challenge=True, stacking=True)
    game.when(0, "W+4:ocean").when(1, "W+4:violet").when(2, "challenge")
    assert (game.counts, game.turn) == ([2, 10, 1], 2)


def test_in_a_stack_an_earlier_bluff_does_not_count():
    game = given("W+4 g1 g2 | W+4 g3 g4 | c4", challenge=True, stacking=True)
    game.when(0, "W+4:ocean").when(1, "W+4:violet").when(2, "challenge")
    assert (game.counts, game.turn) == ([2, 2, 11], 0)


def test_a_wild_draw_four_that_was_reshuffled_keeps_no_colour_and_no_guilt():
    game = given("W+4 g1 g2 | o3 c3 c4", pile="v1 v2 v3 v4", challenge=True)
    game.when(0, "W+4:ocean").when(1, "challenge").when(1, "o3")  # a bluff, found out and covered
    while game.drawn != "wild-draw4":
        game.when(game.turn, "draw")
    player = game.turn
    game.when(player, "W+4:violet").when(1 - player, "challenge")
    settled = game.event("debt_settled")
    assert (settled["seat"], settled["paid"] + settled["forgiven"]) == (1 - player, 6)
    assert game.colour == "violet"


def test_a_bluffer_who_has_left_still_draws():
    game = challenged("g1 c2").order("leave", 0, "left", by="player").when(1, "challenge")
    assert (game.counts, game.away) == ([6, 1, 1], (0,))


def test_a_last_card_cannot_be_challenged():
    game = given("W+4 | o3", pile="v1 v2 v3 v4", challenge=True).when(0, "W+4:gold")
    assert (game.status, game.scores) == ("finished", (13, 0))
