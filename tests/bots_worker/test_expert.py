"""Expert sees only its own seat, matches its weights, and is stronger than Master."""

import pytest

from bots_worker import arena
from bots_worker.policies import network
from bots_worker.policies.expert import WEIGHTS, expert
from bots_worker.policies.features import Appraisal
from bots_worker.policies.sight import sight_of
from bots_worker.policies.turns import next_command
from bots_worker.position import CHANCE_WEIGHTS, position
from finalcard.engine.commands import PLAYER
from finalcard.engine.setup import Setup
from tests.bots_worker.twins import HOUSE_RULES, opening, twin_of
from tests.engine.position import given, move


def weighed(sight):
    appraisal = Appraisal(sight)
    return expert(sight), appraisal.of_table(), [appraisal.of_move(each) for each in sight.moves]


@pytest.mark.parametrize(
    ("ruleset", "seats", "options"),
    [("final_card", 2, {}), ("ono", 3, {}), ("scuffed", 4, {**HOUSE_RULES, "teams": True})],
)
def test_changing_hidden_cards_changes_nothing_that_expert_weighs(ruleset, seats, options):
    differing = 0
    for number in range(8):
        setup = Setup.of(ruleset, ["expert"] * seats, options)
        log, state = opening(setup, arena.seed_for("twins", number), 2 + 2 * number)
        twin_log, twin = twin_of(log, state, state.turn)
        differing += twin.hands != state.hands
        assert weighed(sight_of(state, state.turn, log[1:].copy)) == weighed(
            sight_of(twin, state.turn, twin_log[1:].copy)
        )
    assert differing >= 5


def test_the_weights_were_tuned_for_these_features_in_this_order():
    state = given("g1 g2 | c1").state
    _choice, table, moves = weighed(sight_of(state, 0, tuple))
    assert network.load(WEIGHTS)[0].names == [*table, *moves[0]]
    assert {tuple(each.names) for each in network.load(CHANCE_WEIGHTS)} == {
        tuple(position(state, 0))
    }


def test_expert_goes_out_when_it_can():
    state = given("g1 | c1 c2", levels=["expert", None]).state
    assert next_command(state, tuple).move == move("g1")


def test_expert_saves_a_wild_while_a_colour_will_do():
    state = given("W g1 g2 c3 | c1 c2 c4 c5 c6", levels=["expert", None]).state
    assert next_command(state, tuple).move.card in ("gold-1", "gold-2")


def test_expert_calls_for_a_seat_it_took_over_uncalled():
    game = given("g1 c1 | c3 c4").when(0, "g1", PLAYER)
    assert expert(sight_of(game.state, 0, tuple)).move == move("call")


def test_expert_beats_master():
    contest = arena.Contest(("expert", "master"), "final_card", seed="test")
    report = arena.summary(contest, [contest.play(number) for number in range(20)])
    assert report["results"][0]["interval"][0] > 0.5
