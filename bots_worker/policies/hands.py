"""The shape of a hand, as Expert and the review count it."""

from functools import lru_cache
from typing import NamedTuple

from bots_worker.policies.cardsets import COLOURED, SAME_SYMBOL, CardSet
from finalcard.engine.cards import (
    CARDS,
    COLOUR_OF,
    COLOURS,
    DRAW_TWO,
    POINTS,
    REVERSE,
    SKIP,
    SYMBOL_OF,
    WILD_DRAW_FOUR,
    Cards,
)

# Between two seats, each of these brings the turn straight back.
ACTIONS = frozenset(card for card in CARDS if SYMBOL_OF[card] in (SKIP, REVERSE, DRAW_TWO))


class Shape(NamedTuple):
    wilds: int  # of both kinds
    draw_fours: int
    points: int
    colours: int
    longest_colour: int
    by_colour: dict[str, int]
    by_symbol: dict[str, int]
    actions: Cards
    follows: CardSet  # the cards on which it could play without a wild


@lru_cache(maxsize=256)
def shape_of(hand: Cards) -> Shape:
    by_colour = dict.fromkeys(COLOURS, 0)
    by_symbol: dict[str, int] = {}
    wilds = points = follows = 0
    for card in hand:
        points += POINTS[card]
        if colour := COLOUR_OF[card]:
            by_colour[colour] += 1
            follows |= COLOURED[colour] | SAME_SYMBOL[card]
            by_symbol[SYMBOL_OF[card]] = by_symbol.get(SYMBOL_OF[card], 0) + 1
        else:
            wilds += 1
    lengths = list(by_colour.values())
    return Shape(
        wilds,
        hand.count(WILD_DRAW_FOUR),
        points,
        len(COLOURS) - lengths.count(0),
        max(lengths),
        by_colour,
        by_symbol,
        tuple([card for card in hand if card in ACTIONS]),
        follows,
    )


def run_of(hand: Cards, colour: str, symbol: str) -> tuple[int, bool]:
    """About how many cards `hand` can play in a row between two seats, and if that empties it."""
    shape = shape_of(hand)
    colours, symbols = set(COLOURS) if shape.draw_fours else {colour}, {symbol}
    waiting = list(shape.actions)
    while linked := [c for c in waiting if COLOUR_OF[c] in colours or SYMBOL_OF[c] in symbols]:
        for card in linked:
            waiting.remove(card)
            colours.add(COLOUR_OF[card] or colour)
            symbols.add(SYMBOL_OF[card])
    run = shape.draw_fours + len(shape.actions) - len(waiting)
    if waiting or len(hand) - run > 1:
        return run, False
    return run, all(COLOUR_OF[card] is None or COLOUR_OF[card] in colours for card in hand)
