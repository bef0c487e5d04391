"""Sevens swap hands and zeros pass them round. Home of `seven_zero`."""

from finalcard.engine import events as ev
from finalcard.engine.cards import SYMBOL_OF, Card, Cards
from finalcard.engine.draft import Draft
from finalcard.engine.state import State


def moves_hands(state: State, seat: int, card: Card) -> bool:
    return state.options.seven_zero and SYMBOL_OF[card] in ("7", "0") and len(state.hands[seat]) > 1


def needs_target(state: State, seat: int, card: Card) -> bool:
    return SYMBOL_OF[card] == "7" and moves_hands(state, seat, card)


def move_hands(draft: Draft, seat: int, target: int | None) -> None:
    state = draft.state
    hands = list(state.hands)
    if target is None:
        for giver, hand in enumerate(state.hands):
            hands[state.after(giver)] = hand
        _emit(draft, ev.HANDS_ROTATED, hands, seat=seat, direction=state.direction)
    else:
        hands[seat], hands[target] = hands[target], hands[seat]
        _emit(draft, ev.HANDS_SWAPPED, hands, seat=seat, target=target)


def _emit(draft: Draft, kind: str, hands: list[Cards], **data: int) -> None:
    draft.emit(kind, hands=list(map(list, hands)), counts=list(map(len, hands)), **data)
