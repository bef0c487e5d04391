"""A view as arrays, and an action's number as a move. Both work on the service's views too."""

from collections.abc import Iterable
from functools import cache
from typing import Any

import numpy as np

from finalcard.engine.cards import CARDS, COLOURS, FRESH_DECK
from finalcard.engine.commands import CHALLENGE, DRAW, PASS, LegalMove, Move
from finalcard.engine.legal import PLAYS
from finalcard.engine.options import Options
from finalcard.engine.setup import Setup
from finalcard.engine.seven_zero import SEVENS
from finalcard.engine.state import PHASES, PLAY, PLAYING, State
from finalcard.engine.view import View
from finalcard.engine.visibility import hands_seen

Observation = dict[str, np.ndarray]

WAIT = Move("wait")  # lets a chance to jump in go by; nothing is sent for it
MOST = len(FRESH_DECK)  # no number in an observation is higher
_HIDDEN = "?"
_INT8 = np.dtype(np.int8)

# Where each part of an observation begins. docs/offline.md describes them.
_HAND, _TEAM, _TOP = 0, len(CARDS), 2 * len(CARDS)
_COLOUR = _TOP + len(CARDS)
_PHASE = _COLOUR + len(COLOURS)
_DIRECTION, _DEBT, _PILE, _SEATS = range(_PHASE + len(PHASES), _PHASE + len(PHASES) + 4)
_EACH_SEAT = 3  # every seat's cards, then their scores, then who is on turn
_CARD = {card: number for number, card in enumerate(CARDS)}
_FLAG = {colour: _COLOUR + number for number, colour in enumerate(COLOURS)} | {
    phase: _PHASE + number for number, phase in enumerate(PHASES)
}


def size(seats: int) -> int:
    return _SEATS + _EACH_SEAT * seats


@cache
def actions(seats: int, seat: int) -> tuple[Move, ...]:
    """The move for each number. Seats are counted on from `seat`, so one policy suits them all."""
    plays = [move for card in CARDS for move in PLAYS[card]]
    swaps = [
        Move("play", card, None, (seat + steps) % seats)
        for steps in range(1, seats)
        for card in CARDS
        if card in SEVENS
    ]
    return (*plays, DRAW, PASS, CHALLENGE, WAIT, *swaps)


@cache
def _numbers(seats: int, seat: int) -> dict[Move, int]:
    return {move: number for number, move in enumerate(actions(seats, seat))}


def encode(state: State, seat: int, moves: Iterable[Move]) -> Observation:
    """It holds only what the seat's view does, but is made without one, which is quicker."""
    hands, seats = state.hands, len(state.hands)
    seen = bytearray(_SEATS + _EACH_SEAT * seats)
    for holder in hands_seen(state.setup, seat):
        start = _HAND if holder == seat else _TEAM
        for card in hands[holder]:
            seen[start + _CARD[card]] += 1
    seen[_SEATS : _SEATS + seats] = map(len, hands[seat:] + hands[:seat])
    if target := state.setup.options.target_score:
        for other, score in enumerate(state.scores):
            seen[_SEATS + seats + (other - seat) % seats] = max(0, min(100, 100 * score // target))
    if state.status == PLAYING:
        seen[_SEATS + 2 * seats + (state.turn - seat) % seats] = seen[_FLAG[state.phase]] = 1
    seen[_TOP + _CARD[state.discards[-1]]] = seen[_FLAG[state.colour]] = 1
    seen[_DIRECTION], seen[_DEBT], seen[_PILE] = state.direction > 0, state.debt, len(state.pile)
    numbers = _numbers(seats, seat)
    mask = bytearray(len(numbers))
    for move in moves:
        mask[numbers[move]] = 1
    return {"observation": np.frombuffer(seen, _INT8), "action_mask": np.frombuffer(mask, _INT8)}


def observation_of(view: View) -> Observation:
    """What the environment would give a seat that is on turn with this view."""
    if (seat := view["seat"]) is None:
        raise ValueError("A spectator's view has no observation.")
    options = {name: view["options"][name] for name in ("target_score", "teams")}
    known = State(
        b"",
        Setup(view["ruleset"], Options(**options), (None,) * len(view["seats"])),
        status=view["status"],
        scores=tuple(shown["score"] for shown in view["seats"]),
        hands=tuple(tuple(shown["hand"] or [_HIDDEN] * shown["cards"]) for shown in view["seats"]),
        pile=(_HIDDEN,) * view["draw_pile"],
        discards=(view["top"] or _HIDDEN,),
        colour=view["colour"] or "",
        direction=view["direction"],
        turn=view["turn"] or 0,
        phase=view["phase"] or PLAY,
        debt=view["debt"],
    )
    offered: list[Any] = [move for move in view["legal"] if move["type"] != "call"]
    return encode(known, seat, (Move(*map(move.get, Move._fields)) for move in offered))


def move_of(view: View, action: int) -> LegalMove:
    return actions(len(view["seats"]), view["seat"] or 0)[action].as_data()
