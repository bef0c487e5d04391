"""Sevens swap hands and zeros pass them on."""

import pytest

from tests.engine.position import given


def test_a_seven_is_offered_with_every_other_seat():
    assert given("g7 c1 | c2 | c3", seven_zero=True).offers(0, "g7>1 g7>2 draw")


@pytest.mark.parametrize("text", ["g7", "g7>0", "g7>3", "g7>-1"])
def test_a_seven_needs_another_seat_as_its_target(text):
    assert given("g7 c1 | c2 | c3", seven_zero=True).refuses(0, text) == "illegal_move"


def test_a_seven_swaps_the_two_hands():
    game = given("g7 c1 c2 | o1 | v7", seven_zero=True).when(0, "g7>2")
    assert game.holds("v7 | o1 | c1 c2")
    assert game.turn == 1


def test_a_seven_may_swap_with_a_teammate():
    game = given("g7 c1 c2 | o1 | v7 | o2", seven_zero=True, teams=True).when(0, "g7>2")
    assert game.holds("v7 | o1 | c1 c2 | o2")


@pytest.mark.parametrize(("direction", "hands"), [(1, "v7 | c1 c2 | o1"), (-1, "o1 | v7 | c1 c2")])
def test_a_zero_moves_every_hand_in_the_direction_of_play(direction, hands):
    game = given("g0 c1 c2 | o1 | v7", seven_zero=True, direction=direction).when(0, "g0")
    assert game.holds(hands)


@pytest.mark.parametrize("text", ["g7", "g0"])
def test_without_the_option_they_are_plain_numbers(text):
    assert given(f"{text} c1 c2 | o1").when(0, text).holds("c1 c2 | o1")


@pytest.mark.parametrize("text", ["g7", "g0"])
def test_as_a_last_card_neither_moves_a_hand(text):
    game = given(f"{text} | o1 | v7", seven_zero=True)
    assert game.offers(0, f"{text} draw")
    assert game.when(0, f"{text}>1").holds(" | o1 | v7")
    assert game.winners == (0,)


@pytest.mark.parametrize("text", ["g7>1", "g0"])
def test_nobody_has_to_call_after_hands_move(text):
    game = given(f"{text[:2]} c1 | o1", seven_zero=True).when(0, text)
    assert (game.counts, game.uncalled) == ([1, 1], None)


@pytest.mark.parametrize(
    ("text", "hands"), [("g7>0", "o1 o2 | c1 v1 v2 | o3"), ("g0", "o3 | c1 v1 v2 | o1 o2")]
)
def test_an_uncalled_seat_is_caught_before_its_hand_moves(text, hands):
    game = given(f"g1 c1 | {text[:2]} o1 o2 | o3", seven_zero=True).when(0, "g1").when(1, text)
    assert game.holds(hands)
    assert game.uncalled is None
