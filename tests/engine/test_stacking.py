"""Answering a debt with a card of the same symbol."""

from tests.engine.position import given


def test_the_victim_enters_phase_penalty_whether_or_not_it_holds_an_answer():
    game = given("g+2 c1 c2 | g3", stacking=True).when(0, "g+2")
    assert (game.turn, game.phase, game.debt) == (1, "penalty", 2)
    assert game.offers(1, "draw")


def test_only_a_draw_two_answers_a_draw_two():
    game = given("g+2 c1 c2 | o+2 W+4 W g3", stacking=True).when(0, "g+2")
    assert game.offers(1, "o+2 draw")


def test_only_a_wild_draw_four_answers_a_wild_draw_four():
    game = given("W+4 c1 c2 | g+2 W+4 W", stacking=True).when(0, "W+4:gold")
    assert game.offers(1, "W+4:violet W+4:crimson W+4:gold W+4:ocean draw")


def test_the_whole_debt_moves_on():
    game = given("g+2 c1 c2 | o+2 c3 c4 | c5", stacking=True).when(0, "g+2").when(1, "o+2")
    assert (game.turn, game.debt, game.counts) == (2, 4, [2, 2, 1])
    game.when(2, "draw")
    assert (game.turn, game.debt, game.counts) == (0, 0, [2, 2, 5])


def test_a_stack_can_come_back_to_the_seat_that_began_it():
    game = given("W+4 c1 c2 | W+4 c3 c4", stacking=True).when(0, "W+4:gold").when(1, "W+4:ocean")
    assert game.when(0, "draw").counts == [10, 2]
    assert game.colour == "ocean"


def test_a_paid_debt_is_gone():
    game = given("g+2 c1 c2 | c3 | o+2 c4 c5", stacking=True).when(0, "g+2").when(1, "draw")
    assert game.when(2, "o+2").debt == 2


def test_going_out_on_a_stacked_draw_two_makes_the_victim_draw_it_all_with_no_answer():
    game = given("g+2 c1 c2 | o+2 | v+2", pile="v1 v2 v3 v4", stacking=True)
    ended = game.when(0, "g+2").when(1, "o+2").event("round_ended")
    assert (ended["winner"], ended["points"]) == (1, 1 + 2 + 20 + 1 + 2 + 3 + 4)


def test_no_debt_reaches_the_next_round():
    game = given("g+2 | o+2", pile="v1 v2", stacking=True, target_score=500).when(0, "g+2")
    assert (game.round, game.scores, game.debt, game.phase) == (2, (23, 0), 0, "play")
