"""The deal, the starter card and its effect."""

from finalcard.engine import debts
from finalcard.engine import events as ev
from finalcard.engine.cards import (
    DRAW_TWO,
    FRESH_DECK,
    REVERSE,
    SKIP,
    SYMBOL_OF,
    WILDS,
    Cards,
    colour_of,
    without,
)
from finalcard.engine.draft import Draft
from finalcard.engine.shuffle import shuffled
from finalcard.engine.state import PLAY, State

HAND_SIZE = 7


def deal(draft: Draft, first: int) -> None:
    state = draft.state
    number = state.round + 1
    deck = _deck(state, number)
    dealt = HAND_SIZE * state.seats
    pile, returned = deck[dealt:], list[str]()
    while pile[0] in WILDS:
        returned.append(pile[0])
        pile = shuffled(pile[1:] + pile[:1], state.seed, number, len(returned))
    draft.emit(
        ev.ROUND_DEALT,
        round=number,
        first=first,
        hands=[list(deck[start : start + HAND_SIZE]) for start in range(0, dealt, HAND_SIZE)],
        counts=[HAND_SIZE] * state.seats,
        top=pile[0],
        colour=colour_of(pile[0]),
        pile=list(pile[1:]),
        draw_pile=len(pile) - 1,
        returned=returned,
        shuffles=len(returned) + 1,
    )
    _obey_starter(draft, first)


def _deck(state: State, round_number: int) -> Cards:
    rest = shuffled(FRESH_DECK, state.seed, round_number, 0)
    given = state.setup.deck if round_number == 1 else ()
    for card in given:
        rest = without(rest, card)
    return given + rest


def _obey_starter(draft: Draft, first: int) -> None:
    symbol = SYMBOL_OF[draft.state.top]
    if symbol == REVERSE:
        draft.emit(ev.DIRECTION_REVERSED, direction=-1)
    if symbol == DRAW_TWO:
        debts.charge(draft, first)
        debts.pay(draft, first, "starter")
    if symbol in (SKIP, DRAW_TWO):
        draft.skip(first)
    else:
        draft.emit(ev.TURN_STARTED, seat=first, phase=PLAY)
