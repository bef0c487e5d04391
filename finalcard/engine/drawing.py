"""Drawing from the pile. Home of `draw_when_able`, `draw_to_play` and `force_play`."""

from finalcard.engine import events as ev
from finalcard.engine.cards import Cards
from finalcard.engine.commands import DRAW, PASS, Move
from finalcard.engine.draft import Draft
from finalcard.engine.shuffle import shuffled
from finalcard.engine.state import State


def can_draw(state: State) -> bool:
    return bool(state.pile) or len(state.discards) > 1


def instead_of_playing(state: State, holds_a_fit: bool) -> list[Move]:
    """What phase `play` offers besides the cards that fit."""
    if holds_a_fit and not state.options.draw_when_able:
        return []
    return [DRAW if can_draw(state) else PASS]


def instead_of_playing_drawn(state: State) -> list[Move]:
    return [] if state.options.force_play else [PASS]


def draw_on_turn(draft: Draft, seat: int) -> None:
    state = draft.state
    fits = state.fitting
    if state.options.draw_to_play and fits.isdisjoint(state.hands[seat]):
        drawn = _draw_until_one_fits(draft, seat)
    else:
        drawn = draw(draft, seat, 1, "turn")
    if drawn and drawn[-1] in fits:
        draft.emit(ev.DRAWN_CARD_FITTED, seat=seat, card=drawn[-1])
    else:
        draft.start_turn_after(seat)


def draw(draft: Draft, seat: int, count: int, reason: ev.DrawReason) -> Cards:
    """Draws `count` cards, or as many as there are."""
    drawn: Cards = ()
    while len(drawn) < count and _refill(draft):
        cards = draft.state.pile[: count - len(drawn)]
        draft.emit(ev.CARDS_DRAWN, seat=seat, count=len(cards), cards=list(cards), reason=reason)
        drawn += cards
    return drawn


def _draw_until_one_fits(draft: Draft, seat: int) -> Cards:
    fits = draft.state.fitting
    drawn: Cards = ()
    while not (drawn and drawn[-1] in fits) and _refill(draft):
        pile = draft.state.pile
        count = next((place for place, card in enumerate(pile, 1) if card in fits), len(pile))
        drawn += draw(draft, seat, count, "turn")
    return drawn


def _refill(draft: Draft) -> bool:
    """Makes a new pile if one is needed, and says whether a card can be drawn."""
    state = draft.state
    if not state.pile and can_draw(state):
        pile = shuffled(state.discards[:-1], state.seed, state.round, state.shuffles)
        draft.emit(
            ev.PILE_RESHUFFLED, pile=list(pile), draw_pile=len(pile), shuffles=state.shuffles + 1
        )
    return bool(state.pile)
