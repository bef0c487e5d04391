"""Casual, Smart and Master play as the rules page says, and the right bot acts next."""

from collections import Counter
from dataclasses import replace

import pytest

from bots_worker.policies.turns import POLICIES, next_command, timer_command
from finalcard.engine.commands import BOT, PLAYER, TIMER
from finalcard.engine.setup import BOTS_VERSION, LEVELS
from tests.engine.position import card, given, move


def table(level, hands, seat=0, **more):
    levels = [level if other == seat else None for other in range(hands.count("|") + 1)]
    return given(hands, levels=levels, **more)


def chosen(game, history=()):
    command = next_command(game.state, lambda: history)
    return command and command.move


def many_commands(game, times=600):
    return [next_command(replace(game.state, turn_id=turn), tuple) for turn in range(times)]


def test_every_level_has_a_policy():
    assert set(POLICIES[BOTS_VERSION]) == set(LEVELS)


def test_a_match_keeps_the_bots_it_began_with(monkeypatch):
    monkeypatch.setitem(POLICIES, 0, {"smart": POLICIES[1]["master"]})
    game = table("smart", "W v1 v2 o9 | c1 c2")
    assert chosen(game) == move("W:violet")
    game.state.setup = replace(game.setup, bots_version=0)
    assert chosen(game) == move("W:ocean")


def test_no_bot_acts_on_a_persons_turn():
    assert chosen(table("smart", "g1 g2 | g3 g4", seat=1)) is None


@pytest.mark.parametrize("level", ["casual", "smart", "master"])
class TestEveryRuleLevel:
    def test_draws_only_when_nothing_fits(self, level):
        assert chosen(table(level, "c1 c2 | c3")) == move("draw")
        assert chosen(table(level, "c1 g2 | c3")) == move("g2")

    def test_plays_a_drawn_card(self, level):
        assert chosen(table(level, "c1 c2 | c3", pile="g9").when(0, "draw", BOT)) == move("g9")

    def test_passes_when_nothing_can_be_drawn(self, level):
        assert chosen(table(level, "c1 c2 | c3", pile="")) == move("pass")

    def test_stacks_or_else_pays(self, level):
        for hand, answer in (("o+2 W", "o+2"), ("g1 W+4", "draw")):
            game = table(level, f"g+2 c1 c2 | {hand}", seat=1, stacking=True).when(0, "g+2")
            assert chosen(game) == move(answer)

    def test_needs_no_history_for_an_ordinary_move(self, level):
        state = table(level, "g1 W c2 | c3").state
        assert next_command(state, lambda: pytest.fail("history costs a query")).by == BOT


def test_casual_chooses_cards_and_colours_evenly():
    moves = [command.move for command in many_commands(table("casual", "g1 c5 W c1 | c3"))]
    by_card = Counter(each.card for each in moves)
    by_colour = Counter(each.colour for each in moves if each.colour)
    assert set(by_card) == {"gold-1", "crimson-5", "wild"} and min(by_card.values()) > 160
    assert len(by_colour) == 4 and min(by_colour.values()) > 30


def test_casual_forgets_the_call_three_times_in_ten():
    commands = many_commands(table("casual", "g1 c1 | c3"), 2000)
    assert sum(not command.call for command in commands) / 2000 == pytest.approx(0.3, abs=0.03)


def test_casual_neither_calls_later_nor_jumps_in():
    assert chosen(table("casual", "g1 g1 | c3 c4", jump_in=True).when(0, "g1", BOT)) is None


@pytest.mark.parametrize(
    ("level", "hands", "expected"),
    [
        ("smart", "g1 g9 c5 W | c1 c2", "g9"),
        ("smart", "g9 gS W+4 | c1 c2", "gS"),
        ("smart", "g0 W+4 | c1", "g0"),
        ("smart", "W v1 v2 oS | c1 c2", "W:violet"),
        ("master", "W v1 v2 oS | c1 c2", "W:ocean"),
        ("master", "g9 W+4 | c1 c2 | c3", "g9"),
        ("master", "gR gS W+4 g+2 | c1", "g+2"),
        ("master", "gR gS W+4 W | c1", "W+4:gold"),
        ("master", "gR gS W | c1", "gS"),
        ("master", "g9 gR W | c1", "gR"),
        ("master", "g9 W | c1", "g9"),
    ],
)
def test_smart_and_master_follow_their_rule(level, hands, expected):
    assert chosen(table(level, hands)) == move(expected)


def test_master_watches_the_next_seat_in_the_direction_of_play():
    assert chosen(table("master", "g9 W+4 | c1 c2 | c3", direction=-1)) == move("W+4:gold")


@pytest.mark.parametrize("level", ["smart", "master"])
class TestHouseRules:
    def test_calls_with_the_play(self, level):
        game = table(level, "g1 c1 | c3 c4")
        assert "call_made" in game.send(next_command(game.state, tuple)).happened

    def test_jumps_in_ahead_of_a_bot_on_turn(self, level):
        game = given("g1 c1 | c2 | g5 c3", levels=[level] * 3, jump_in=True)
        assert next_command(game.state, tuple)[:2] == (2, move("g5"))

    def test_swaps_for_the_smallest_rival_hand(self, level):
        hands = "g7 c1 c2 | v1 v2 v3 | o1 | o2 o3"
        assert chosen(table(level, hands, seven_zero=True, pile="")) == move("g7>2")
        assert chosen(table(level, hands, seven_zero=True, teams=True, pile="")) == move("g7>3")

    def test_leaves_a_teammates_colour_when_the_choice_is_equal(self, level):
        assert chosen(table(level, "c5 o5 | c1 c2 | o1 | c3", teams=True)) == move("o5")
        assert chosen(table(level, "W W | c1 c2 | o1 | c3", teams=True)) == move("W:ocean")

    def test_does_not_catch_a_teammate_by_jumping_in(self, level):
        for played, expected in (("g1", None), ("g1!", move("g1"))):
            game = table(level, "g1 c1 | c2 | g1 c3 | c4", seat=2, teams=True, jump_in=True)
            assert chosen(game.when(0, played)) == expected

    def test_challenges_only_a_likely_bluff(self, level):
        def answer(own, named):
            hands = f"W+4 c1 c2 c3 c4 o1 | g1 {own}"
            game = table(level, hands, seat=1, turn=1, challenge=True)
            history = game.when(1, "g1!", BOT).events + game.when(0, f"W+4:{named}").events
            return chosen(game, history)

        assert answer("o2 o3", "crimson") == move("draw")
        assert answer("o2 o3", "gold") == move("challenge")  # it names the colour it denies
        assert answer("o2", "crimson") == move("challenge")  # it had a win to stop


def test_a_stand_in_calls_for_a_seat_that_left_uncalled():
    game = given("g1 c1 | c3 c4").when(0, "g1").order("leave", 0, "left", by=PLAYER)
    assert next_command(game.state, tuple)[:2] == (0, move("call"))


def test_the_timer_plays_a_lone_wild_with_a_colour():
    game = given("W o1 o2 | c3", turn_seconds=15)
    command = timer_command(game.state, tuple)
    assert (command.by, game.send(command).top, game.colour) == (TIMER, card("W"), "ocean")


def test_the_timer_ends_the_turn_of_an_uncalled_seat():
    game = given("gS c1 | c3 c4", turn_seconds=15).when(0, "gS")
    assert timer_command(game.state, tuple).move == move("draw")
