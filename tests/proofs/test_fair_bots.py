"""`verify` works out the bots' and the timer's moves again."""

import json
import re
from dataclasses import replace
from random import Random

import pytest

from bots_worker.policies import turns
from finalcard.engine.commands import BOT, PLAYER, TIMER, Command, Order
from finalcard.engine.legal import legal
from finalcard.engine.setup import LEVELS, Setup
from lab.bench import honest
from lab.bench.rig import Rig
from replays import reading
from replays.verify import verify
from tests.engine.random_play import any_command, every_setup
from tests.proofs.vectors import with_help
from tests.support.logs import fairly, played, recent

SEED = bytes(range(32))


def verdict_on(file):
    return verify(reading.read(json.dumps(file).encode()))


def cheating_once(cheat, honestly=fairly):
    """A chooser that departs from fair play the first time it can, and notes at which event."""

    def choose(state, log):
        command = honestly(state, log)
        may_cheat = choose.at is None and isinstance(command, Command) and command.by != PLAYER
        if may_cheat and (other := cheat(state, command)) and other != command:
            choose.at = len(log) + 1
            return other
        return command

    choose.at = None
    return choose


def another_move(state, command):
    others = [move for move in legal(state, command.seat) if move != command.move]
    return others and command._replace(move=others[0])


def another_colour(state, command):
    colour = command.move.colour and ("gold" if command.move.colour != "gold" else "ocean")
    return command._replace(move=command.move._replace(colour=colour))


def another_call(state, command):
    is_due = command.move.card and len(state.hands[command.seat]) == 2
    return is_due and command._replace(call=not command.call)


def blaming_the_timer(state, command):
    return command.seat == state.turn and command._replace(by=TIMER)


@pytest.mark.parametrize("level", LEVELS)
@pytest.mark.parametrize("cheat", [another_move, another_colour, another_call, blaming_the_timer])
def test_it_fails_at_the_first_move_that_is_not_the_bots_own(level, cheat):
    setup = Setup.of("final_card", [level] * 3, {"target_score": 1, "turn_seconds": 15})
    choose = cheating_once(cheat)

    failure = verdict_on(played(setup, SEED, choose=choose)).failure

    assert (failure.check, failure.seq) == ("bots", choose.at)
    assert failure.as_data().items() >= {"check": "bots", "part": "bots"}.items()


@pytest.mark.parametrize(
    ("by", "who"), [(TIMER, "The timer, for seat 0"), (BOT, "Smart bot in seat 1")]
)
def test_the_timer_and_a_stand_in_are_held_to_it_too(by, who):
    setup = Setup.of("final_card", [None, None], {"target_score": 1, "turn_seconds": 15})
    choose = cheating_once(
        lambda s, command: command.by == by and another_move(s, command), with_help
    )

    failure = verdict_on(played(setup, SEED, choose=choose)).failure

    assert failure.seq == choose.at and who in failure.reason


def test_a_bot_may_not_let_its_jump_in_go_by():
    setup = Setup.of("scuffed", ["smart"] * 6, {"target_score": 1, "jump_in": True})
    choose = cheating_once(
        lambda state, command: (
            command.seat != state.turn and Command(state.turn, legal(state, state.turn)[0], by=BOT)
        )
    )

    failure = verdict_on(played(setup, SEED, choose=choose)).failure

    assert failure.seq == choose.at and "moves first" in failure.reason


def test_bots_of_a_later_release_are_said_to_be_unchecked(monkeypatch):
    setup = replace(Setup.of("final_card", ["smart"] * 2, {"target_score": 0}), bots_version=2)
    with monkeypatch.context() as patch:
        patch.setitem(turns.POLICIES, 2, turns.POLICIES[1])
        file = played(setup, SEED)

    verdict = verdict_on(file).as_data()

    assert verdict["valid"] and verdict["bot_moves"] is None
    assert "Its bots are unchecked" in verdict["unproven"][0]
    assert not any("bot" in line for line in verdict["checked"])


@pytest.mark.slow
def test_no_honest_log_fails_whatever_its_people_do():
    """The bots here remember nothing between moves, as a worker's do, while `verify`'s carry on."""
    moves = 0
    for number, setup in enumerate(list(every_setup())[::101]):
        chance = Random(number)
        levels = tuple(level and chance.choice(LEVELS) for level in setup.levels)
        branch = {"practice": True, "parent": {"match": "parent", "at": 1}}

        def choose(state, log, chance=chance):
            if len(log) > 400:
                return Order("abandon", reason="voided")
            if chance.random() < 0.005:
                return Order("take_seat", 0, level=chance.choice(LEVELS), by=PLAYER)
            command = any_command(state, chance)
            if command.by == PLAYER:
                return command
            bots = turns.next_command(state, recent(state, log))
            if not bots and command.by == TIMER and state.turn not in state.away:
                return turns.timer_command(state, recent(state, log))
            return bots or choose(state, log)

        verdict = verdict_on(played(replace(setup, levels=levels, **branch), SEED, choose=choose))
        assert verdict.failure is None, number
        moves += verdict.bot_moves
    assert moves > 2000


def test_nor_does_one_that_a_real_worker_played(live_db):
    """The benchmark's `honest` part, at a hundredth of its size."""
    figure, _speed = honest.matches(Rig(live_db, 0.01))

    assert figure.met, figure
    by_bots, by_stand_ins, by_the_timer, _races = re.findall(r"[\d,]*\d", figure.baseline)
    assert "0" not in (by_bots, by_stand_ins, by_the_timer)
