"""The whole picture of a view: where the seats go, and what lies between them."""

import hashlib

import resvg_py

from finalcard.engine.outcomes import WIN
from finalcard.engine.state import PLAYING
from finalcard.engine.view import View
from finalcard.words import captions
from finalcard.words.terms import seat_label
from replays.pictures import HEIGHT, WIDTH, cards, hands, plates
from replays.pictures.lettering import BLACK, Names, words
from replays.pictures.plates import ACCENT, MUTED, TEXT
from replays.pictures.svg import at, box, gradient, stroke, tag

_MIDDLE_X, _MIDDLE_Y = WIDTH / 2, 294
_TOP_Y, _NEAR_Y, _HAND_Y = 98, 452, 563
_SIDE_YS = {0: [], 1: [280], 2: [366, 234]}  # by how many sit at each side, going clockwise
_MARGIN = 18
_WITHOUT_HAND = 56  # how far down the table moves when the near seat has no cards
_ARROW = "M-150-56A190 130 0 0 0-150 56M-168-52L-150-56-148-38"

_GRADIENTS = (
    cards.GRADIENTS
    + plates.GRADIENTS
    + gradient("radial", "felt", {0: "#5a2cb4", 0.7: "#42208c", 1: "#2f1569"}, r=0.6)
)


def drawing(view: View) -> str:
    """As SVG. It has no id, time or version in it, so equal positions are drawn alike."""
    names = Names()
    middle = _piles(view) if view["status"] == PLAYING else _result(view, names)
    table = [at(_MIDDLE_X, 280, _felt()), at(_MIDDLE_X, _MIDDLE_Y, middle), _seats(view, names)]
    return tag(
        "svg",
        tag("defs", _GRADIENTS),
        tag("rect", width=WIDTH, height=HEIGHT, fill="#120826"),
        _heading(view),
        at(0, 0 if view["seats"][view["seat"] or 0]["cards"] else _WITHOUT_HAND, *table),
        xmlns="http://www.w3.org/2000/svg",
        width=WIDTH,
        height=HEIGHT,
    )


def fingerprint(svg: str) -> str:
    """The same for drawings that give the same PNG, and far cheaper than making it."""
    return hashlib.sha256(f"{resvg_py.__version__} {svg}".encode()).hexdigest()[:32]


def png(svg: str) -> bytes:
    return resvg_py.svg_to_bytes(svg_string=svg, skip_system_fonts=True)


def _felt() -> str:
    return box(1010, 372, 186, fill="#2a1358", stroke="#4d2f8f", stroke_width=2) + box(
        982, 344, 172, fill="url(#felt)", stroke="#e9bd5580", stroke_width=1.5
    )


def _heading(view: View) -> str:
    first, second = words("Final ", 28, BLACK), words("Card", 28, BLACK)
    about = words(captions.setting(view), 19)
    return (
        first.starting(_MARGIN + 6, 32, TEXT)
        + second.starting(_MARGIN + 6 + first.width, 32, ACCENT)
        + about.starting(WIDTH - _MARGIN - 6 - about.width, 32, MUTED)
    )


def _seats(view: View, names: Names) -> str:
    """The viewer sits at the near edge, and the others follow clockwise."""
    count, near = len(view["seats"]), view["seat"] or 0
    drawn = []
    for step, (x, y, width) in enumerate(_places(count - 1), 1):
        number = (near + step) % count
        seat = view["seats"][number]
        hand = seat["hand"]
        below = hands.laid_out(hand, width, 58) if hand else hands.face_down(seat["cards"], 48)
        drawn += [at(x, y + 62, below), at(x, y, plates.plate(view, number, width, names))]
    seat = view["seats"][near]
    if seat["hand"]:
        playable = {move.get("card") for move in view["legal"]}
        own = hands.held(seat["hand"], playable, WIDTH - 2 * _MARGIN)
    else:
        own = at(0, -14, hands.face_down(seat["cards"], 100))
    plate = plates.plate(view, near, 320, names)
    return "".join([*drawn, at(_MIDDLE_X, _HAND_Y, own), at(_MIDDLE_X, _NEAR_Y, plate)])


