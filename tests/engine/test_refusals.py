"""Each refusal code, which one wins when several apply, and its words."""

import pytest

from finalcard.engine.commands import Command, Move
from finalcard.engine.refusals import Refusal
from tests.engine.position import given, move


def test_match_finished_comes_before_everything():
    game = given("g1 | c3").when(0, "g1")
    assert game.refuses(1, "o9", turn_id=1) == game.refuses(1, "call") == "match_finished"
    assert game.refuses("abandon", reason="voided") == "match_finished"


def test_stale_turn_comes_before_not_your_turn_and_before_the_sender():
    game = given("g1 c1 c2 | c3").when(0, "g1")
    assert game.refuses(0, "o9", turn_id=1) == "stale_turn"
    assert game.refuses(1, "draw", by="bot", turn_id=1) == "stale_turn"


def test_a_delayed_move_does_not_land_on_the_same_seats_next_turn():
    game = given("gS g1 c1 | c3").when(0, "gS", turn_id=1)
    assert game.refuses(0, "g1", turn_id=1) == "stale_turn"
    assert game.when(0, "g1", turn_id=2).turn == 1


def test_a_call_ignores_turn_id():
    game = given("g1 c1 | c3").when(0, "g1").when(0, "call", turn_id=1)
    assert game.refuses(0, "call", turn_id=1) == "call_too_late"


def test_a_call_does_not_make_a_rivals_move_stale():
    game = given("g1 c1 | c3").when(0, "g1").when(0, "call")
    assert game.when(1, "draw", turn_id=2).counts == [1, 2]


def test_call_too_late_comes_before_not_your_turn():
    assert given("g1 c1 | c3").refuses(1, "call") == "call_too_late"


@pytest.mark.parametrize("jump_in", [False, True])
@pytest.mark.parametrize("text", ["o9", "g5", "c3", "draw", "pass", "challenge"])
def test_not_your_turn_comes_before_anything_about_the_move(text, jump_in):
    assert given("g1 | c3", jump_in=jump_in).refuses(1, text) == "not_your_turn"


def test_card_not_in_hand_comes_before_card_does_not_fit():
    assert given("g1 | c3").refuses(0, "c3") == "card_not_in_hand"


def test_card_does_not_fit_comes_before_the_rule_of_the_phase():
    game = given("g+2 c1 c2 | c3 g3", stacking=True).when(0, "g+2")
    assert (game.refuses(1, "c3"), game.refuses(1, "g3")) == ("card_does_not_fit", "illegal_move")


@pytest.mark.parametrize(
    "command",
    [
        Command(2, move("draw")),
        Command(-1, move("draw")),
        Command(False, move("draw")),
        Command(0, Move("play")),
        Command(0, Move("shout")),
        Command(0, Move("play", "gold-7", None, True)),
        Command(0, move("draw"), by="service"),
    ],
)
def test_a_command_that_makes_no_sense_is_an_illegal_move(command):
    with pytest.raises(Refusal) as refused:
        given("g7 c1 | c3", seven_zero=True).send(command)
    assert refused.value.code == "illegal_move"


@pytest.mark.parametrize(
    ("rules", "moves", "words"),
    [
        ({}, "v+2", "You hold no Violet Draw Two."),
        ({"top": "o5"}, "c1", "Crimson 1 does not fit on Ocean 5. Play a wild, any ocean card"),
        ({"top": "W:ocean"}, "c1", "the colour that was named: ocean."),
        ({}, "W", "together with its colour"),
        ({"seven_zero": True}, "g7", "name another seat"),
        ({}, "challenge", "Only an unpaid Wild Draw Four"),
        ({}, "pass", "only after drawing"),
        ({"pile": ""}, "draw", "Nothing is left to draw"),
        ({"draw_when_able": False}, "draw", "you must play"),
        ({"pile": "g1"}, "draw g7", "play the card you drew, or pass"),
        ({"pile": "g1"}, "draw c1", "does not fit on Gold 5. You have drawn"),
        ({"pile": "g1", "force_play": True}, "draw pass", "so you must play it"),
        ({"stacking": True}, "g+2 pass", "You owe 2 cards: draw them or stack a Draw Two."),
        ({"challenge": True}, "W+4:gold c3", "You owe 4 cards: draw them or challenge."),
    ],
)
def test_the_detail_names_the_rule(rules, moves, words):
    game = given("g7 c1 W W+4 g+2 | c3", **rules)
    *accepted, refused = moves.split()
    for text in accepted:
        game.when(game.turn, text)
    assert words in game.refusal(game.turn, refused).detail
