"""A position as the bytes of a snapshot or keyframe: small enough to stay in its row."""

import zlib
from collections.abc import Iterable
from dataclasses import fields
from functools import lru_cache
from operator import attrgetter

import orjson

from finalcard.engine.cards import CARDS, Cards
from finalcard.engine.setup import Setup
from finalcard.engine.state import State
from finalcard.matches.compact import zstd
from finalcard.matches.position import Position

_CARD_LISTS = ("hands", "pile", "discards")
_SEAT_LISTS = [f.name for f in fields(State) if f.type == tuple[int, ...]]
_APART = ("seed", "setup", *_CARD_LISTS)
_PLAIN = [f.name for f in fields(State) if f.name not in _APART]
_TIMES = [f.name for f in fields(Position) if f.name != "state"]
_plain, _times = attrgetter(*_PLAIN), attrgetter(*_TIMES)

# Changes by itself whenever the shape does, and bytes of another shape are rebuilt from the log.
_SHAPE = b"%08x" % zlib.crc32(repr((_PLAIN, _TIMES, CARDS, Setup.__slots__)).encode())

_LETTER = {card: chr(ord("0") + index) for index, card in enumerate(CARDS)}
_CARD = {letter: card for card, letter in _LETTER.items()}


def pack(position: Position) -> bytes:
    state = position.state
    cards = ["".join(map(_LETTER.__getitem__, run)) for run in _runs_of_cards(state)]
    changing = orjson.dumps((cards, _plain(state), _times(position)))
    return b"\n".join((_SHAPE, orjson.dumps(state.setup.as_data()), changing))


def unpack(packed: bytes, seed: bytes) -> Position | None:
    """None if the bytes are of another release, or damaged."""
    try:
        shape, setup, changing = expanded(packed).split(b"\n")
        if shape != _SHAPE:
            return None
        cards, plain, times = orjson.loads(changing)
        pile, discards, *hands = (tuple(map(_CARD.__getitem__, run)) for run in cards)
        values = dict(zip(_PLAIN, plain, strict=True))
        for name in _SEAT_LISTS:
            values[name] = tuple(values[name])
        state = State(
            seed, _setup(setup), hands=tuple(hands), pile=pile, discards=discards, **values
        )
        return Position(state, *times)
    except (ValueError, KeyError, TypeError):
        return None


def expanded(packed: bytes) -> bytes:
    """A compacted match keeps its positions compressed."""
    return zstd.decompress(packed) if packed.startswith(zstd.MAGIC) else packed


def bundle(positions: Iterable[Position]) -> bytes:
    """Several in one value, which compresses far better than each alone."""
    return zstd.compress(b"\0".join(map(pack, positions)))


def unbundled(bundled: bytes) -> list[bytes]:
    """Nothing, if it is damaged."""
    try:
        return zstd.decompress(bundled).split(b"\0")
    except ValueError:
        return []


def _runs_of_cards(state: State) -> tuple[Cards, ...]:
    return (state.pile, state.discards, *state.hands)


@lru_cache(maxsize=1024)
def _setup(packed: bytes) -> Setup:
    return Setup.from_data(orjson.loads(packed))
