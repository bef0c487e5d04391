"""The pages' cards (`render/cards.js`), each 100 by 150 units and centred on the origin."""

from collections.abc import Iterable
from functools import cache
from typing import NamedTuple

from finalcard.engine.cards import Card
from replays.pictures.lettering import BLACK, words
from replays.pictures.svg import at, box, gradient, stroke, tag

WIDTH, HEIGHT = 100, 150
PAPER, TRIM, WILD = "#fffaf0", "#e9bd55", "wild"


class Shades(NamedTuple):
    light: str
    tone: str
    deep: str
    ink: str  # to write on `tone`


# A test holds these, and the paths below, to the pages' own.
SHADES = {
    "violet": Shades("#b57bff", "#8a3ff0", "#5519b5", "#fff"),
    "crimson": Shades("#ff6478", "#dc2045", "#9c0c30", "#fff"),
    "gold": Shades("#ffe06b", "#fbb81c", "#d98500", "#4a2800"),
    "ocean": Shades("#3cc8f5", "#0a78c8", "#07519c", "#fff"),
    WILD: Shades("#40365e", "#221b38", "#0e0a1c", "#fff"),
}
SHAPES = {
    "violet": "M-6-51Q0-58 6-51L44-6Q49 0 44 6L6 51Q0 58-6 51L-44 6Q-49 0-44-6Z",
    "crimson": "M0-30C8-48 48-50 48-14C48 12 22 32 5 46Q0 50-5 46C-22 32-48 12-48-14"
    "C-48-50-8-48 0-30Z",
    "gold": "M-5-50Q0-57 5-50L20-28 46-20Q54-17 49-10L33 11 33 38Q33 47 25 44L0 35-25 44"
    "Q-33 47-33 38L-33 11-49-10Q-54-17-46-20L-20-28Z",
    "ocean": "M-4-55Q0-59 4-55C18-39 40-18 40 7A40 40 0 0 1-40 7C-40-18-18-39-4-55Z",
}
ICONS = {
    "skip": "M4 12a8 8 0 1 0 16 0a8 8 0 1 0-16 0M6.5 17.5l11-11",
    "reverse": "M4 8h15M15 3.5L19.5 8 15 12.5M20 16H5M9 11.5L4.5 16 9 20.5",
}
_DRAWS = {"draw2": "+2", "draw4": "+4"}
_ORDER = [*"0123456789", "skip", "reverse", "draw2", "", "draw4"]

GRADIENTS = "".join(
    gradient("linear", colour, {0: light, 0.42: tone, 1: deep}, x1=0.2, y1=-0.1, x2=0.8, y2=1.1)
    for colour, (light, tone, deep, _ink) in SHADES.items()
) + gradient("radial", "back", {0: "#46248c", 1: "#1b0c3d"}, cy=0.42, r=0.62)


def in_order(cards: Iterable[Card]) -> list[Card]:
    def rank(card: Card) -> tuple[int, int]:
        colour, _dash, symbol = card.partition("-")
        return list(SHADES).index(colour), _ORDER.index(symbol)

    return sorted(cards, key=rank)


def shape(colour: str, fill: str) -> str:
    """About 100 units across."""
    return tag("path", d=SHAPES[colour], fill=fill)


@cache
def face(card: Card) -> str:
    colour, _dash, symbol = card.partition("-")
    corner = at(-WIDTH / 2, -HEIGHT / 2, _corner(colour, symbol))
    turned = at(0, 0, corner, turn=180)
    return _blank(f"url(#{colour})") + _emblem(colour, symbol) + corner + turned


@cache
def mini(card: Card) -> str:
    """Too small for corners: one large symbol above the colour's shape."""
    colour, _dash, symbol = card.partition("-")
    shades = SHADES[colour]
    blank = box(95, 145, 16, fill=shades.tone, stroke=PAPER, stroke_width=5)
    if not symbol:
        return blank + at(0, 0, _rosette(21, 0.29), scale=1.15)
    below = (
        _rosette(16, 0.21) if colour == WILD else at(0, 4, shape(colour, shades.ink), scale=0.36)
    )
    return blank + at(0, -25, _symbol(symbol, shades.ink), scale=1.5) + at(0, 37, below)


@cache
def back() -> str:
    return "".join(
        [
            _blank("url(#back)"),
            box(78, 128, 7, fill="none", stroke=TRIM, stroke_width=1.4),
            stroke("M0-52L34 0 0 52-34 0Z", TRIM, 1.4),
            tag("circle", r=25, fill="#170935", stroke=TRIM, stroke_width=2.4),
            at(0, 0, _rosette(19, 0.25), scale=0.62),
        ]
    )


def _blank(fill: str) -> str:
    shadow = at(-1, 2, box(WIDTH + 4, HEIGHT + 3, 14, fill="#0a021955"))
    return shadow + box(WIDTH - 4, HEIGHT - 4, 10, fill=fill, stroke=PAPER, stroke_width=4)


def _symbol(symbol: str, colour: str) -> str:
    """About 40 units tall."""
    if symbol in ICONS:
        return at(-24, -24, stroke(ICONS[symbol], colour, 3.6), scale=2)
    text = words(_DRAWS.get(symbol, symbol), 40 if symbol in _DRAWS else 54, BLACK)
    underline = at(0, 25, box(22, 4, 2, fill=colour)) if symbol in ("6", "9") else ""
    return text.centred(0, 0, colour) + underline


def _rosette(reach: float, scale: float) -> str:
    places = [(0, -reach), (reach, 0), (0, reach), (-reach, 0)]
    return "".join(
        at(x, y, shape(colour, SHADES[colour].light), scale=scale)
        for colour, (x, y) in zip(SHAPES, places, strict=True)
    )


def _corner(colour: str, symbol: str) -> str:
    ink = SHADES[colour].ink
    if not symbol:
        return at(21, 22, _rosette(19, 0.24), scale=0.4)
    index = at(21 if symbol in _DRAWS else 19, 21, _symbol(symbol, ink), scale=0.48)
    return index if colour == WILD else index + at(18, 43, shape(colour, ink), scale=0.14)


def _emblem(colour: str, symbol: str) -> str:
    halo = "#ffffff14"
    if colour == WILD:
        rings = tag("circle", r=46, fill=halo) + tag("circle", r=38, fill=halo)
        if not symbol:
            return rings + _rosette(21, 0.29)
        return rings + _rosette(28, 0.23) + at(0, 0, _symbol(symbol, "#fff"), scale=0.62)
    value = _symbol(symbol, "#8a4d00" if colour == "gold" else SHADES[colour].deep)
    return (
        at(0, 2, shape(colour, halo), scale=0.92)
        + at(0, 2, shape(colour, PAPER), scale=0.68)
        + at(0, 0 if colour == "crimson" else 2, value, scale=0.68)
    )
