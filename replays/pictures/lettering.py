"""Text as outlines. A name reaches a picture only as the shapes of its glyphs, never as markup."""

from base64 import b64encode
from bisect import bisect_left
from collections.abc import Sequence
from functools import lru_cache
from typing import Any, NamedTuple

import uharfbuzz as hb

from replays.pictures import shaping
from replays.pictures.shaping import ELLIPSIS, EM, Glyph, Line
from replays.pictures.svg import at, tag

BOLD, BLACK = 800, 1000
SHRINKS_TO = 0.74  # of its size, before a name is cut short
_HALF_CAPITAL = 0.35  # of the size
_HIGHEST_MARK = 0.6 * EM  # above or below its usual place; a taller pile would cover other seats


class Text(NamedTuple):
    line: Line
    size: float

    @property
    def width(self) -> float:
        return self.line.width * self.size / EM

    def starting(self, x: float, y: float, colour: str) -> str:
        """`y` is the middle of a capital letter."""
        kept = [glyph for glyph in self.line.glyphs if abs(glyph.y) <= _HIGHEST_MARK]
        shapes = tag("g", *map(_placed, kept), fill=colour)
        return at(x, y + self.size * _HALF_CAPITAL, shapes, scale=self.size / EM)

    def centred(self, x: float, y: float, colour: str) -> str:
        return self.starting(x - self.width / 2, y, colour)


def words(text: str, size: float, weight: int = BOLD) -> Text:
    """The service's own words, which Nunito covers."""
    return Text(shaping.typeface(weight, ()).shape(text), size)


class Names:
    """Writes what people have called themselves."""

    def __init__(self) -> None:
        self._typeface = shaping.typeface(BOLD, shaping.installed())

    def fitted(self, name: str, otherwise: str, size: float, room: float) -> Text:
        """Shrunk and then cut short to fit `room`. If none of it can be shown, `otherwise`."""
        letters = self._typeface.writable(name)

        def overflows(shown: Sequence[str]) -> bool:
            return self._typeface.shape(shown).width * size * SHRINKS_TO > room * EM

        if overflows(letters):
            cuts = [_cut(letters, length) for length in range(len(letters))]
            letters = cuts[bisect_left(cuts, True, lo=1, key=overflows) - 1]
        if not _says_something(letters):
            return words(otherwise, size)
        line = self._typeface.shape(letters)
        return Text(line, min(size, room * EM / max(line.width, 1)))

    def initial(self, name: str, otherwise: str, size: float) -> Text:
        first = self._typeface.writable(name)[:1]
        return self.fitted("".join(first).upper(), otherwise, size, size * 1.25)


def _cut(letters: Sequence[str], length: int) -> list[str]:
    kept = list(letters[:length])
    while kept and kept[-1] in (" ", ELLIPSIS):
        kept.pop()
    return [*kept, ELLIPSIS]


def _says_something(letters: Sequence[str]) -> bool:
    return any(letter.strip(f" {ELLIPSIS}\u200c\u200d") for letter in letters)


def _placed(glyph: Glyph) -> str:
    return at(glyph.x, -glyph.y, _drawn(glyph.font, glyph.number))


@lru_cache(maxsize=2048)
def _drawn(font: hb.Font, number: int) -> str:
    if font.face.has_color_png and (png := font.get_glyph_color_png(number).data):
        left, top, width, height = font.get_glyph_extents(number)
        address = f"data:image/png;base64,{b64encode(png).decode()}"
        return tag("image", x=left, y=-top, width=width, height=-height, href=address)
    path: list[str] = []
    font.draw_glyph(number, _PEN, path)
    return tag("path", d="".join(path), transform="scale(1 -1)") if path else ""


def _pen() -> hb.DrawFuncs:
    pen = hb.DrawFuncs()
    for letter, accept in (
        ("M", pen.set_move_to_func),
        ("L", pen.set_line_to_func),
        ("Q", pen.set_quadratic_to_func),
        ("C", pen.set_cubic_to_func),
        ("Z", pen.set_close_path_func),
    ):

        def note(*given: Any, letter: str = letter) -> None:
            *numbers, path = given
            path.append(letter + " ".join(f"{number:.0f}" for number in numbers))

        accept(note)
    return pen


_PEN = _pen()
