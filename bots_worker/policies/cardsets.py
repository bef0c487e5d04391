"""Sets of cards as integers, one bit for each of the 108, so that counting them is one step."""

from collections.abc import Iterable
from functools import cache

from finalcard.engine import cards
from finalcard.engine.cards import CARDS, COLOUR_OF, COLOURS, FRESH_DECK, POINTS, SYMBOL_OF, Card

CardSet = int

COPIES: dict[Card, CardSet] = {
    card: sum(1 << place for place, other in enumerate(FRESH_DECK) if other == card)
    for card in CARDS
}


def of(names: Iterable[Card]) -> CardSet:
    """Every copy of each card named."""
    return sum(COPIES[card] for card in set(names))


ANY = of(CARDS)
WILD = of(cards.WILDS)
COLOURED = {colour: of(card for card in CARDS if COLOUR_OF[card] == colour) for colour in COLOURS}
SAME_SYMBOL = {
    card: of(other for other in CARDS if SYMBOL_OF[other] == SYMBOL_OF[card]) for card in CARDS
}
DEARER = {
    card: of(other for other in CARDS if POINTS[other] > POINTS[card]) & ~WILD for card in CARDS
}


@cache
def fitting(top: Card, colour: str) -> CardSet:
    return of(cards.fitting(top, colour))


def less(pool: CardSet, names: Iterable[Card]) -> CardSet:
    """`pool` less one copy for each card named."""
    for card in names:
        copies = pool & COPIES[card]
        pool ^= copies & -copies
    return pool


def chance_of_none(hand: Iterable[CardSet], wanted: CardSet, pool: CardSet) -> float:
    """The chance that no card of `hand` is `wanted`, each being one of its set still in `pool`."""
    chance = 1.0
    for possible in hand:
        if possible & wanted:
            possible = possible & pool or possible
            chance *= 1 - (possible & wanted).bit_count() / possible.bit_count()
    return chance
