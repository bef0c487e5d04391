"""The end of a round and of the match, with teams and without."""

import pytest

from tests.engine.position import given


def blocked(hands, **more):
    """Nothing can be drawn, and every seat passes."""
    game = given(hands, pile="", **more)
    for _seat in game.hands:
        game.when(game.turn, "pass")
    return game


def test_the_winner_scores_every_card_in_the_other_hands():
    game = given("g1 | c7 oS | W v0").when(0, "g1")
    assert (game.status, game.winners, game.scores) == ("finished", (0,), (77, 0, 0))


def test_the_victim_of_a_last_draw_two_draws_before_the_count():
    assert given("g+2 | c7 | o1", pile="W v9").when(0, "g+2").scores == (67, 0, 0)


def test_short_of_the_target_the_winner_starts_a_new_round_clockwise():
    game = given("c9 | g1 | c8", turn=1, direction=-1, target_score=500, scores=(3, 482, 0))
    game.when(1, "g1")
    assert (game.status, game.scores, game.round) == ("playing", (3, 499, 0), 2)
    assert (game.turn, game.direction, game.counts) == (1, 1, [7, 7, 7])


def test_reaching_the_target_exactly_ends_the_match():
    game = given("g1 | c9", target_score=500, scores=(491, 499)).when(0, "g1")
    assert (game.status, game.winners, game.scores) == ("finished", (0,), (500, 499))
    assert game.offers(0, "") and game.offers(1, "")


def test_a_one_round_match_ends_even_on_no_points():
    assert given("g1 | c0").when(0, "g1").status == "finished"


def test_the_last_round_keeps_the_final_hands_and_its_range_of_events():
    game = given("g1 | c9", target_score=500)
    played = game.version + 1
    last = game.when(0, "g1").last_round
    assert (last["first_seq"], last["last_seq"]) == (2, played + 1)
    assert (last["winner"], last["points"], last["hands"]) == (0, 9, [[], ["crimson-9"]])


def test_every_seat_of_the_winning_team_scores_the_other_teams_cards():
    game = given("g1 | c7 | W | o2", teams=True).when(0, "g1")
    assert (game.winners, game.scores) == ((0, 2), (9, 0, 9, 0))


def test_six_seats_play_three_against_three():
    game = given("c1 | g1 | c2 | W | c4 | W", teams=True, turn=1).when(1, "g1")
    assert (game.winners, game.scores) == ((1, 3, 5), (0, 7, 0, 7, 0, 7))


def test_a_blocked_round_goes_to_the_fewest_points_for_the_rivals_points_less_its_own():
    game = blocked("cS | c2 c3 | oS o4 o6")
    assert (game.scores, game.last_round["blocked"]) == ((0, 45, 0), True)


def test_a_blocked_tie_goes_to_fewer_cards():
    assert blocked("c1 c3 | o4 | W").winners == (1,)


@pytest.mark.parametrize(("first", "winner"), [(0, 0), (1, 2), (2, 2), (3, 0)])
def test_a_full_tie_goes_clockwise_from_the_first_player_whatever_the_direction(first, winner):
    assert blocked("c4 | c9 | o4 | o9", first=first, direction=-1).winners == (winner,)


def test_a_blocked_round_with_teams_counts_the_other_team_less_the_winners_own_hand():
    assert blocked("c2 | c9 | W | o8", teams=True).scores == (15, 0, 15, 0)


def test_a_play_starts_the_count_of_passes_again():
    game = given("c1 | c2 | g1 c3 c4", pile="").when(0, "pass").when(1, "pass").when(2, "g1")
    game.when(0, "draw").when(0, "pass").when(1, "pass").when(2, "pass")
    assert game.status == "playing"  # and the pass that kept a drawn card did not count
    assert game.when(0, "pass").status == "finished"
