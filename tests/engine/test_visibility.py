"""What each viewer may know of the events and of the table."""

import json

import pytest

from finalcard.engine import events
from finalcard.engine.events import Event
from finalcard.engine.evolve import EVENT_TYPES
from finalcard.engine.visibility import SHOWN, redact, table
from tests.engine.position import SEED, dealt, given


def hands_shown(game, viewer):
    seats = game.view(viewer)["seats"]
    return [number for number, seat in enumerate(seats) if seat["hand"] is not None]


@pytest.mark.parametrize(
    ("teams", "viewer", "seen"),
    [
        (False, 1, [1]),
        (True, 1, [1, 3]),
        (True, None, []),
        (True, "all", [0, 1, 2, 3]),
    ],
)
def test_a_viewer_sees_its_own_sides_hands(teams, viewer, seen):
    game = dealt(seats=4, teams=teams)
    assert hands_shown(game, viewer) == seen
    hands = game.event("round_dealt", viewer)["hands"]
    assert [seat for seat, hand in enumerate(hands) if hand] == seen


@pytest.mark.parametrize("viewer", [-1, 4])
def test_a_number_that_is_no_seat_joins_no_team(viewer):
    assert dealt(seats=4, teams=True).event("round_dealt", viewer)["hands"] == [None] * 4


def test_a_spectator_has_no_seat_and_no_moves():
    view = dealt().view(None)
    assert (view["seat"], view["legal"]) == (None, [])


def test_the_history_from_its_first_event_shows_no_rivals_card_no_pile_and_no_seed():
    game = dealt("v1 v2 v3 v4 v5 v6 v7 c1 c2 c3 c4 c5 c6 c7 g5 o1", seats=2)
    history = json.dumps([redact(event, game.setup, 0) for event in game.events])
    assert "violet-1" in history
    assert not [secret for secret in ("crimson", "ocean", "wild", SEED.hex()) if secret in history]


def test_the_seed_is_shown_only_once_the_match_is_open():
    state = dealt().state
    assert (table(state, "all")["seed"], table(state, 0, is_open=True)["seed"]) == (
        None,
        SEED.hex(),
    )


def test_nothing_is_legal_between_the_events_of_one_command():
    state = given("g1 | c3").state
    assert table(state, 0)["legal"] and not table(state, 0, mid_command=True)["legal"]


def test_a_drawn_card_is_counted_for_rivals_and_named_for_its_side():
    game = given("c1 | c2 | c3 | c4", pile="g1", teams=True).when(0, "draw")
    assert [game.view(seat)["drawn"] for seat in range(4)] == ["gold-1", None, "gold-1", None]
    assert game.event("cards_drawn", 2)["cards"] == ["gold-1"]
    assert (game.event("cards_drawn", 1)["count"], game.view(1)["phase"]) == (1, "drawn")
    assert "gold-1" not in json.dumps([redact(event, game.setup, 1) for event in game.events])


def test_a_bluff_looks_like_an_honest_play_until_the_verdict():
    bluff, honest = (
        given(f"W+4 {hand} | c3", challenge=True).when(0, "W+4:gold") for hand in ("g1 g2", "o1 o2")
    )
    assert bluff.event("card_played") != honest.event("card_played")
    assert bluff.event("card_played", 1) == honest.event("card_played", 1)
    assert bluff.view(1) == honest.view(1)


def test_a_verdict_shows_no_hand():
    game = given("W+4 g1 g2 | c3", challenge=True).when(0, "W+4:ocean").when(1, "challenge")
    received = json.dumps([game.view(1), *(redact(event, game.setup, 1) for event in game.events)])
    assert game.event("challenge_decided", 1)["upheld"]
    assert "gold-" not in received and "violet-" not in received


def test_nothing_in_a_view_says_that_a_bot_could_jump_in():
    could, could_not = (
        given(f"c1 | c2 | {hand}", levels=[None, None, "smart"], jump_in=True)
        for hand in ("g5", "o6")
    )
    assert could.offers(2, "g5")
    assert [could.view(seat) for seat in (0, None)] == [could_not.view(seat) for seat in (0, None)]


@pytest.mark.parametrize(("text", "kind"), [("g7>1", "hands_swapped"), ("g0", "hands_rotated")])
def test_after_hands_move_a_seat_sees_only_the_hand_it_now_holds(text, kind):
    game = given(f"{text[:2]} c1 c2 | o1 | o2", seven_zero=True).when(0, text)
    assert game.event(kind, 1)["hands"] == [None, ["crimson-1", "crimson-2"], None]
    assert game.event(kind, None)["hands"] == [None] * 3
    assert (hands_shown(game, 0), game.event(kind, None)["counts"]) == ([0], [1, 2, 1])


def test_the_final_hands_of_a_round_are_public():
    game = given("g1 | c3").when(0, "g1")
    assert game.event("round_ended", None)["hands"] == [[], ["crimson-3"]]


def test_every_event_type_can_be_folded_and_redacted():
    named = {value for name, value in vars(events).items() if name.lower() == value}
    assert named == set(EVENT_TYPES) == set(SHOWN)


def test_an_unlisted_type_or_field_does_not_pass():
    setup = dealt().setup
    assert redact(Event("card_peeked", {"seat": 0, "card": "wild"}), setup, 0) == {}
    assert redact(Event("turn_skipped", {"seat": 0, "next": "wild"}), setup, 0) == {"seat": 0}
