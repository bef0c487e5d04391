"""Matches whose moves are worked out beforehand, so that choosing them costs nothing later."""

import random
from collections.abc import Iterator
from itertools import count, islice
from typing import NamedTuple
from uuid import UUID

from finalcard.engine.commands import Command
from finalcard.engine.decide import decide, start
from finalcard.engine.legal import legal
from finalcard.engine.setup import Setup
from finalcard.engine.state import PLAYING
from finalcard.matches import playing, snapshots
from finalcard.matches.creating import Earlier, Sitter, create_match
from finalcard.players.tokens import create_guest

FOUR_PEOPLE = Setup.of("final_card", [None] * 4, {"target_score": 5000})
TEN_PEOPLE = Setup.of("scuffed", [None] * 10, {"target_score": 5000})


class Script(NamedTuple):
    match: UUID
    tokens: list[str]  # by seat
    commands: list[Command]  # those still to be sent


class Ended(NamedTuple):
    id: UUID
    events: int


def commands(seed: bytes, setup: Setup = FOUR_PEOPLE) -> Iterator[Command]:
    """Random play that prefers a card to a draw, as people do."""
    chance, state = random.Random(seed), start(setup, seed).state
    while state.status == PLAYING:
        moves = legal(state, state.turn)
        move = chance.choice([move for move in moves if move.card] or moves)
        command = Command(state.turn, move, chance.random() < 0.5, turn_id=state.turn_id)
        state = decide(state, command).state
        yield command


def scripted(number: int, played: int, to_send: int) -> Script:
    """A stored match between four players, `played` moves in."""
    for attempt in count():  # a few matches end too soon
        seed = number.to_bytes(16) + attempt.to_bytes(16)
        script = list(islice(commands(seed), played + to_send))
        if len(script) == played + to_send:
            break
    return _stored(FOUR_PEOPLE, seed, script, played)


def ended(events: int) -> Ended:
    """A ten-seat match, voided after about `events` so that anybody may look back at it."""
    for attempt in range(100):  # some matches end too soon
        seed, script = attempt.to_bytes(32), []
        state = start(TEN_PEOPLE, seed).state
        for command in commands(seed, TEN_PEOPLE):
            script.append(command)
            state = decide(state, command).state
            if state.version >= events:
                match = _stored(TEN_PEOPLE, seed, script, len(script)).match
                playing.void(match)
                return Ended(match, snapshots.load(match).state.version)
    raise ValueError(f"Random play does not last for {events:,} events.")


def _stored(setup: Setup, seed: bytes, script: list[Command], played: int) -> Script:
    guests = [create_guest() for _seat in setup.levels]
    match = create_match(
        setup,
        [Sitter(player.id, player.name) for player, _token in guests],
        seed=seed,
        history=map(Earlier, script[:played]),
    )
    return Script(match.id, [token for _player, token in guests], script[played:])
