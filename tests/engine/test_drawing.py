"""Drawing on a turn: `draw_when_able`, `force_play` and `draw_to_play`."""

from tests.engine.position import card, given


def test_a_drawn_card_that_does_not_fit_ends_the_turn():
    game = given("c1 | c3", pile="v1 g1").when(0, "draw")
    assert game.holds("c1 v1 | c3")
    assert (game.turn, game.phase) == (1, "play")


def test_a_drawn_card_that_fits_may_be_played_or_kept_and_no_other_card_may():
    game = given("g9 | c3", pile="g1").when(0, "draw")
    assert (game.turn, game.phase, game.drawn) == (0, "drawn", card("g1"))
    assert game.offers(0, "g1 pass")
    assert game.refuses(0, "g9") == "illegal_move"


def test_a_pass_keeps_the_drawn_card():
    game = given("c1 | c3", pile="g1").when(0, "draw").when(0, "pass")
    assert game.holds("c1 g1 | c3")
    assert (game.turn, game.phase, game.drawn) == (1, "play", None)


def test_a_seat_cannot_draw_twice():
    game = given("c1 | c3", pile="g1 g2").when(0, "draw")
    assert game.refuses(0, "draw") == "illegal_move"


def test_a_seat_cannot_pass_without_drawing():
    assert given("c1 | c3").refuses(0, "pass") == "illegal_move"


def test_a_drawn_wild_is_played_with_the_players_colour():
    game = given("c1 c2 | c3", pile="W").when(0, "draw").when(0, "W:violet")
    assert (game.colour, game.turn) == ("violet", 1)


def test_a_drawn_wild_draw_four_has_its_penalty():
    game = given("c1 c2 | c3 | c4", pile="W+4 v1 v2 v3 v4").when(0, "draw").when(0, "W+4:ocean")
    assert (game.colour, game.counts, game.turn) == ("ocean", [2, 5, 1], 2)


def test_without_draw_when_able_only_a_seat_with_nothing_that_fits_may_draw():
    assert given("g1 c1 | c3", draw_when_able=False).offers(0, "g1")
    assert given("o1 c1 | c3", draw_when_able=False).offers(0, "draw")


def test_a_wild_counts_as_a_card_that_fits():
    assert given("W c1 | c3", draw_when_able=False).refuses(0, "draw") == "illegal_move"


def test_force_play_takes_away_the_pass():
    game = given("c1 | c3", pile="g1", force_play=True).when(0, "draw")
    assert game.offers(0, "g1")


def test_force_play_does_not_forbid_drawing():
    assert given("g1 | c3", force_play=True).offers(0, "g1 draw")


def test_draw_to_play_goes_on_until_a_card_fits():
    game = given("c1 | c3", pile="v1 v2 o5 g1", draw_to_play=True).when(0, "draw")
    assert game.holds("c1 v1 v2 o5 | c3")
    assert game.offers(0, "o5 pass")


def test_draw_to_play_takes_one_card_when_the_hand_already_has_a_fit():
    game = given("g9 | c3", pile="v1 v2 o5", draw_to_play=True).when(0, "draw")
    assert (game.counts, game.turn) == ([2, 1], 1)


def test_draw_to_play_with_force_play_ends_in_a_play():
    game = given("c1 | c3", pile="v1 o5", draw_to_play=True, force_play=True).when(0, "draw")
    assert game.offers(0, "o5")


def test_a_debt_is_drawn_whole_and_the_turn_lost_though_its_first_card_fits():
    rules = {"draw_to_play": True, "force_play": True, "stacking": True}
    game = given("g+2 c1 c2 | c3 | c4", pile="g1 g2 g3", **rules).when(0, "g+2").when(1, "draw")
    assert game.holds("c1 c2 | c3 g1 g2 | c4")
    assert (game.turn, game.phase) == (2, "play")


def test_a_debt_stops_at_what_is_owed_though_nothing_fits():
    game = given("g+2 c1 c2 | c3", pile="v1 v2 v3 g3", draw_to_play=True).when(0, "g+2")
    assert game.counts == [2, 3]
