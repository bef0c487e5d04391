"""The review: its shape, its marks, its limits, and that it knows only what the seat knew."""

import json
import re
from collections import Counter
from random import Random

import pytest
from django.core.management import call_command

from bots_worker import arena
from finalcard.engine.cards import FRESH_DECK
from finalcard.engine.commands import PLAYER, TIMER
from finalcard.engine.evolve import fold
from finalcard.engine.setup import LEVELS, Setup
from finalcard.engine.state import State
from finalcard.engine.visibility import table
from lab.management.commands.calibrate import Command
from lab.trials import calibration
from replays import review as reviewing
from replays.review import review, sight_at, turns
from replays.review.knowledge import Dealer
from tests.bots_worker.twins import HOUSE_RULES, opening, twin_of
from tests.engine.position import SEED, dealt, every_card


@pytest.fixture(autouse=True)
def few_deals(monkeypatch):
    monkeypatch.setattr(reviewing, "MIN_DEALS", 4)
    monkeypatch.setattr(reviewing, "MAX_DEALS", 4)
    monkeypatch.setattr(calibration, "DEALS", 4)


@pytest.fixture(scope="module")
def log():
    return arena.play_out(Setup.of("final_card", ["casual", "smart"], {"target_score": 90}), SEED)[
        0
    ]


def played(game, *moves):
    return game.events + [event for each in moves for event in game.when(*each).events]


def test_every_real_decision_is_listed_with_its_legal_moves(log):
    result, state, expected = review(log, SEED, 0), State(SEED), []
    for event in log:
        if event.data.get("command", {}).get("seat") == 0:
            moves = [move for move in table(state, 0)["legal"] if move["type"] != "call"]
            expected += [(state.version, state.round, moves)] * (len(moves) > 1)
        state = fold(state, [event])
    assert json.loads(json.dumps(result)) == result and not result["truncated"]
    assert state.round > 1
    for decision, (at, number, moves) in zip(result["decisions"], expected, strict=True):
        options = decision["alternatives"]
        (own,) = [option for option in options if option["played"]]
        chances = [option["win_chance"] for option in options]
        assert (decision["at"], decision["seq"], decision["round"]) == (at, at + 1, number)
        assert sorted(str(option["move"]) for option in options) == sorted(map(str, moves))
        assert own["move"] == decision["played"]
        assert decision["played"].items() <= log[at].data["command"].items()
        assert chances == sorted(chances, reverse=True) and 0 <= chances[-1] <= chances[0] <= 1
        assert decision["loss"] == pytest.approx(chances[0] - decision["win_chance"])
        assert not decision["mark"] or decision["loss"] > own["uncertainty"]
        assert (own["mark"], own["reason"]) == (decision["mark"], decision["reason"])
        for option in options:
            gap = chances[0] - option["win_chance"]
            assert not option["mark"] or gap > max(option["uncertainty"], options[0]["uncertainty"])
            names_a_better = re.search("was better|would have won", option["reason"])
            assert bool(option["mark"]) == bool(names_a_better)


def test_the_costliest_are_marked_first_and_then_by_loss(log):
    result = review(log, SEED, 0)
    cost = {d["seq"]: (d["mark"] is not None, d["loss"]) for d in result["decisions"]}
    assert [cost[seq] for seq in result["costliest"]] == sorted(cost.values(), reverse=True)[:3]


def test_a_log_too_long_to_review_is_cut_short_and_says_so(log, monkeypatch):
    whole = review(log, SEED, 0)["decisions"]
    monkeypatch.setattr(reviewing, "MAX_WORK", 300)
    result = review(log, SEED, 0)
    assert result["truncated"] and 0 < len(result["decisions"]) < len(whole)
    assert result["decisions"] == whole[: len(result["decisions"])]


def test_a_seat_that_is_not_at_the_table_is_refused(log):
    with pytest.raises(ValueError, match="seats 0 to 1, not 2"):
        review(log, SEED, 2)


@pytest.mark.parametrize(("by", "opening_words"), [(PLAYER, "Playing"), (TIMER, "The timer")])
def test_drawing_instead_of_going_out_is_a_mistake(monkeypatch, by, opening_words):
    monkeypatch.setattr(reviewing, "MAX_DEALS", 24)
    game = dealt("gS gS gR gR vR vR v1 c1 c2 c3 c4 c5 c6 c7 g5 o9", seats=2, turn_seconds=15)
    skips = [(0, text) for text in ("gS", "gS", "gR", "gR", "vR", "vR!")]
    result = review(played(game, *skips, (0, "draw", by)), SEED, 0)
    last = result["decisions"][-1]
    assert (last["mark"], result["costliest"][0]) == ("mistake", last["seq"])
    assert last["alternatives"][0]["win_chance"] == 1
    assert last["reason"].startswith(opening_words)
    assert last["reason"].endswith("Playing the Violet 1 would have won the round.")


@pytest.mark.parametrize(
    ("ruleset", "seats", "options"),
    [("final_card", 2, {}), ("ono", 3, {}), ("scuffed", 4, {**HOUSE_RULES, "teams": True})],
)
def test_changing_hidden_cards_and_the_seed_changes_no_review(ruleset, seats, options):
    compared = 0
    for number in range(4):
        seed = arena.seed_for("twins", number)
        log, state = opening(Setup.of(ruleset, ["casual"] * seats, options), seed, 12)
        twin_log, twin = twin_of(log, state, 0)
        result = review(log, seed, 0)
        assert twin.seed != seed and review(twin_log, twin.seed, 0) == result
        compared += len(result["decisions"]) * (twin.hands != state.hands)
    assert compared >= 3


def test_a_made_up_deal_has_every_card_and_looks_the_same_from_the_seat():
    for number in range(25):
        chance = Random(number)
        ruleset, seats, options = arena.random_rules(chance)
        setup = Setup.of(ruleset, chance.choices(LEVELS, k=seats), options | {"target_score": 0})
        for turn in turns(arena.play_out(setup, SEED)[0], SEED, 0):
            made_up = Dealer(sight_at(turn), turn.knowledge, ruleset).deal(chance)
            assert Counter(every_card(made_up)) == Counter(FRESH_DECK)
            assert seen(made_up) == seen(turn.state)


def seen(state):
    view = table(state, 0)
    hands = [(seat["cards"], seat["hand"]) for seat in view["seats"]]
    shown = ("legal", "top", "colour", "turn", "phase", "debt", "drawn", "draw_pile", "uncalled")
    return hands, [view[name] for name in shown], state.discards, state.passes


def test_a_made_up_deal_keeps_the_hand_that_the_seat_gave_away():
    game = dealt("g7 g1 c1 c2 c3 c4 c5 g2 g3 v1 v2 v3 v4 v5 g5", seats=2, seven_zero=True)
    log = played(game, (0, "g7>1"), (1, "g1"), (0, "g2"))
    for turn in turns(log, SEED, 0):
        made_up = Dealer(sight_at(turn), turn.knowledge, "final_card").deal(Random(0))
    assert made_up.hands[1] == game.hands[1]


def test_calibrate_counts_every_decision_once(capsys):
    call_command(Command(), matches=8, json=True)
    report = json.loads(capsys.readouterr().out)
    assert [each["level"] for each in report["levels"]] == list(LEVELS)
    for groups in (report["bands"], report["levels"]):
        assert sum(group["decisions"] for group in groups) == report["decisions"]
    call_command(Command(), matches=8)
    assert f"{report['decisions']} decisions in 8 rounds" in capsys.readouterr().out
