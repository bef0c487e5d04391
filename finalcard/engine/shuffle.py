"""All chance, derived from the match's seed in a way that any language can repeat."""

import hashlib
import hmac
from collections.abc import Sequence
from typing import TypeVar

T = TypeVar("T")

SEED_BYTES = 32


def keyed_hash(key: bytes, message: bytes) -> bytes:
    """HMAC-SHA256. `hmac.digest` would give up the interpreter lock, and so switch threads."""
    return hmac.new(key, message, "sha256").digest()


def shuffled(cards: Sequence[T], seed: bytes, round_number: int, shuffle: int) -> tuple[T, ...]:
    prefix = b"shuffle:%d:%d:" % (round_number, shuffle)
    keys = [keyed_hash(seed, prefix + b"%d" % index) for index in range(len(cards))]
    return tuple(card for _key, card in sorted(zip(keys, cards, strict=True)))


def bot_chance(seed: bytes, turn_id: int, seat: int) -> bytes:
    """32 bytes for one bot's choice, from which the seed cannot be recovered."""
    return keyed_hash(seed, b"bot:%d:%d" % (turn_id, seat))


def seed_hash(seed: bytes) -> str:
    return hashlib.sha256(seed).hexdigest()
