"""What a seat may do now. A command is accepted exactly when it is offered here."""

from collections.abc import Iterable

from finalcard.engine import debts, drawing, jump_in, seven_zero
from finalcard.engine.cards import CARDS, COLOURS, WILDS, Card
from finalcard.engine.commands import CALL, CHALLENGE, DRAW, Move
from finalcard.engine.state import PENALTY, PLAYING, State

PLAYS = {
    card: [Move("play", card, colour) for colour in (COLOURS if card in WILDS else [None])]
    for card in CARDS
}


def legal(state: State, seat: int) -> list[Move]:
    if state.status != PLAYING:
        return []
    if seat == state.turn:
        moves = _on_turn(state, seat)
    else:
        moves = _plays(state, seat, jump_in.cards_to_jump_with(state, seat))
    if state.uncalled == seat:
        moves.append(CALL)
    return moves


def _on_turn(state: State, seat: int) -> list[Move]:
    hand = state.hands[seat]
    if state.phase == PENALTY:
        stacks = _plays(state, seat, [card for card in hand if debts.stacks(state, card)])
        return [*stacks, DRAW, CHALLENGE] if debts.may_challenge(state) else [*stacks, DRAW]
    if state.drawn:
        return _plays(state, seat, [state.drawn]) + drawing.instead_of_playing_drawn(state)
    plays = _plays(state, seat, filter(state.fitting.__contains__, hand))
    return plays + drawing.instead_of_playing(state, bool(plays))


def _plays(state: State, seat: int, cards: Iterable[Card]) -> list[Move]:
    moves: list[Move] = []
    taken = []
    for card in cards:
        if card in taken:  # twins are one choice
            continue
        taken.append(card)
        if card in seven_zero.SEVENS and seven_zero.needs_target(state, seat, card):
            moves += [Move("play", card, None, to) for to in range(state.seats) if to != seat]
        else:
            moves += PLAYS[card]
    return moves
