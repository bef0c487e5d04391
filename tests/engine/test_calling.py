"""The Final Card call and the catch."""

import pytest

from tests.engine.position import given


def uncalled(rivals="g2 o1 o2 | c3", **rules):
    return given(f"g1 c1 | {rivals}", **rules).when(0, "g1")


def test_a_play_that_leaves_one_card_makes_the_seat_uncalled():
    game = uncalled()
    assert game.uncalled == 0
    assert game.offers(0, "call")


def test_a_play_may_carry_the_call():
    game = given("g1 c1 | g2 o1 o2").when(0, "g1!").when(1, "g2")
    assert game.counts == [1, 2]


def test_the_automatic_call_needs_nothing():
    game = uncalled(call="automatic")
    assert (game.uncalled, game.event("call_made")["automatic"]) == (None, True)


def test_a_call_made_too_early_is_not_kept_for_later():
    game = given("gS g1 c1 | o1").when(0, "gS!").when(0, "g1")
    assert game.uncalled == 0


def test_an_uncalled_seat_may_call_out_of_turn_once():
    game = uncalled().when(0, "call")
    assert game.refuses(0, "call") == "call_too_late"
    assert game.when(1, "g2").counts == [1, 2, 1]


def test_no_other_seat_may_call():
    assert uncalled().refuses(1, "call") == "call_too_late"


@pytest.mark.parametrize("rule", ["before_play", "before_move"])
def test_a_rivals_play_catches_first_and_lands_after(rule):
    game = uncalled(call=rule).when(1, "g2")
    assert game.happened[:3] == ["seat_caught", "cards_drawn", "card_played"]
    assert (game.counts, game.uncalled) == ([3, 2, 1], None)
    assert game.refuses(0, "call") == "call_too_late"


@pytest.mark.parametrize(("rule", "caught"), [("before_play", False), ("before_move", True)])
@pytest.mark.parametrize("text", ["draw", "challenge"])
def test_a_draw_or_a_challenge_catches_only_before_move(rule, caught, text):
    game = given("W+4 c1 | o1", challenge=True, call=rule).when(0, "W+4:gold").when(1, text)
    assert (game.counts[0], game.uncalled) == ((3, None) if caught else (1, 0))


@pytest.mark.parametrize(("rule", "caught"), [("before_play", False), ("before_move", True)])
def test_a_pass_catches_only_before_move(rule, caught):
    game = uncalled(pile="", call=rule)
    game.state.discards = game.discards[-1:]  # so that nothing can be drawn
    assert ("seat_caught" in game.when(1, "pass").happened) is caught


def test_a_teammate_catches_too():
    game = uncalled("o1 | g2 o2 o3 | c3", pile="v2 v3 v4", teams=True).when(1, "draw").when(2, "g2")
    assert game.event("seat_caught")["catcher"] == 2


def test_a_jump_in_catches():
    assert uncalled("o1 | g1 o2 o3", jump_in=True).when(2, "g1").counts == [3, 1, 2]


def test_a_refused_move_catches_nobody():
    game = uncalled()
    assert (game.refuses(1, "o2"), game.uncalled) == ("card_does_not_fit", 0)


def test_cards_drawn_at_once_for_a_draw_two_are_no_move():
    game = given("g+2 g1 | o1", call="before_move").when(0, "g+2")
    assert game.uncalled == 0
    assert game.when(0, "g1").winners == (0,)


def test_a_seat_may_go_out_uncalled():
    game = given("gS g1 | o1", target_score=500).when(0, "gS").when(0, "g1")
    assert (game.last_round["winner"], game.uncalled) == (0, None)


def test_drawing_ends_being_uncalled_at_no_cost():
    game = given("gS c1 | g2 o1 o2").when(0, "gS").when(0, "draw").when(1, "g2")
    assert game.counts == [2, 2]


def test_drawing_for_a_bluff_ends_being_uncalled_at_no_cost():
    game = given("W+4 g1 | o1", challenge=True).when(0, "W+4:ocean").when(1, "challenge")
    assert (game.counts, game.uncalled) == ([5, 1], None)


def test_one_play_can_catch_a_seat_and_leave_its_own_uncalled():
    game = uncalled("g2 o1").when(1, "g2")
    assert (game.counts, game.uncalled) == ([3, 1], 1)


def test_the_cards_of_a_catch_count_when_the_catcher_goes_out():
    assert uncalled("g2", pile="v8 v9").when(1, "g2").scores == (0, 1 + 8 + 9)


def test_a_draw_whose_catch_took_the_last_cards_just_ends_the_turn():
    game = uncalled(pile="v1", call="before_move").when(1, "draw")
    assert (game.counts, game.turn, game.passes) == ([3, 3, 1], 2, 0)


def test_the_second_of_two_last_cards_sent_in_quick_succession_is_refused():
    game = given("g1 g2 | o1").when(0, "g1!")
    assert game.refuses(0, "g2") == "not_your_turn"
