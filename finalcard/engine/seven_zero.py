"""Sevens swap hands and zeros pass them round. Home of `seven_zero`."""

from finalcard.engine import events as ev
from finalcard.engine.cards import CARDS, SYMBOL_OF, Card
from finalcard.engine.draft import Draft
from finalcard.engine.state import State

SEVENS = frozenset(card for card in CARDS if SYMBOL_OF[card] == "7")


def moves_hands(state: State, seat: int, card: Card) -> bool:
    return state.options.seven_zero and SYMBOL_OF[card] in ("7", "0") and len(state.hands[seat]) > 1


def needs_target(state: State, seat: int, card: Card) -> bool:
    return card in SEVENS and moves_hands(state, seat, card)


def move_hands(draft: Draft, seat: int, target: int | None) -> None:
    state = draft.state
    hands = list(map(list, state.hands))
    if target is None:
        for giver, hand in enumerate(state.hands):
            hands[state.after(giver)] = list(hand)
        counts, direction = list(map(len, hands)), state.direction
        draft.emit(ev.HANDS_ROTATED, hands=hands, counts=counts, seat=seat, direction=direction)
    else:
        hands[seat], hands[target] = hands[target], hands[seat]
        counts = list(map(len, hands))
        draft.emit(ev.HANDS_SWAPPED, hands=hands, counts=counts, seat=seat, target=target)
