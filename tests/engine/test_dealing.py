"""The shuffle, the deal and the starter card."""

from random import Random

import pytest

from finalcard.engine.cards import FRESH_DECK
from tests.engine import reference
from tests.engine.position import SEED, cards, dealt, given

TWO_HANDS = "v1 v2 v3 v4 v5 v6 v7 o+2 c2 c3 c4 c5 c6 c7"
THREE_HANDS = f"{TWO_HANDS} o1 o2 o3 o4 o5 o6 o7"


def deal_of(game):
    data = game.event("round_dealt")
    return data["hands"], data["top"], data["pile"], data["shuffles"]


def test_the_fresh_deck_is_in_the_published_order():
    assert list(FRESH_DECK) == reference.fresh_deck()


def test_any_seed_deals_as_the_rules_page_says():
    random, redealt = Random(0), 0
    for _match in range(150):
        seed, seats = random.randbytes(32), random.randint(2, 10)
        expected = reference.deal(seed, 1, seats)
        assert deal_of(dealt(seats=seats, ruleset="scuffed", seed=seed)) == expected
        redealt += expected[3] > 1
    assert redealt  # some starters were wild


def test_the_deal_on_the_rules_page():
    game = dealt(seats=2, seed=bytes(32))
    assert game.holds("gS g2 g+2 v3 g5 o6 o6 o1 v9 | oR v8 g4 g9 o+2 c5 g6")
    assert (game.top, game.pile[0]) == ("gold-draw2", "crimson-draw2")  # seat 0 drew two


@pytest.mark.parametrize("hands", ["g1 | c9", "g+2 | W W o3"])
def test_a_later_deal_does_not_depend_on_earlier_play(hands):
    game = given(hands, pile="", target_score=500).when(0, hands.split()[0])
    assert deal_of(game) == reference.deal(SEED, 2, 2)


@pytest.mark.parametrize("deck", ["g7 W g7", f"{THREE_HANDS} W+4 g1"])
def test_a_given_deck_goes_on_top_of_the_rest(deck):
    assert deal_of(dealt(deck)) == reference.deal(SEED, 1, 3, cards(deck))


def test_a_given_deck_is_for_the_first_round_only():
    game = dealt("gS gS gR gR g+2 g+2 g1 c1 c2 c3 c4 c5 c6 c7 g5", seats=2)
    for text in ["gS", "gS", "gR", "gR", "g+2", "g+2", "g1"]:
        game.when(0, text)
    assert deal_of(game) == reference.deal(SEED, 2, 2)


def test_seat_0_starts_clockwise_on_a_number():
    game = dealt(f"{THREE_HANDS} g5")
    assert (game.turn, game.direction, game.colour, len(game.pile)) == (0, 1, "gold", 86)


@pytest.mark.parametrize("wild", ["W", "W+4"])
def test_a_wild_starter_goes_back_and_another_is_flipped(wild):
    data = dealt(f"{THREE_HANDS} {wild}").event("round_dealt")
    assert data["returned"][0] == cards(wild)[0]
    assert not data["top"].startswith("wild")
    assert data["pile"].count(cards(wild)[0]) == 4


def test_a_starter_skip_costs_the_first_player_the_turn():
    assert dealt(f"{THREE_HANDS} gS").turn == 1


def test_a_starter_draw_two_cannot_be_stacked():
    game = dealt(f"{THREE_HANDS} g+2", stacking=True)
    assert (game.counts, game.turn, game.phase, game.debt) == ([9, 7, 7], 1, "play", 0)


@pytest.mark.parametrize(("seats", "hands"), [(2, TWO_HANDS), (3, THREE_HANDS)])
def test_on_a_starter_reverse_the_first_player_still_starts(seats, hands):
    game = dealt(f"{hands} gR", seats)
    assert (game.direction, game.turn) == (-1, 0)


@pytest.mark.parametrize("starter", ["g7", "g0"])
def test_a_starter_seven_or_zero_does_nothing(starter):
    game = dealt(f"{THREE_HANDS} {starter}", seven_zero=True)
    assert game.happened == ["match_started", "round_dealt", "turn_started"]
