"""A hand of any size, laid out whole in the room that it has. Each is centred on the origin."""

from collections.abc import Container, Sequence
from math import ceil

from finalcard.engine.cards import Card
from replays.pictures import cards
from replays.pictures.svg import at, box

GLOW = "#ffcf4a"
MOST_BACKS = 12  # the seat's badge has the number
_SCALE = 0.8
_WIDEST_STEP, _NARROWEST_STEP = 68, 30  # the narrowest still shows each card's corner
_LIFT = 10
_GAP = 1.06


def held(hand: Sequence[Card], playable: Container[Card | None], width: float) -> str:
    """The near seat's, with the cards that it may play raised."""
    ordered = cards.in_order(hand)
    step = min(_WIDEST_STEP, (width - cards.WIDTH * _SCALE) / max(1, len(hand) - 1))
    if step < _NARROWEST_STEP:
        return laid_out(hand, width, cards.HEIGHT * _SCALE + _LIFT, playable)
    return "".join(
        at(
            (place - (len(hand) - 1) / 2) * step,
            -_LIFT if card in playable else 0,
            _glow() if card in playable else "",
            cards.face(card),
            scale=_SCALE,
        )
        for place, card in enumerate(ordered)
    )


def laid_out(
    hand: Sequence[Card], width: float, height: float, playable: Container[Card | None] = ()
) -> str:
    """Small cards side by side, in as many rows as lets them be largest."""
    if not hand:
        return ""

    def scale_in(rows: int) -> float:
        across = ceil(len(hand) / rows)
        return min(width / across / cards.WIDTH, height / rows / cards.HEIGHT) / _GAP

    rows = max(range(1, 7), key=scale_in)
    across, ordered = ceil(len(hand) / rows), cards.in_order(hand)
    placed = [
        at(
            (place % across - (across - 1) / 2) * cards.WIDTH * _GAP,
            (place // across - (rows - 1) / 2) * cards.HEIGHT * _GAP,
            _glow() if card in playable else "",
            cards.mini(card),
            scale=0.86 if card in playable else 1,
        )
        for place, card in enumerate(ordered)
    ]
    return at(0, 0, *placed, scale=scale_in(rows))


def face_down(count: int, height: float) -> str:
    shown, scale = min(count, MOST_BACKS), height / cards.HEIGHT
    offsets = [place - (shown - 1) / 2 for place in range(shown)]
    fan = (at(38 * off, 0.55 * off**2, cards.back(), turn=2 * off) for off in offsets)
    return at(0, 0, *fan, scale=scale)


def _glow() -> str:
    return box(cards.WIDTH + 16, cards.HEIGHT + 16, 19, fill=GLOW)
