"""The shuffle and the deal, written again from the rules page with nothing from the engine."""

import hashlib
import hmac


def fresh_deck():
    deck = []
    for colour in ["violet", "crimson", "gold", "ocean"]:
        deck.append(f"{colour}-0")
        for symbol in [*range(1, 10), "skip", "reverse", "draw2"]:
            deck += [f"{colour}-{symbol}"] * 2
    return deck + ["wild"] * 4 + ["wild-draw4"] * 4


def shuffle(seed, round_number, number, cards):
    def key(position):
        message = f"shuffle:{round_number}:{number}:{position}"
        return hmac.new(seed, message.encode(), hashlib.sha256).hexdigest()

    return [cards[position] for position in sorted(range(len(cards)), key=key)]


def deal(seed, round_number, seats, given=()):
    """The hands, the starter, the pile and how many shuffles it took."""
    pile = shuffle(seed, round_number, 0, fresh_deck())
    for card in given:
        pile.remove(card)
    pile = [*given, *pile]
    hands = [[pile.pop(0) for _ in range(7)] for _ in range(seats)]
    shuffles = 1
    while pile[0].startswith("wild"):
        pile.append(pile.pop(0))
        pile = shuffle(seed, round_number, shuffles, pile)
        shuffles += 1
    return hands, pile.pop(0), pile, shuffles
