"""Reshuffles, and what happens when nothing can be drawn."""

from tests.engine.position import SEED, card, cards, given
from tests.engine.reference import shuffle


def test_the_discards_under_the_top_card_become_the_pile_by_the_next_shuffle():
    game = given("c1 | c3", pile="", under="v1 v2 v3 v4 v6").when(0, "draw")
    drawn, *pile = shuffle(SEED, 1, 1, cards("v1 v2 v3 v4 v6"))
    assert (game.hands[0][-1], list(game.pile), game.discards) == (drawn, pile, cards("g5"))


def test_each_reshuffle_takes_the_next_number():
    game = given("g1 c1 c2 | g2 c3 c4", pile="", under="v1")
    game.when(0, "draw").when(1, "g2").when(0, "g1").when(1, "draw")
    assert game.event("pile_reshuffled")["pile"] == shuffle(SEED, 1, 2, cards("g5 g2"))


def test_an_emptied_pile_is_not_reshuffled_until_a_card_must_be_drawn():
    game = given("c1 | c3", pile="v1", under="v2").when(0, "draw")
    assert (game.pile, game.discards) == ((), cards("v2 g5"))


def test_a_pile_that_runs_out_in_mid_debt_is_reshuffled_and_the_draw_goes_on():
    game = given("W+4 c1 c2 | c3", pile="v1", under="v2 v3 v4").when(0, "W+4:gold")
    assert (game.counts, len(game.pile), game.discards) == ([2, 5], 1, cards("W+4"))
    assert game.hands[1][:2] == cards("c3 v1")


def test_a_reshuffle_leaves_the_named_colour_in_play():
    game = given("c1 | c3", top="W:ocean", pile="", under="v1").when(0, "draw")
    assert (game.top, game.colour) == ("wild", "ocean")


def test_a_reshuffled_wild_is_a_plain_wild_again():
    game = given("W c1 c2 | o3 c3 c4", top="W:violet", pile="").when(0, "W:ocean").when(1, "o3")
    assert game.when(0, "draw").offers(0, "W:violet W:crimson W:gold W:ocean pass")


def test_what_cannot_be_drawn_is_forgiven_and_play_goes_on():
    game = given("W+4 c1 c2 | c3 | c4", pile="").when(0, "W+4:gold")
    settled = game.event("debt_settled")
    assert (settled["paid"], settled["forgiven"], game.debt, game.turn) == (1, 3, 0, 2)


def test_a_seat_in_debt_draws_rather_than_passes_when_nothing_can_be_drawn():
    game = given("g+2 c1 | c3 | c4", pile="", stacking=True, call="before_move").when(0, "g+2")
    assert game.offers(1, "draw")
    game.when(1, "draw")  # the catch takes the only card there is
    assert (game.counts, game.debt, game.turn) == ([2, 1, 1], 0, 2)


def test_draw_to_play_goes_on_through_a_reshuffle():
    game = given("c1 | c3", pile="v1 v2", under="g1", draw_to_play=True).when(0, "draw")
    assert game.holds("c1 v1 v2 g1 | c3")
    assert game.drawn == card("g1")


def test_draw_to_play_stops_when_nothing_can_be_drawn():
    game = given("c1 | c3", pile="v1", under="v2", draw_to_play=True).when(0, "draw")
    assert game.holds("c1 v1 v2 | c3")
    assert game.turn == 1


def test_pass_takes_the_place_of_draw_when_nothing_can_be_drawn():
    assert given("c1 | c3", pile="").offers(0, "pass")
    assert given("g1 | c3", pile="").offers(0, "g1 pass")
    assert given("g1 | c3", pile="", draw_when_able=False).offers(0, "g1")
