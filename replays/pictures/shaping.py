"""Turns one line of text in any script into glyphs, in the order in which they are seen."""

import logging
import unicodedata
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from itertools import accumulate, groupby
from operator import itemgetter
from pathlib import Path
from typing import NamedTuple

import uharfbuzz as hb
from bidi import algorithm as bidi
from wcwidth import iter_graphemes

from finalcard.common import logs
from finalcard.stack import fonts

logger = logging.getLogger(__name__)

ELLIPSIS = "…"
EM = 1000  # every measure here is in thousandths of the type's size

# The pages' nunito.woff2, decompressed: HarfBuzz does not read that format.
_NUNITO = Path(__file__).with_name("nunito.ttf")
# Living scripts that conda-forge's Noto lacks, unchanged from Debian's fonts-noto-core 20201225.
_BUNDLED = tuple(sorted(Path(__file__).with_name("noto").glob("*.ttf")))
_NOTO_WEIGHT = 700  # which looks as heavy as Nunito's 800
_ASKS_FOR_EMOJI = frozenset("\ufe0f\u20e3")
# The same Han character is written differently in Japan, Korea and China.
_LANGUAGES = {"HIRAGANA": "ja", "KATAKANA": "ja", "HANGUL": "ko", "CJK": "zh-Hans"}


class Glyph(NamedTuple):
    font: hb.Font
    number: int
    x: int
    y: int


class Line(NamedTuple):
    glyphs: list[Glyph]
    width: int


class Typeface:
    """Nunito, and behind it whichever Noto fonts have been fetched."""

    def __init__(self, weight: int, others: Sequence[Path]) -> None:
        self._own = _font(_NUNITO, weight)
        self._fonts = [self._own, *(_font(path, _NOTO_WEIGHT) for path in others)]
        self._emoji_first = sorted(self._fonts, key=lambda font: not font.face.has_color_png)
        self._font_for = lru_cache(4096)(self._find_font)

    def writable(self, text: str) -> list[str]:
        """Its letters, with an ellipsis for each stretch that no font has."""
        kept: list[str] = []
        for letter in iter_graphemes(text):
            if self._font_for(letter):
                kept.append(letter)
            elif kept[-1:] != [ELLIPSIS]:
                kept.append(ELLIPSIS)
        return kept

    def shape(self, letters: Sequence[str]) -> Line:
        """`letters` must be writable. Their direction is that of the first that has one."""
        language = _language(letters)
        kinds = zip(_levels(letters), self._fonts_for(letters), _scripts(letters), strict=True)
        runs = [
            (level, font, "".join(letter for _kind, letter in run))
            for (level, font, _script), run in groupby(
                zip(kinds, letters, strict=True), itemgetter(0)
            )
        ]
        glyphs, pen = [], 0
        for index in _seen_order([level for level, _font, _text in runs]):
            level, font, text = runs[index]
            shaped = _shaped(font, text, "rtl" if level % 2 else "ltr", language)
            for info, place in zip(shaped.glyph_infos, shaped.glyph_positions, strict=True):
                glyphs.append(Glyph(font, info.codepoint, pen + place.x_offset, place.y_offset))
                pen += place.x_advance
        return Line(glyphs, pen)

    def _fonts_for(self, letters: Sequence[str]) -> list[hb.Font]:
        """A word stays in one font if it can, so that its letters match and join."""
        chosen = []
        for _is_word, group in groupby(letters, lambda letter: letter[0].isalpha()):
            word = list(group)
            whole = word[0][0].isalpha() and self._font_for("".join(word))
            chosen += [whole or self._font_for(letter) or self._own for letter in word]
        return chosen

    def _find_font(self, text: str) -> hb.Font | None:
        is_emoji = not _ASKS_FOR_EMOJI.isdisjoint(text) or (
            unicodedata.category(text[0]) in ("So", "Sk")
            and (unicodedata.east_asian_width(text[0]) == "W" or len(text) > 1)
        )
        candidates = self._emoji_first if is_emoji else self._fonts
        return next((font for font in candidates if _has(font, text)), None)


def installed() -> tuple[Path, ...]:
    """Looked at for each picture, so that fetching the fonts needs no restart."""
    if fonts.missing():
        logs.warn_sparingly(logger, "Pictures lack fonts", "The `fonts` command fetches them.")
    return (*fonts.files(), *_BUNDLED)


@lru_cache(maxsize=16)
def typeface(weight: int, others: tuple[Path, ...]) -> Typeface:
    return Typeface(weight, others)


@cache
def _font(path: Path, weight: int) -> hb.Font:
    font = hb.Font(hb.Face(hb.Blob.from_file_path(str(path))))  # mapped, not read
    font.scale = (EM, EM)
    font.set_variations({"wght": weight})
    return font


def _has(font: hb.Font, text: str) -> bool:
    """Asked of the shaper, which knows what can be composed and what needs no glyph."""
    if text[0].isalpha() and not font.get_nominal_glyph(ord(text[0])):
        return False
    return all(info.codepoint for info in _shaped(font, text).glyph_infos)


def _shaped(font: hb.Font, text: str, direction: str = "ltr", language: str = "und") -> hb.Buffer:
    buffer = _buffer(text)
    buffer.direction, buffer.language = direction, language  # or it would take the machine's
    hb.shape(font, buffer)
    return buffer


def _buffer(text: str) -> hb.Buffer:
    buffer = hb.Buffer()
    buffer.add_codepoints([ord(character) for character in text])
    buffer.guess_segment_properties()
    return buffer


def _scripts(letters: Sequence[str]) -> Iterator[str | None]:
    """A letter that several scripts share goes with the one before it."""
    own = (_buffer(letter).script for letter in letters)
    return accumulate(own, lambda before, script: script or before)


def _language(letters: Sequence[str]) -> str:
    scripts = {unicodedata.name(letter[0], "").partition(" ")[0] for letter in letters}
    return next((tag for script, tag in _LANGUAGES.items() if script in scripts), "und")


def _levels(letters: Sequence[str]) -> list[int]:
    """Unicode's bidirectional level of each letter: odd runs from right to left."""
    # A letter goes by its first character. Controls, and what Python does not know, are neutral.
    ordinary = ("L", "R", "AL", "EN", "ES", "ET", "AN", "CS", "NSM", "WS")
    text = "".join(
        letter[0] if unicodedata.bidirectional(letter[0]) in ordinary else "*" for letter in letters
    )
    storage = bidi.get_empty_storage()
    storage["base_level"] = bidi.get_base_level(text)
    storage["base_dir"] = "LR"[storage["base_level"]]
    bidi.get_embedding_levels(text, storage)
    bidi.explicit_embed_and_overrides(storage)
    bidi.resolve_weak_types(storage)
    bidi.resolve_neutral_types(storage, False)
    bidi.resolve_implicit_levels(storage, False)
    return [character["level"] for character in storage["chars"]]


def _seen_order(levels: Sequence[int]) -> list[int]:
    """The runs from left to right: from the deepest level up, each stretch is turned round."""
    order = list(range(len(levels)))
    for depth in range(max(levels, default=0), 0, -1):
        is_deep = [level >= depth for level in levels]
        stretches = [(deep, [*run]) for deep, run in groupby(order, is_deep.__getitem__)]
        order = [n for deep, run in stretches for n in (run[::-1] if deep else run)]
    return order
