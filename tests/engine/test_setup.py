"""The presets, impossible setups, and stored data that cannot be trusted."""

import json

import pytest

from finalcard.engine import options
from finalcard.engine.commands import Command, Order, stored_command
from finalcard.engine.decide import start
from finalcard.engine.options import RULESETS
from finalcard.engine.setup import ImpossibleSetup, Setup
from tests.engine.position import SEED, move

HUMAN = {"kind": "human"}
SOUND = Setup.of("final_card", [None, "smart"], practice=True).as_data()


@pytest.mark.parametrize(
    ("name", "seats", "switched_on"),
    [
        ("final_card", 4, {"target_score": 500, "draw_when_able": True, "call": "before_play"}),
        ("ono", 6, {"call": "automatic", "challenge": True}),
        ("scuffed", 10, {"call": "before_move"}),
    ],
)
def test_the_presets(name, seats, switched_on):
    preset = RULESETS[name]
    assert (preset.min_seats, preset.max_seats) == (2, seats)
    assert {key: value for key, value in preset.options.as_data().items() if value} == switched_on


@pytest.mark.parametrize(
    ("ruleset", "seats", "overrides", "field", "words"),
    [
        ("final_card", 1, {}, "seats", "2 to 4 seats, not 1"),
        ("final_card", 5, {}, "seats", "2 to 4 seats, not 5"),
        ("ono", 7, {}, "seats", "2 to 6 seats, not 7"),
        ("scuffed", 11, {}, "seats", "2 to 10 seats, not 11"),
        ("ono", 2, {"teams": True}, "options.teams", "4 or 6 seats"),
        ("ono", 5, {"teams": True}, "options.teams", "4 or 6 seats"),
        ("scuffed", 8, {"teams": True}, "options.teams", "4 or 6 seats"),
        ("ono", 2, {"turn_seconds": 1}, "options.turn_seconds", "2 to 3,?600"),
        ("ono", 2, {"turn_seconds": 3601}, "options.turn_seconds", "2 to 3,?600"),
        ("ono", 2, {"target_score": -1}, "options.target_score", "to 5000"),
        ("ono", 2, {"target_score": 5001}, "options.target_score", "to 5000"),
        ("ono", 2, {"target_score": True}, "options.target_score", "a whole number"),
        ("ono", 2, {"stacking": 1}, "options.stacking", "true or false"),
        ("ono", 2, {"call": "never"}, "options.call", "before_play"),
        ("ono", 2, {"stackng": True}, "options.stackng", "no option stackng"),
        ("poker", 2, {}, "ruleset", "no rule set poker"),
    ],
)
def test_an_impossible_setup_names_its_cause(ruleset, seats, overrides, field, words):
    with pytest.raises(ImpossibleSetup, match=words) as refused:
        Setup.of(ruleset, [None] * seats, overrides)
    assert refused.value.field == field


@pytest.mark.parametrize("seconds", [0, 15, 45])
def test_a_setup_survives_json(seconds):
    more = {"practice": True, "deck": ("wild",), "daily": "2026-02-28"}
    overrides = {"turn_seconds": seconds, "target_score": 5000}
    setup = Setup.of("ono", [None, "expert"], overrides, parent={"match": "m", "at": 9}, **more)
    assert Setup.from_data(json.loads(json.dumps(setup.as_data()))) == setup


def test_an_option_newer_than_the_schema_is_stored_only_when_set(monkeypatch):
    monkeypatch.setattr(options, "_ALWAYS_STORED", options._ALWAYS_STORED - {"jump_in"})
    assert "jump_in" not in Setup.of("ono", [None] * 2).as_data()["options"]
    assert Setup.of("ono", [None] * 2, {"jump_in": True}).as_data()["options"]["jump_in"]


@pytest.mark.parametrize(
    "change",
    [
        {"ruleset": ["ono"]},
        {"options": {"cheat": True}},
        {"options": []},
        {"seats": [HUMAN, {"kind": "bot"}]},
        {"seats": [HUMAN, {"kind": "bot", "level": None}]},
        {"seats": [HUMAN, {"kind": "bot", "level": "grand"}]},
        {"seats": [HUMAN, {"kind": "human", "level": "smart"}]},
        {"seats": [HUMAN, {"kind": "ghost"}]},
        {"seats": [HUMAN, "human"]},
        *({"bot_delay_ms": value} for value in (True, 1.0, -1, 5001)),
        *({"practice": value} for value in (1, "yes", None)),
        *({"deck": value} for value in ("", {"wild": 1}, ["gold-10"], [["wild"]], ["gold-0"] * 2)),
        {"deck": ["wild"], "practice": False},
        *({"daily": value} for value in (20260101, "", "today", "20260101", "2026-02-30")),
        *({"parent": value} for value in ("m", {}, {"match": "m"}, {"match": 1, "at": 1})),
        *({"parent": {"match": "m", "at": value}} for value in (0, True, "1")),
        {"parent": {"match": "m", "at": 1}, "practice": False},
        *({"rules_version": value} for value in (0, 999, True, "1")),
        *({"bots_version": value} for value in (0, True, None)),
    ],
    ids=str,
)
def test_a_malformed_stored_setup_starts_no_match(change):
    assert start(Setup.from_data(SOUND), SEED).state.round == 1
    with pytest.raises((ValueError, TypeError, KeyError)):
        start(Setup.from_data(SOUND | change), SEED)


@pytest.mark.parametrize(
    "command",
    [
        Command(0, move("W:gold"), True, "timer"),
        Command(1, move("g7>0")),
        Command(1, move("call"), by="bot"),
        Order("leave", 0, "left", by="player"),
        Order("take_seat", 0, level="smart", by="player"),
        Order("abandon", reason="idle"),
    ],
)
def test_a_stored_command_reads_back(command):
    assert stored_command({"command": command.as_data(), "by": command.by}) == command


@pytest.mark.parametrize(
    "kept",
    [
        "draw",
        {"type": "draw"},
        {"type": "start"},
        {"type": ["draw"], "seat": 0},
        {"type": "draw", "seat": True},
        {"type": "draw", "seat": 0.0},
        {"type": "draw", "seat": 0, "card": "wild"},
        {"type": "draw", "seat": 0, "reason": "idle"},
        {"type": "draw", "seat": 0, "turn_id": 3},
        {"type": "play", "seat": 0},
        {"type": "play", "seat": 0, "card": None},
        {"type": "play", "seat": 0, "card": "gold-10"},
        {"type": "play", "seat": 0, "card": "wild", "colour": "wild"},
        {"type": "play", "seat": 0, "card": "gold-7", "target": True},
        {"type": "play", "seat": 0, "card": "gold-7", "call": 1},
        {"type": "leave", "seat": False, "reason": "left"},
        {"type": "leave", "seat": 0, "reason": "left", "card": "wild"},
    ],
    ids=str,
)
def test_a_malformed_stored_command_is_an_error(kept):
    with pytest.raises((ValueError, TypeError, KeyError)):
        stored_command({"command": kept, "by": "player"})


def test_an_unknown_sender_is_an_error():
    with pytest.raises(ValueError, match="admin"):
        stored_command({"command": {"type": "draw", "seat": 0}, "by": "admin"})
