"""Skip, Reverse, Draw Two and Wild Draw Four, with no house rule to answer them."""

from tests.engine.position import given


def test_a_skip_makes_the_next_seat_miss_its_turn():
    game = given("gS c1 c2 | c3 | c4").when(0, "gS")
    assert (game.event("turn_skipped")["seat"], game.turn) == (1, 2)


def test_a_skip_follows_the_direction_of_play():
    assert given("gS c1 c2 | c3 | c4 | c5", direction=-1).when(0, "gS").turn == 2
    assert given("gS c1 c2 | c3 | c4", direction=-1).when(0, "gS").turn == 1


def test_with_three_seats_a_reverse_puts_the_previous_seat_on_turn_at_once():
    game = given("gR c1 c2 | c3 | c4").when(0, "gR")
    assert (game.direction, game.turn) == (-1, 2)


def test_a_second_reverse_turns_play_back():
    game = given("gR c1 c2 | c3 | oR c4 c5").when(0, "gR").when(2, "oR")
    assert (game.direction, game.turn) == (1, 0)


def test_with_two_seats_a_reverse_also_skips():
    game = given("gR c1 c2 | c3").when(0, "gR")
    assert (game.direction, game.turn) == (-1, 0)


def test_a_draw_two_is_drawn_at_once_and_costs_the_turn():
    game = given("g+2 c1 c2 | o+2 | c4", pile="g1 g2 g3").when(0, "g+2")
    assert game.holds("c1 c2 | o+2 g1 g2 | c4")
    assert (game.turn, game.phase, game.debt) == (2, "play", 0)


def test_the_named_colour_stands_after_the_victim_of_a_wild_draw_four_draws():
    game = given("W+4 c1 c2 | c3 | o4 g4 v4").when(0, "W+4:ocean")
    assert game.counts == [2, 5, 3]
    assert game.offers(2, "o4 draw")


def test_a_wild_draw_four_may_be_played_while_holding_the_colour():
    assert given("W+4 g1 g2 | c3").when(0, "W+4:gold").counts == [2, 5]


def test_turn_id_rises_once_for_each_play_draw_pass_and_challenge():
    game = given("W+4 g1 | c3", pile="v1 v2 v3 v4 o1", challenge=True)
    moves = [(0, "W+4:ocean"), (0, "call"), (1, "challenge"), (1, "draw"), (1, "pass")]
    assert [game.turn_id] + [game.when(*step).turn_id for step in moves] == [1, 2, 2, 3, 4, 5]