def _places(others: int) -> list[tuple[float, float, float]]:
    """Each plate's middle and width: up the left side, along the top and down the right."""
    each_side = 0 if others < 3 else 1 if others < 6 else 2
    on_top = others - 2 * each_side
    side_width, top_width = 260, {1: 380, 2: 340, 3: 290, 4: 270, 5: 224}[on_top]
    step = min(top_width + 70, (WIDTH - 2 * _MARGIN - top_width) / max(1, on_top - 1))
    edge, sides = _MARGIN + side_width / 2, _SIDE_YS[each_side]
    return [
        *((edge, y, side_width) for y in sides),
        *((_MIDDLE_X + (n - (on_top - 1) / 2) * step, _TOP_Y, top_width) for n in range(on_top)),
        *((WIDTH - edge, y, side_width) for y in reversed(sides)),
    ]


def _piles(view: View) -> str:
    top, colour = view["top"], view["colour"]
    if not top:
        return at(0, -20, cards.back()) + words("Not dealt yet", 22).centred(0, 86, MUTED)
    shades = cards.SHADES[colour or cards.WILD]
    arrow = stroke(_ARROW, shades.light, 5)
    arrows = tag("g", arrow, at(0, 0, arrow, turn=180), transform=f"scale({view['direction']} 1)")
    left = words(str(view["draw_pile"]), 18, BLACK)
    pile = cards.back() if view["draw_pile"] else box(96, 146, 10, fill="#00000030")
    tally = box(left.width + 22, 24, 12, fill=cards.PAPER) + left.centred(0, 0, "#180b30")
    drawn = [
        at(0, -14, arrows),
        at(-62, -14, pile, at(0, 54, tally), turn=-4),
        at(62, -14, cards.face(top), turn=6, scale=1.06),
        at(0, 96, _colour_in_play(colour)) if colour else "",
    ]
    if view["debt"]:
        owed = words(f"+{view['debt']}", 26, BLACK)
        badge = box(owed.width + 24, 40, 20, fill="#c81e45", stroke=cards.PAPER, stroke_width=3)
        drawn.append(at(122, -86, badge, owed.centred(0, 0, TEXT)))
    return "".join(drawn)


def _colour_in_play(colour: str) -> str:
    shades, name = cards.SHADES[colour], words(colour.capitalize(), 21, BLACK)
    width = name.width + 56
    return (
        box(width, 34, 17, fill=shades.tone, stroke="#ffffff90", stroke_width=2)
        + at(22 - width / 2, 0, cards.shape(colour, shades.ink), scale=0.19)
        + name.starting(40 - width / 2, 0, shades.ink)
    )


def _result(view: View, names: Names) -> str:
    outcome, room, middle = captions.outcome(view), 440, 62
    colour = ACCENT if any(seat["outcome"] == WIN for seat in view["seats"]) else TEXT
    said = words(outcome.words, 46, BLACK)
    if outcome.seat is None:
        headline = said.centred(middle, -20, colour)
        below = 34
    else:
        label = seat_label(outcome.seat)
        name = names.fitted(view["seats"][outcome.seat]["name"], label, 48, room)
        said = words(outcome.words, 28, BLACK)
        headline = name.centred(middle, -42, colour) + said.centred(middle, 10, TEXT)
        below = 50
    return at(
        0,
        8,
        box(600, 180, 26, fill="#180b30e0", stroke=colour, stroke_width=2),
        at(-228, 0, cards.face(view["top"]) if view["top"] else cards.back(), turn=-7, scale=0.92),
        headline,
        words(outcome.detail, 22).centred(middle, below - 6 * bool(outcome.stand_in), MUTED),
        outcome.stand_in and words(outcome.stand_in, 20).centred(middle, below + 20, MUTED),
    )
