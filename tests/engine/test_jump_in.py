"""Playing the top card's twin out of turn."""

from tests.engine.position import card, dealt, given


def test_only_the_identical_card_may_jump_in():
    assert given("c1 | c2 | g5 o5 g6 W", jump_in=True).offers(2, "g5")


def test_nobody_jumps_in_without_the_option():
    assert given("c1 | c2 | g5 c3").refuses(2, "g5") == "not_your_turn"


def test_a_wild_cannot_jump_in():
    assert given("c1 | W c2", top="W:gold", jump_in=True).offers(1, "")


def test_play_goes_on_from_the_jumper():
    game = given("c1 | c2 | g5 c3 c4 | c5", jump_in=True).when(2, "g5")
    assert (game.turn, game.event("card_played")["jump_in"]) == (3, True)


def test_a_seat_may_jump_in_on_its_own_card():
    game = given("g1 g1 c1 c2 | c3 | c4", jump_in=True).when(0, "g1").when(0, "g1")
    assert (game.counts, game.turn) == ([2, 1, 1], 1)


def test_a_seat_may_jump_in_on_the_starter():
    game = dealt("v1 v2 v3 v4 v5 v6 v7 g5 c2 c3 c4 c5 c6 c7 g5", seats=2, jump_in=True)
    assert game.when(1, "g5").counts == [7, 6]


def test_a_jumped_skip_skips_the_seat_after_the_jumper():
    game = given("gS c1 c2 | c3 | c4 | gS c5 c6 | c7", jump_in=True).when(0, "gS").when(3, "gS")
    assert (game.event("turn_skipped")["seat"], game.turn) == (4, 0)


def test_a_jumped_reverse_turns_play_back_from_the_jumper():
    game = given("gR c1 c2 | gR c3 c4 | c5 | c6", jump_in=True).when(0, "gR").when(1, "gR")
    assert (game.direction, game.turn) == (1, 2)


def test_an_interrupted_seat_keeps_the_card_it_drew():
    game = given("c1 | g5 c2 c3 | c4", pile="g1", jump_in=True, force_play=True)
    game.when(0, "draw").when(1, "g5")
    assert card("g1") in game.hands[0]
    assert (game.turn, game.phase, game.drawn) == (2, "play", None)


def test_a_draw_two_jumped_onto_a_debt_adds_to_it_and_moves_it():
    game = given("g+2 c1 c2 | c3 | g+2 c4 c5 | c6", jump_in=True, stacking=True)
    game.when(0, "g+2").when(2, "g+2")
    assert (game.turn, game.phase, game.debt, game.counts) == (3, "penalty", 4, [2, 1, 2, 1])


def test_a_draw_two_jumped_onto_a_paid_debt_starts_a_new_one():
    game = given("g+2 c1 c2 | g+2 c3 | c4", jump_in=True).when(0, "g+2").when(1, "g+2")
    assert (game.counts, game.turn) == ([2, 3, 3], 0)


def test_going_out_by_jumping_onto_a_debt_makes_the_next_seat_draw_it_all():
    game = given("g+2 c1 c2 | c3 | g+2 | c6", jump_in=True, stacking=True)
    assert game.when(0, "g+2").when(2, "g+2").counts == [2, 1, 0, 5]
    assert game.winners == (2,)


def test_a_jumped_seven_swaps_and_needs_its_target():
    game = given("c1 | c2 | g7 o1 o2", top="g7", jump_in=True, seven_zero=True)
    assert game.refuses(2, "g7") == "illegal_move"
    assert game.when(2, "g7>0").holds("o1 o2 | c2 | c1")


def test_the_loser_of_a_race_is_judged_on_the_new_state_at_no_cost():
    game = given("o5 c1 c2 | c3 | g5 c4", jump_in=True).when(0, "o5")
    assert game.refuses(2, "g5") == "not_your_turn"


def test_the_seat_that_was_on_turn_loses_the_race_to_a_jumper():
    game = given("o5 c1 c2 | g5 c3 c4 | c5", jump_in=True).when(1, "g5")
    assert game.refuses(0, "o5") == "not_your_turn"
