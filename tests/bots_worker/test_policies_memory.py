"""What a seat works out about the other hands."""

from random import Random

from bots_worker import arena
from bots_worker.policies.cardsets import ANY, COLOURED, COPIES, WILD
from bots_worker.policies.sight import HISTORY, sight_of
from finalcard.engine.commands import BOT
from finalcard.engine.setup import LEVELS, Setup
from tests.engine.position import cards, given


def after(game, *moves):
    """Seat 0's memory of seat 1's hand."""
    history = [event for each in moves for event in game.when(*each).events]
    return sight_of(game.state, 0, lambda: history).recall().hands[1]


def test_a_seat_that_drew_lacks_the_colour_but_a_person_may_be_saving_a_wild():
    person = after(given("g1 c1 c2 | o2 o3", pile="v2"), (0, "g1"), (1, "draw"))
    game = given("g1 c1 c2 | o2 o3", pile="v2", levels=[None, "casual"])
    bot = after(game, (0, "g1"), (1, "draw", BOT))
    assert not any(can & COLOURED["gold"] for can in person + bot)
    assert [bool(can & WILD) for can in person + bot] == [True, True, False, False, False, False]


def test_a_surprise_clears_what_was_assumed():
    game = given("g1 g2 c1 c2 | g3 o3", pile="v2")
    assert after(game, (0, "g1"), (1, "draw"), (0, "g2"), (1, "g3")) == [ANY, ANY]


def test_a_hand_that_was_given_away_is_known():
    game = given("g7 c1 c2 | o7 o2 o3", seven_zero=True, pile="v2")
    hand = after(game, (0, "g7>1"), (1, "draw"), (0, "o7>1"))
    assert hand == [COPIES[card] for card in cards("o2 o3")]


def test_a_carried_memory_equals_one_built_from_the_last_events_alone():
    longest = 0
    for number in range(12):
        chance = Random(number)
        ruleset, seats, options = arena.random_rules(chance)
        setup = Setup.of(ruleset, chance.choices(LEVELS, k=seats), options | {"target_score": 50})
        log, memories = [], {}
        for events, state in arena.steps(setup, chance.randbytes(32)):
            log += events
            recent = log[state.round_seq - 1 :][-HISTORY:]
            longest = max(longest, state.version - state.round_seq)
            carried = sight_of(state, 0, recent.copy, memories).recall()
            assert list(map(len, carried.hands)) == list(map(len, state.hands))
            if state.turn_id % 7 == 0:
                assert vars(carried) == vars(sight_of(state, 0, recent.copy).recall())
    assert longest > HISTORY + 100
