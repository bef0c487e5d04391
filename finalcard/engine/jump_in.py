"""Playing the top card's twin out of turn. Home of `jump_in`."""

from finalcard.engine.cards import WILDS, Cards
from finalcard.engine.state import State


def cards_to_jump_with(state: State, seat: int) -> Cards:
    if state.options.jump_in and state.top not in WILDS and state.top in state.hands[seat]:
        return (state.top,)
    return ()
