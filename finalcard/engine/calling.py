"""The Final Card call and the catch. Home of `call`."""

from finalcard.engine import drawing, seven_zero
from finalcard.engine import events as ev
from finalcard.engine.cards import Card
from finalcard.engine.commands import TURN_MOVES, Command
from finalcard.engine.draft import Draft
from finalcard.engine.state import State

CATCH_PENALTY = 2
CATCHING_MOVES = {"before_play": {"play"}, "before_move": TURN_MOVES, "automatic": set()}


def leaves_one_card(state: State, seat: int, card: Card) -> bool:
    """Whether playing `card` calls for the call."""
    return len(state.hands[seat]) == 2 and not seven_zero.moves_hands(state, seat, card)


def announce(draft: Draft, seat: int, called: bool) -> None:
    automatic = draft.state.options.call == "automatic"
    if called or automatic:
        draft.emit(ev.CALL_MADE, seat=seat, automatic=automatic)
    else:
        draft.emit(ev.CALL_OMITTED, seat=seat)


def call(draft: Draft, seat: int) -> None:
    draft.emit(ev.CALL_MADE, seat=seat, automatic=False)


def catch(draft: Draft, command: Command, uncalled: int) -> None:
    """Makes the uncalled seat draw, if `command` closes its window."""
    if uncalled == command.seat:
        return
    if command.move.type in CATCHING_MOVES[draft.state.options.call]:
        draft.emit(ev.SEAT_CAUGHT, seat=uncalled, catcher=command.seat)
        drawing.draw(draft, uncalled, CATCH_PENALTY, "caught")
