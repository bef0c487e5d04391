"""The deck, what cards are worth, and what fits on what."""

from collections import Counter

import pytest

from finalcard.engine.cards import FRESH_DECK, points
from tests.engine.position import card, cards, given


def test_the_deck_has_108_cards_worth_1240_points():
    assert (len(FRESH_DECK), points(FRESH_DECK)) == (108, 1240)
    assert Counter(Counter(FRESH_DECK).values()) == {1: 4, 2: 48, 4: 2}


@pytest.mark.parametrize(
    ("text", "worth"),
    [("g0", 0), ("v9", 9), ("cS", 20), ("cR", 20), ("o+2", 20), ("W", 50), ("W+4", 50)],
)
def test_a_card_is_worth(text, worth):
    assert points(cards(text)) == worth


@pytest.mark.parametrize(
    ("top", "text"),
    [("g5", "g9"), ("g5", "o5"), ("gS", "oS"), ("gR", "oR"), ("g+2", "o+2"), ("W:ocean", "o1")],
)
def test_a_card_fits_by_colour_number_or_symbol(top, text):
    game = given(f"{text} c1 c2 | c3", top=top).when(0, text)
    assert game.top == card(text)


@pytest.mark.parametrize(
    ("top", "text"), [("g5", "o6"), ("gS", "oR"), ("g2", "o+2"), ("W+4:gold", "o4")]
)
def test_any_other_card_does_not_fit(top, text):
    assert given(f"{text} c1 | c3", top=top).refuses(0, text) == "card_does_not_fit"


def test_a_play_takes_the_colour_and_moves_the_turn_on():
    game = given("o5 o5 c1 | c3 | c4").when(0, "o5")
    assert game.holds("o5 c1 | c3 | c4")
    assert (game.colour, game.turn, game.phase) == ("ocean", 1, "play")


def test_twins_are_offered_once():
    assert given("g1 g1 c1 | c3").offers(0, "g1 draw")


def test_a_wild_is_offered_with_every_colour_the_current_one_included():
    assert given("W c1 | c3").offers(0, "W:violet W:crimson W:gold W:ocean draw")


def test_a_wild_sets_the_colour_in_play():
    game = given("W c1 c2 | g3 o3").when(0, "W:ocean")
    assert game.offers(1, "o3 draw")


def test_a_wild_needs_its_colour_even_as_the_last_card():
    assert given("W | c3").refuses(0, "W") == "illegal_move"


def test_wild_is_not_a_colour():
    assert given("W c1 | c3").refuses(0, "W:wild") == "illegal_move"


def test_a_colour_target_or_call_that_the_play_does_not_need_is_ignored_and_not_stored():
    game = given("g7 c1 c2 | c3").when(0, "g7:ocean>1!")
    assert game.colour == "gold"
    assert game.event("card_played")["command"] == {"type": "play", "card": "gold-7", "seat": 0}
