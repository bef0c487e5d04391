"""All chance, derived from the match's seed in a way that any language can repeat."""

import hashlib
import hmac
from collections.abc import Sequence
from functools import cache, lru_cache
from typing import TypeVar

T = TypeVar("T")

SEED_BYTES = 32
_BLOCK = hashlib.sha256().block_size
_INNER_PAD, _OUTER_PAD = (bytes(byte ^ pad for byte in range(256)) for pad in (0x36, 0x5C))


def keyed_hash(key: bytes, message: bytes) -> bytes:
    """HMAC-SHA256. `hmac.digest` would give up the interpreter lock, and so switch threads."""
    return hmac.new(key, message, "sha256").digest()


def shuffled(cards: Sequence[T], seed: bytes, round_number: int, shuffle: int) -> tuple[T, ...]:
    keys = _keyed_hashes(seed, b"shuffle:%d:%d:" % (round_number, shuffle), len(cards))
    return tuple([cards[index] for index in sorted(range(len(cards)), key=keys.__getitem__)])


def _keyed_hashes(key: bytes, prefix: bytes, count: int) -> list[bytes]:
    """`keyed_hash` of `prefix` and each number below `count`.

    It takes the steps of RFC 2104 itself, since hashing the padded key once is 2.5 times quicker.
    """
    assert len(key) <= _BLOCK, "a longer key would have to be hashed first"
    padded = key.ljust(_BLOCK, b"\0")
    new_inner = hashlib.sha256(padded.translate(_INNER_PAD) + prefix).copy
    new_outer = hashlib.sha256(padded.translate(_OUTER_PAD)).copy
    hashes = []
    for number in _numbers(count):
        inner, outer = new_inner(), new_outer()
        inner.update(number)
        outer.update(inner.digest())
        hashes.append(outer.digest())
    return hashes


@cache
def _numbers(count: int) -> list[bytes]:
    return [b"%d" % number for number in range(count)]


def bot_chance(seed: bytes, turn_id: int, seat: int) -> bytes:
    """32 bytes for one bot's choice, from which the seed cannot be recovered."""
    return keyed_hash(seed, b"bot:%d:%d" % (turn_id, seat))


@lru_cache(64)  # every view has it
def seed_hash(seed: bytes) -> str:
    return hashlib.sha256(seed).hexdigest()
