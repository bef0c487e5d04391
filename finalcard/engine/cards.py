"""The 108 cards, what they are worth and what fits on what. A card is its name."""

from collections.abc import Iterable
from functools import cache
from typing import Annotated

from finalcard.engine.declaring import OneOf

COLOURS = ("violet", "crimson", "gold", "ocean")
SKIP, REVERSE, DRAW_TWO = "skip", "reverse", "draw2"
WILD, WILD_DRAW_FOUR = "wild", "wild-draw4"
WILDS = (WILD, WILD_DRAW_FOUR)

_PAIRED = (*"123456789", SKIP, REVERSE, DRAW_TWO)
_SUIT = ("0", *(symbol for symbol in _PAIRED for _twin in range(2)))

# Every shuffle starts from this order, so it can never change.
FRESH_DECK: tuple[str, ...] = (
    *(f"{colour}-{symbol}" for colour in COLOURS for symbol in _SUIT),
    *[WILD] * 4,
    *[WILD_DRAW_FOUR] * 4,
)
CARDS = tuple(dict.fromkeys(FRESH_DECK))

Card = Annotated[str, OneOf(CARDS)]
Cards = tuple[Card, ...]
Colour = Annotated[str, OneOf(COLOURS)]

COLOUR_OF = {card: None if card in WILDS else card.split("-")[0] for card in CARDS}
SYMBOL_OF = {card: card if card in WILDS else card.split("-")[1] for card in CARDS}
POINTS = {
    card: 50 if card in WILDS else int(symbol) if symbol.isdigit() else 20
    for card, symbol in SYMBOL_OF.items()
}


@cache
def fitting(top: Card, colour: str) -> frozenset[Card]:
    """Every card that fits on `top` while `colour` is in play."""
    return frozenset(
        card
        for card in CARDS
        if card in WILDS or COLOUR_OF[card] == colour or SYMBOL_OF[card] == SYMBOL_OF[top]
    )


def colour_of(card: Card) -> Colour:
    """For a card that is not a wild."""
    colour = COLOUR_OF[card]
    assert colour is not None, "a wild's colour is named by its player"
    return colour


def points(cards: Iterable[Card]) -> int:
    return sum(POINTS[card] for card in cards)


def without(cards: Cards, card: Card) -> Cards:
    """`cards` less its first copy of `card`."""
    index = cards.index(card)
    return cards[:index] + cards[index + 1 :]


def spoken(card: Card) -> str:
    """A card's name as a player says it."""
    colour, name = COLOUR_OF[card], spoken_symbol(card)
    return f"{colour.title()} {name}" if colour else name


def spoken_symbol(card: Card) -> str:
    symbol = SYMBOL_OF[card]
    return {DRAW_TWO: "Draw Two", WILD_DRAW_FOUR: "Wild Draw Four"}.get(symbol, symbol.title())
