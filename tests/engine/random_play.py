"""Seeded random play under every combination of options, for the property tests."""

from itertools import product
from random import Random

from finalcard.engine.cards import FRESH_DECK
from finalcard.engine.commands import BOT, PLAYER, TIMER, Command, Order
from finalcard.engine.decide import decide, start
from finalcard.engine.legal import legal
from finalcard.engine.options import CALL_RULES, MAX_SEATS, OPTION_TYPES, RULESETS
from finalcard.engine.seating import bot_level, people, turn_seconds
from finalcard.engine.setup import TEAM_SEAT_COUNTS, Setup
from finalcard.engine.state import PLAYING

SWITCHES = [name for name, kind in OPTION_TYPES.items() if kind is bool]


def every_setup():
    """Each combination of the switches, the call rule and the number of seats."""
    random = Random(1)
    choices = (range(2, MAX_SEATS + 1), CALL_RULES, *[(False, True)] * len(SWITCHES))
    for seats, call, *switches in product(*choices):
        options = dict(zip(SWITCHES, switches, strict=True), call=call)
        if options["teams"] and seats not in TEAM_SEAT_COUNTS:
            continue
        options["target_score"] = random.choice((0, 100, 5000))
        options["turn_seconds"] = random.choice((0, 15))
        ruleset = random.choice([name for name, it in RULESETS.items() if seats <= it.max_seats])
        levels = [random.choice((None, None, "smart")) for _seat in range(seats)]
        yield Setup.of(ruleset, levels, options)


def skip_ahead(state, random):
    """The same 108 cards late in a round, where calls, reshuffles and empty piles are common."""
    state = state.copy()
    rest = list(FRESH_DECK)
    rest.remove(state.top)
    random.shuffle(rest)
    hands = [[rest.pop() for _ in range(random.randint(1, 3))] for _seat in state.hands]
    state.pile = tuple(rest.pop() for _ in range(random.randint(0, 4)))
    if random.random() < 0.4:
        random.choice(hands).extend(rest)  # a hoarder leaves nothing to reshuffle
    else:
        state.discards = (*rest, state.top)
    state.hands = tuple(map(tuple, hands))
    return state


def sender(state, seat):
    return BOT if bot_level(state, seat) else PLAYER


def any_command(state, random):
    if random.random() < 0.02 and people(state):
        seat = random.choice(people(state))
        if seat in state.away:
            return Order("return", seat, by=PLAYER)
        return Order("leave", seat, "left", by=PLAYER)
    seat, move = random.choice(
        [(seat, move) for seat in range(state.seats) for move in legal(state, seat)]
    )
    timed_out = seat == state.turn and turn_seconds(state) and random.random() < 0.1
    return Command(seat, move, random.random() < 0.4, TIMER if timed_out else sender(state, seat))


def play_on(state, random, moves):
    """Each step as (state before, command, decision). Random players can go on for ever."""
    for _move in range(moves):
        if state.status != PLAYING:
            return
        command = any_command(state, random)
        decision = decide(state, command)
        yield state, command, decision
        state = decision.state


def short_runs(moves=8):
    """For every setup, a few steps from late in a round."""
    for number, setup in enumerate(every_setup()):
        random = Random(number)
        state = skip_ahead(start(setup, random.randbytes(32)).state, random)
        yield list(play_on(state, random, moves))


def long_runs(moves=100, one_in=61):
    """For some setups, the opening and the steps that follow it."""
    for number, setup in enumerate(list(every_setup())[::one_in]):
        random = Random(number)
        opening = start(setup, random.randbytes(32))
        yield opening, list(play_on(opening.state, random, moves))
