"""Starting a match and sending commands."""

import pytest

from finalcard.matches.models import RefusedCommand
from tests.support.client import BOT, HUMAN, ok, problem
from tests.support.matches import QUICK_DECK, QUICK_HAND, play_to_the_end


def test_the_default_is_final_card_against_three_smart_bots(ada):
    view = ok(ada.post("/matches"), 201)

    assert (view["ruleset"], view["options"]["target_score"]) == ("final_card", 500)
    assert [(seat["name"], seat.get("level")) for seat in view["seats"]] == [
        ("Ada", None),
        ("Nova", "smart"),
        ("Rex", "smart"),
        ("Ivy", "smart"),
    ]
    assert [seat["hand"] is not None for seat in view["seats"]] == [True, False, False, False]
    assert (view["seat"], view["my_seats"], view["practice"], view["seed"]) == (0, [0], False, None)


def test_the_same_seed_deals_the_same_practice_match(ada):
    first, second = ada.start(seed="ab" * 32), ada.start(seed="AB" * 32)

    assert first["practice"]
    assert (first["seats"], first["top"]) == (second["seats"], second["top"])


def test_a_command_answers_with_its_events_and_the_view(ada, duel):
    answer = ok(ada.command(duel, "play", card=" Gold-SKIP ", colour="ocean", target=7))

    assert [event["type"] for event in answer["events"]] == [
        "card_played",
        "turn_skipped",
        "turn_started",
    ]
    assert answer["events"] == ada.events(duel, after=duel["version"])
    assert answer["view"] == ada.view(duel)
    assert (answer["view"]["colour"], answer["view"]["turn_id"]) == ("gold", duel["turn_id"] + 1)


def test_a_match_ends_with_its_winner_and_opens(api, ada, duel):
    end = play_to_the_end(duel, ada)

    assert (end["status"], end["winners"], end["legal"]) == ("finished", [0], [])
    assert end["seats"][0]["score"] == end["last_round"]["points"] == 28
    assert len(api.view(duel)["seed"]) == 64
    problem(ada.command(duel, "draw"), 409, "match_finished")


@pytest.mark.parametrize(
    ("command", "code"),
    [
        ({"kind": "draw", "turn_id": 99}, "stale_turn"),
        ({"kind": "call", "turn_id": 99}, "call_too_late"),
        ({"kind": "play", "card": "gold-9"}, "card_not_in_hand"),
        ({"kind": "play", "card": "ocean-1"}, "card_does_not_fit"),
        ({"kind": "pass"}, "illegal_move"),
    ],
)
def test_a_refusal_changes_nothing_and_is_journalled(ada, duel, command, code):
    refusal = problem(ada.command(duel, key="a key", **command), 409, code)

    assert (refusal["version"], refusal["legal"]) == (duel["version"], duel["legal"])
    assert ada.view(duel) == duel
    [kept] = RefusedCommand.objects.all()
    assert (kept.seat, kept.code, kept.command["type"]) == (0, code, command["kind"])


def test_the_journal_of_refusals_is_bounded(ada, duel):
    for _ in range(12):
        problem(ada.command(duel, "pass"), 409, "illegal_move")

    assert RefusedCommand.objects.count() == 10


@pytest.mark.parametrize(
    ("command", "field", "named"),
    [
        ({"kind": "play", "card": "wild"}, "colour", "colour"),
        ({"kind": "play", "card": "wild", "colour": "wild"}, "colour", "wild"),
        ({"kind": "play", "card": "pink-3"}, "card", "pink-3"),
        ({"kind": "play"}, "card", "card"),
        ({"kind": "dance"}, "type", "dance"),
        ({"kind": "draw", "color": "gold"}, "color", "Unknown field"),
        ({"kind": "draw", "seat": "0"}, "seat", "integer"),
        ({"kind": "draw", "call": 1}, "call", "boolean"),
        ({"kind": "draw", "seat": 5}, "seat", "0 to 1"),
    ],
)
def test_a_malformed_command_is_a_400_that_names_the_cause(ada, duel, command, field, named):
    errors = problem(ada.command(duel, **command), 400, "invalid")["errors"]

    assert named in errors[field][0]
    assert ada.view(duel) == duel


@pytest.mark.parametrize(
    ("match", "field", "named"),
    [
        ({"ruleset": "snap"}, "ruleset", "snap"),
        ({"options": {"stackin": True}}, "options.stackin", "stacking"),
        ({"options": {"turn_seconds": 1}}, "options.turn_seconds", "2 to 3"),
        ({"ruleset": "ono", "seats": [BOT] * 7}, "seats", "2 to 6"),
        ({"ruleset": "ono", "seats": [BOT] * 5, "options": {"teams": True}}, "options.teams", "4"),
        ({"seats": []}, "seats", "not 0"),
        ({"seats": [HUMAN, {"kind": "bot", "level": "god"}]}, "seats.1.level", "god"),
        ({"seats": [HUMAN | {"level": "smart"}, BOT]}, "seats.0.level", "Only a bot"),
        ({"seats": [HUMAN | {"name": "a\u202eb"}, BOT]}, "seats.0.name", "invisible"),
        ({"deck": ["gold-0", "gold-0"]}, "deck", "gold-0"),
        ({"deck": ["gold-0", "joker"]}, "deck.1", "joker"),
        ({"seed": "abc"}, "seed", "64 hex"),
        ({"bot_delay_ms": 5001}, "bot_delay_ms", "5000"),
    ],
)
def test_an_impossible_match_is_a_400_that_names_the_cause(ada, match, field, named):
    assert named in problem(ada.post("/matches", json=match), 400, "invalid")["errors"][field][0]


def test_names_are_read_in_any_case_and_levels_have_aliases(ada):
    seats = [HUMAN, *({"kind": "bot", "level": level} for level in (" Easy", "MEDIUM", "hard"))]

    view = ada.start(ruleset=" ONO ", seats=seats)

    assert [seat.get("level") for seat in view["seats"]] == [None, "casual", "smart", "master"]


def test_pass_and_play_shows_no_hand_until_a_seat_is_named(ada):
    match = ada.start(seats=[HUMAN, HUMAN | {"name": "Sam"}], deck=QUICK_DECK)

    assert (match["seat"], match["my_seats"], match["legal"]) == (None, [0, 1], [])
    assert [seat["hand"] for seat in match["seats"]] == [None, None]
    assert ada.view(match, seat=0)["seats"][0]["hand"] == QUICK_HAND
    assert "seat" in problem(ada.command(match, "draw"), 400, "invalid")["errors"]
    problem(ada.command(match, "draw", seat=1), 409, "not_your_turn")
    ok(ada.command(match, "draw", seat=0))


def test_a_look_alike_of_a_bot_or_another_player_is_told_apart(api):
    seats = [HUMAN, HUMAN | {"name": "Sam"}, HUMAN | {"name": "Ѕаm"}, BOT]

    view = api.guest("N0VА").start(seats=seats)

    assert [seat["name"] for seat in view["seats"]] == ["N0VА (2)", "Sam", "Ѕаm (2)", "Nova"]


def test_rulesets_lists_the_presets(api):
    presets = api.read("/rulesets")["results"]

    assert [(p["name"], p["min_seats"], p["max_seats"], p["options"]["call"]) for p in presets] == [
        ("final_card", 2, 4, "before_play"),
        ("ono", 2, 6, "automatic"),
        ("scuffed", 2, 10, "before_move"),
    ]
