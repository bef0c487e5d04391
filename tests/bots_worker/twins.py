"""Pairs of matches that one seat cannot tell apart, although their hidden cards differ."""

from dataclasses import replace
from itertools import islice
from random import Random

from bots_worker import arena
from finalcard.engine.commands import stored_command
from finalcard.engine.decide import decide, start
from finalcard.engine.events import opens_command
from finalcard.engine.refusals import Refusal
from finalcard.engine.visibility import redact

HOUSE_RULES = dict.fromkeys(
    ("stacking", "jump_in", "seven_zero", "force_play", "draw_to_play"), True
)


def opening(setup, seed, commands):
    """The log and state after a match's first commands, stopping short of the round's end."""
    log = []
    for events, reached in islice(arena.steps(setup, seed), commands + 1):
        if reached.last_round:
            break
        log, state = log + events, reached
    return log, state


def twin_of(log, state, seat):
    """The same commands under another seed, with hidden cards swapped wherever that is unseen."""
    chance, dealt = Random(len(log)), log[1].data
    seed = chance.randbytes(32)
    commands = [stored_command(event.data) for event in log[1:] if opens_command(event)]
    deck = [*(card for hand in dealt["hands"] for card in hand), dealt["top"], *dealt["pile"]]
    twin = None
    for place in range(len(deck) - len(state.pile) + 1):
        other = chance.randrange(len(deck) - len(state.pile), len(deck))
        tried = list(deck)
        tried[place], tried[other] = tried[other], tried[place]
        replayed = _replay(replace(state.setup, practice=True, deck=tuple(tried)), seed, commands)
        if replayed and _as_seen(replayed[0], state, seat) == _as_seen(log, state, seat):
            deck, twin = tried, replayed
    return twin


def _replay(setup, seed, commands):
    log, state = start(setup, seed)
    for command in commands:
        try:
            events, state = decide(state, command)
        except Refusal:
            return None
        log += events
    return log, state


def _as_seen(log, state, seat):
    # A given deck needs no second shuffle for its starter, so that count may differ.
    return [(event.type, redact(event, state.setup, seat) | {"shuffles": 0}) for event in log[1:]]
