"""The positions at which a Daily Match's player had a choice, named alike in every attempt."""

import hashlib
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from finalcard.daily.days import SEAT
from finalcard.engine import events as ev
from finalcard.engine.commands import CALL, TURN_MOVES, LegalMove, Move
from finalcard.engine.events import Fact
from finalcard.engine.evolve import apply
from finalcard.engine.legal import legal
from finalcard.engine.state import State


class Choice(NamedTuple):
    round: int
    position: str
    at: int  # the last event before the move
    move: LegalMove


def choices(events: Iterable[Fact], seed: bytes) -> Iterator[Choice]:
    """With or without the call, a play is the same move."""
    state = State(seed)
    for event in events:
        command = event.data["command"] if ev.opens_command(event) else {}
        is_own_move = command.get("seat") == SEAT and command["type"] in TURN_MOVES
        if is_own_move and sum(move != CALL for move in legal(state, SEAT)) > 1:
            move = Move(command["type"], command.get("card"), command.get("colour"))
            yield Choice(state.round, position_of(state), state.version, move.as_data())
        apply(state, event.type, event.data)


def position_of(state: State) -> str:
    """Where every card lies. The scores are left out, so attempts meet again at each deal."""
    cards = ([sorted(hand) for hand in state.hands], state.pile, state.top, state.drawn)
    play = (state.round, state.colour, state.direction, state.phase, state.debt, state.uncalled)
    return hashlib.blake2b(repr((cards, play)).encode(), digest_size=8).hexdigest()
