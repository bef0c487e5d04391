"""A log's packed form. docs/storage.md defines it. Reading it needs the seed, but no rules."""

import re
import struct
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime, timedelta
from functools import lru_cache
from itertools import accumulate, pairwise
from typing import NamedTuple
from uuid import UUID

from finalcard.common import clock
from finalcard.matches import chain
from finalcard.matches.compact import phrases, zstd
from finalcard.matches.compact.phrases import Phrases

FORMAT = 1
# Both are part of the format. A late event costs at most one block, and a run's hashes.
BLOCK_EVENTS, RUN_EVENTS = 4000, 100

_BODY = re.compile(rb'\{"at":"([^"]+)","data":(.+),"match":"[^"]+","seq":\d+,"type":"(\w+)"\}')
_HEAD, _OPENS = struct.Struct(">4I"), b'"command":'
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
    """Raises `ValueError` for a body of another form."""
    return [zstd.compress(*block) for block in sections(events, phrases.of_format_1())]


def sections(events: Sequence[Stored], known: Phrases) -> Iterator[list[bytes]]:
    """Each block before it is compressed."""
    hashes = [bytes.fromhex(chain.NO_HASH), *(event.hash for event in events)]
    for start in range(0, len(events), BLOCK_EVENTS):
        end = min(start + BLOCK_EVENTS, len(events))
        stamps, lines = zip(*[split(event.body) for event in events[start:end]], strict=True)
        runs = [
            _gaps(stamps[at:][:RUN_EVENTS], lines[at:]) for at in range(0, end - start, RUN_EVENTS)
        ]
        kept = b"".join([*hashes[start:end:RUN_EVENTS], hashes[end]])
        parts = [kept, b"\n".join(runs), *known.shorten(lines)]
        yield [_HEAD.pack(end - start, *map(len, parts[:3])) + kept, *parts[1:]]


def split(body: bytes) -> tuple[bytes, bytes]:
    """An event's time, and its type and data as a line."""
    if not (found := _BODY.fullmatch(body)):
        raise ValueError("An event is not in the form that events are stored in.")
    return found[1], b"%s %s" % (found[3], found[2])


def unpack(match_id: UUID, packed: Packed, after: int, through: int) -> Iterator[Stored]:
    """The events after one `seq` and through another. Raises `ValueError` at a damaged block."""
    if packed.format != FORMAT:
        raise ValueError(f"This release cannot read a packed log of format {packed.format}.")
    for number in range(max(after, 0) // BLOCK_EVENTS, len(packed.blocks)):
        if (start := number * BLOCK_EVENTS) < through:
            block = _Block(packed.blocks[number], start)
            yield from block.events(match_id, packed.seed, after, through)


def has(blocks: Sequence[bytes], kind: str) -> bool:
    opened, start = (_Block(frame, 0) for frame in blocks), b"%s " % kind.encode()
    return any(line.startswith(start) for block in opened for line in block.lines(0, block.count))


class _Block:
    def __init__(self, frame: bytes, start: int) -> None:
        content = zstd.decompress(frame)
        self.start, (self.count, *sizes) = (
            start,
            _HEAD.unpack(content[: _HEAD.size].ljust(_HEAD.size)),
        )
        edges = pairwise([*accumulate(sizes, initial=_HEAD.size), None])
        self.hashes, self.times, self.numbers, self.rest = (content[a:b] for a, b in edges)

    def lines(self, first: int, last: int) -> Iterator[bytes]:
        return phrases.of_format_1().restore(self.numbers, self.rest, first, last)

    def events(self, match_id: UUID, seed: bytes, after: int, through: int) -> Iterator[Stored]:
        first, last = max(after - self.start, 0), min(through - self.start, self.count)
        form = (
            b'{"at":"%s","data":%s,"match":"' + str(match_id).encode() + b'","seq":%d,"type":"%s"}'
        )
        link, times, begin = chain.linker(seed), self.times.split(b"\n"), first - first % RUN_EVENTS
        for index, line in enumerate(self.lines(begin, last), begin):
            run, place = divmod(index, RUN_EVENTS)
            if not place:
                hashed, moments = self._kept(run), accumulate(map(int, times[run].split()))
            if not place or _OPENS in line:
                stamp = _stamp(next(moments, 0))
            seq, (kind, _, data) = self.start + index + 1, line.partition(b" ")
            body = form % (stamp, data, seq, kind)
            # The kept hash is given as it is, so that an audit sees if it does not follow.
            is_last = place + 1 == RUN_EVENTS or index + 1 == self.count
            hashed = self._kept(run + 1) if is_last else link(hashed, body)
            if index >= first:
                yield Stored(seq, body, hashed)

    def _kept(self, run: int) -> bytes:
        return self.hashes[32 * run : 32 * run + 32]


def _gaps(stamps: Sequence[bytes], lines: Sequence[bytes]) -> bytes:
    """When a run began, and then the wait before each command, whose events share a time."""
    timed = [
        stamps[0],
        *(at for at, line in zip(stamps[1:], lines[1:], strict=False) if _OPENS in line),
    ]
    times = [0, *((clock.parse(at.decode()) - _EPOCH) // _MILLISECOND for at in timed)]
    return b" ".join([b"%d" % (later - earlier) for earlier, later in pairwise(times)])


def _stamp(milliseconds: int) -> bytes:
    minute, rest = divmod(milliseconds, 60_000)
    return b"%s%02d.%03dZ" % (_minute(minute), rest // 1000, rest % 1000)


@lru_cache(maxsize=64)
def _minute(minute: int) -> bytes:
    return clock.stamp(_EPOCH + timedelta(minutes=minute))[:17].encode()
