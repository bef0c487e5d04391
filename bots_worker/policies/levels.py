"""Casual, Smart and Master: the levels whose play is a published rule."""

import struct
from collections.abc import Callable
from typing import NamedTuple

from bots_worker.policies import cardsets
from bots_worker.policies.sight import Sight
from finalcard.engine.cards import (
    COLOUR_OF,
    DRAW_TWO,
    POINTS,
    REVERSE,
    SKIP,
    SYMBOL_OF,
    WILD_DRAW_FOUR,
    WILDS,
    Card,
)
from finalcard.engine.commands import CALL, CHALLENGE, Move

CALLS_FORGOTTEN_IN_TEN = 3
ATTACKS = (DRAW_TWO, WILD_DRAW_FOUR, SKIP, REVERSE)  # in the order Master tries them
# How often a player who holds the colour is taken to play a Wild Draw Four all the same.
BLUFFS_USUALLY, BLUFFS_AT_RANDOM, BLUFFS_WITH_CAUSE = 0.1, 0.45, 0.9


class Choice(NamedTuple):
    move: Move
    call: bool = True  # ignored unless the play leaves one card


# None declines, which only a seat that is not on turn may do.
Policy = Callable[[Sight], Choice | None]


def casual(sight: Sight) -> Choice | None:
    if sight.view["turn"] != sight.seat:
        return None
    cards = _playable(sight)
    if not cards:
        return Choice(sight.moves[0])
    for_card, for_way, for_call, _spare = struct.unpack(">4Q", sight.chance())
    card = cards[for_card % len(cards)]
    ways = [move for move in sight.moves if move.card == card]
    return Choice(ways[for_way % len(ways)], for_call % 10 >= CALLS_FORGOTTEN_IN_TEN)


def smart(sight: Sight) -> Choice | None:
    return _by_rule(sight, _dearest, lambda card: 1)


def master(sight: Sight) -> Choice | None:
    return _by_rule(sight, _attack_or_dearest, POINTS.__getitem__)


def _by_rule(
    sight: Sight, pick: Callable[[Sight, list[Card]], Card], worth: Callable[[Card], int]
) -> Choice | None:
    cards, on_turn = _playable(sight), sight.view["turn"] == sight.seat
    if CALL in sight.moves and not cards:
        return Choice(CALL)
    if not on_turn and (not cards or _would_catch_teammate(sight)):
        return None
    if cards:
        return Choice(_way_to_play(sight, pick(sight, cards), worth))
    if CHALLENGE in sight.moves and bluff_chance(sight) > 0.5:
        return Choice(CHALLENGE)
    return Choice(sight.moves[0])


def _playable(sight: Sight) -> list[Card]:
    return list(dict.fromkeys([move.card for move in sight.moves if move.card]))


def _would_catch_teammate(sight: Sight) -> bool:
    uncalled = sight.view["uncalled"]
    is_teammate = uncalled not in (None, sight.seat) and uncalled not in sight.rivals
    return is_teammate and len(sight.hand) > 1


def _dearest(sight: Sight, cards: list[Card]) -> Card:
    coloured = [card for card in cards if card not in WILDS]
    if sight.options.teams:
        coloured.sort(key=lambda card: -_held_by_teammates(sight, COLOUR_OF[card]))
    return max(coloured, key=POINTS.__getitem__) if coloured else cards[0]


def _attack_or_dearest(sight: Sight, cards: list[Card]) -> Card:
    following = sight.seat_ahead(1)
    if following in sight.rivals and sight.cards_of(following) == 1:
        for symbol in ATTACKS:
            if attacks := [card for card in cards if SYMBOL_OF[card] == symbol]:
                return _dearest(sight, attacks)
    return _dearest(sight, cards)


def _way_to_play(sight: Sight, card: Card, worth: Callable[[Card], int]) -> Move:
    ways = [move for move in sight.moves if move.card == card]
    if card in WILDS:
        return max(ways, key=lambda move: _liking(sight, move.colour, worth))
    if ways[0].target is not None:
        return Move("play", card, None, min(sight.rivals, key=sight.cards_of))
    return ways[0]


def _liking(sight: Sight, colour: str | None, worth: Callable[[Card], int]) -> tuple[int, ...]:
    held = [worth(card) for card in sight.hand if COLOUR_OF[card] == colour]
    return sum(held), len(held), _held_by_teammates(sight, colour)


def _held_by_teammates(sight: Sight, colour: str | None) -> int:
    return sum(COLOUR_OF[card] == colour for card in sight.teammates_cards())


def bluff_chance(sight: Sight) -> float:
    """How likely the Wild Draw Four on top is to be a bluff."""
    memory = sight.recall()
    if memory.draw_four is None or not memory.draw_four[1]:
        return 0.0
    accused, colour, hand = memory.draw_four
    pool = cardsets.less(memory.unplayed, sight.hand)
    honest = cardsets.chance_of_none(hand, cardsets.COLOURED[colour], pool)
    if sight.view["seats"][accused].get("level") == "casual":
        tempted = BLUFFS_AT_RANDOM
    elif len(sight.hand) == 1 or colour == sight.view["colour"]:
        # It had a win to stop, or it named the very colour that it claims not to hold.
        tempted = BLUFFS_WITH_CAUSE
    else:
        tempted = BLUFFS_USUALLY
    bluffing = (1 - honest) * tempted
    return bluffing / (bluffing + honest)
