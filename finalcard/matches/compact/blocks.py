"""A log's packed form. docs/storage.md defines it. Reading it needs the seed, but no rules."""

import re
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime, timedelta
from functools import lru_cache
from itertools import accumulate, pairwise
from typing import NamedTuple
from uuid import UUID

from finalcard.common import clock
from finalcard.matches import chain
from finalcard.matches.compact import zstd

FORMAT = 1
# Both are part of the format. A late event costs at most one block, and a run's hashes.
BLOCK_EVENTS, RUN_EVENTS = 4000, 100

_BODY = re.compile(rb'\{"at":"([^"]+)","data":(.+),"match":"[^"]+","seq":\d+,"type":"(\w+)"\}')
_EPOCH, _MILLISECOND = datetime(1970, 1, 1, tzinfo=UTC), timedelta(milliseconds=1)


class Stored(NamedTuple):
    """An event as it is kept. Nothing has parsed it, so a damaged one can be read."""

    seq: int
    body: bytes  # the exact text that was hashed
    hash: bytes


class Packed(NamedTuple):
    format: int
    seed: bytes
    blocks: Sequence[bytes]


def pack(events: Sequence[Stored]) -> list[bytes]:
    return [zstd.compress(text) for text in texts(events)]


def texts(events: Sequence[Stored]) -> Iterator[bytes]:
    """Each block before it is compressed. Raises `ValueError` for a body of another form."""
    hashes = [bytes.fromhex(chain.NO_HASH), *(event.hash for event in events)]
    for start in range(0, len(events), BLOCK_EVENTS):
        end = min(start + BLOCK_EVENTS, len(events))
        parts = [_parts(event.body) for event in events[start:end]]
        times = [0, *((clock.parse(at.decode()) - _EPOCH) // _MILLISECOND for at, _, _ in parts)]
        gaps = b" ".join([b"%d" % (later - earlier) for earlier, later in pairwise(times)])
        kept = b"".join([*hashes[start:end:RUN_EVENTS], hashes[end]])
        lines = [b"%s %s" % (kind, data) for _at, data, kind in parts]
        yield b"%d\n%s%s" % (end - start, kept, b"\n".join([gaps, *lines]))


def unpack(match_id: UUID, packed: Packed, after: int, through: int) -> Iterator[Stored]:
    """The events after one `seq` and through another. Raises `ValueError` at a damaged block."""
    if packed.format != FORMAT:
        raise ValueError(f"This release cannot read a packed log of format {packed.format}.")
    for number in range(max(after, 0) // BLOCK_EVENTS, len(packed.blocks)):
        if (start := number * BLOCK_EVENTS) < through:
            block = _Block(packed.blocks[number], start)
            yield from block.events(match_id, packed.seed, after, through)


def has(blocks: Sequence[bytes], kind: str) -> bool:
    return any(b"\n%s {" % kind.encode() in _Block(each, 0).text for each in blocks)


class _Block:
    def __init__(self, frame: bytes, start: int) -> None:
        count, _, rest = zstd.decompress(frame).partition(b"\n")
        self.start, self.count = start, int(count)
        size = 32 * (len(range(0, self.count, RUN_EVENTS)) + 1)
        self.hashes, self.text = rest[:size], rest[size:]

    def events(self, match_id: UUID, seed: bytes, after: int, through: int) -> Iterator[Stored]:
        first, last = max(after - self.start, 0), min(through - self.start, self.count)
        gaps, *lines = self.text.split(b"\n", last + 1)
        times = list(accumulate(map(int, gaps.split(b" ", last)[:last])))
        form = (
            b'{"at":"%%s","data":%%s,"match":"%s","seq":%%d,"type":"%%s"}' % str(match_id).encode()
        )
        link = chain.linker(seed)
        for run in range(first // RUN_EVENTS, -(-last // RUN_EVENTS)):
            hashed, end = self._kept(run), min((run + 1) * RUN_EVENTS, self.count)
            for index in range(run * RUN_EVENTS, min(end, last)):
                seq, (kind, _, data) = self.start + index + 1, lines[index].partition(b" ")
                body = form % (_stamp(times[index]), data, seq, kind)
                # The kept hash is given as it is, so that an audit sees if it does not follow.
                hashed = self._kept(run + 1) if index + 1 == end else link(hashed, body)
                if index >= first:
                    yield Stored(seq, body, hashed)

    def _kept(self, run: int) -> bytes:
        return self.hashes[32 * run : 32 * run + 32]


def _parts(body: bytes) -> tuple[bytes, ...]:
    if not (found := _BODY.fullmatch(body)):
        raise ValueError("An event is not in the form that events are stored in.")
    return found.groups()


@lru_cache(maxsize=1)  # a command's events share their time
def _stamp(milliseconds: int) -> bytes:
    minute, rest = divmod(milliseconds, 60_000)
    return b"%s%02d.%03dZ" % (_minute(minute), rest // 1000, rest % 1000)


@lru_cache(maxsize=64)
def _minute(minute: int) -> bytes:
    return clock.stamp(_EPOCH + timedelta(minutes=minute))[:17].encode()
