"""What Draw Twos and Wild Draw Fours make a seat owe. Home of `stacking` and `challenge`."""

from typing import TypedDict

from finalcard.engine import drawing
from finalcard.engine import events as ev
from finalcard.engine.cards import COLOUR_OF, DRAW_TWO, SYMBOL_OF, WILD_DRAW_FOUR, Card
from finalcard.engine.draft import Draft
from finalcard.engine.state import PENALTY, State

CARDS_OWED = {DRAW_TWO: 2, WILD_DRAW_FOUR: 4}
WRONG_CHALLENGE_EXTRA = 2


class Evidence(TypedDict, total=False):
    bluff: bool


def stacks(state: State, card: Card) -> bool:
    return state.options.stacking and SYMBOL_OF[card] == SYMBOL_OF[state.top]


def may_challenge(state: State) -> bool:
    return state.options.challenge and state.top == WILD_DRAW_FOUR


def evidence(state: State, seat: int, card: Card) -> Evidence:
    """What a challenge will need to know, noted before the card lands and the hand changes."""
    if card != WILD_DRAW_FOUR or not state.options.challenge:
        return {}
    return {"bluff": any(COLOUR_OF[held] == state.colour for held in state.hands[seat])}


def charge(draft: Draft, victim: int) -> None:
    """Adds the top card's cards to the debt, all of which is now `victim`'s."""
    added = CARDS_OWED[SYMBOL_OF[draft.state.top]]
    draft.emit(ev.DEBT_RAISED, seat=victim, added=added, debt=draft.state.debt + added)


def demand(draft: Draft, victim: int) -> None:
    # The options alone decide the phase. Were it the victim's cards, it would give them away.
    if draft.state.options.stacking or may_challenge(draft.state):
        draft.emit(ev.TURN_STARTED, seat=victim, phase=PENALTY)
    else:
        pay(draft, victim)
        draft.skip(victim)


def pay(draft: Draft, seat: int, reason: ev.DrawReason = "penalty", extra: int = 0) -> None:
    owed = draft.state.debt + extra
    paid = len(drawing.draw(draft, seat, owed, reason))
    draft.emit(ev.DEBT_SETTLED, seat=seat, paid=paid, forgiven=owed - paid)


def challenge(draft: Draft, seat: int) -> None:
    accused, bluff = draft.state.last_player, draft.state.bluff
    draft.emit(ev.CHALLENGE_DECIDED, seat=seat, accused=accused, upheld=bluff)
    if bluff:
        pay(draft, accused, "bluff")
    else:
        pay(draft, seat, "wrong_challenge", WRONG_CHALLENGE_EXTRA)
        draft.start_turn_after(seat)
