"""A card lands and has its effect."""

from finalcard.engine import calling, debts, scoring, seven_zero
from finalcard.engine import events as ev
from finalcard.engine.cards import REVERSE, SKIP, SYMBOL_OF, Card, colour_of
from finalcard.engine.commands import Command
from finalcard.engine.draft import Draft


def play(draft: Draft, command: Command, card: Card) -> None:
    state, seat = draft.state, command.seat
    needs_call = calling.leaves_one_card(state, seat, card)
    moves_hands = seven_zero.moves_hands(state, seat, card)
    draft.emit(
        ev.CARD_PLAYED,
        seat=seat,
        card=card,
        colour=command.move.colour or colour_of(card),
        jump_in=seat != state.turn,
        **debts.evidence(state, seat, card),
    )
    if not state.hands[seat]:
        _go_out(draft, seat)
        return
    if needs_call:
        calling.announce(draft, seat, command.call)
    if moves_hands:
        seven_zero.move_hands(draft, seat, command.move.target)
    _move_on(draft, seat)


def _go_out(draft: Draft, seat: int) -> None:
    if SYMBOL_OF[draft.state.top] in debts.CARDS_OWED:
        victim = draft.state.after(seat)
        debts.charge(draft, victim)
        debts.pay(draft, victim)
    scoring.end_round(draft, seat)


def _move_on(draft: Draft, seat: int) -> None:
    state = draft.state
    symbol = SYMBOL_OF[state.top]
    if symbol == REVERSE:
        draft.emit(ev.DIRECTION_REVERSED, direction=-state.direction)
    if symbol in debts.CARDS_OWED:
        debts.charge(draft, state.after(seat))
        debts.demand(draft, state.after(seat))
    elif symbol == SKIP or (symbol == REVERSE and state.seats == 2):
        draft.skip(state.after(seat))
    else:
        draft.start_turn_after(seat)
