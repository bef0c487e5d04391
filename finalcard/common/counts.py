"""Counts over a window of time, added up in the broker so that they hold across processes.

A fibre never waits for the broker. It counts here and goes by the broker's last total, which is at
most a `flush` old.
"""

import threading
import time
from dataclasses import dataclass
from typing import NamedTuple

from finalcard.common import broker, fibres

KEPT_SECONDS = 60  # of a total that nobody has asked about

# Also cuts back a window that was opened while the clock ran fast.
_ADD = """
    local totals = {}
    for n, key in ipairs(KEYS) do
        local amount, window, total = ARGV[2 * n - 1], tonumber(ARGV[2 * n])
        if amount == '0' then total = tonumber(redis.call('GET', key) or 0)
        else total = redis.call('INCRBY', key, amount) end
        local left = redis.call('PTTL', key)
        if left < 0 or left > window then
            redis.call('PEXPIRE', key, window)
            left = window
        end
        totals[n] = {total, left}
    end
    return totals
"""


class Count(NamedTuple):
    total: int
    seconds_left: float


@dataclass(slots=True)
class _Tally:
    seconds: int
    ends_at: float = 0.0
    total: int = 0
    unsent: int = 0
    used_at: float = 0.0


_lock = threading.Lock()
_tallies: dict[str, _Tally] = {}  # the least recently flushed first
_touched: dict[str, _Tally] = {}


def add(key: str, amount: int, seconds: int) -> Count | None:
    """The count with `amount` added, or None if only the broker could say and it is away."""
    if not fibres.in_fibre():
        counts = _add_all([(key, amount, seconds)])
        return counts[0] if counts else None
    now = time.monotonic()
    with _lock:
        tally = _touched[key] = _tallies.get(key) or _tallies.setdefault(key, _Tally(seconds))
        if tally.ends_at <= now:
            tally.total, tally.ends_at = 0, now + seconds
        tally.total += amount
        tally.unsent += amount
        return Count(tally.total, tally.ends_at - now)


def flush() -> None:
    """Sends what fibres have counted, and learns what other processes have."""
    now = time.monotonic()
    with _lock:
        touched = dict(_touched)
        _touched.clear()
        sent = [(key, tally.unsent, tally.seconds) for key, tally in touched.items()]
        for key, tally in touched.items():
            tally.unsent, tally.used_at = 0, now
            _tallies[key] = _tallies.pop(key)
        while _tallies and _tallies[oldest := next(iter(_tallies))].used_at < now - KEPT_SECONDS:
            del _tallies[oldest]
    if sent and (counts := _add_all(sent)):
        with _lock:
            for tally, (total, seconds_left) in zip(touched.values(), counts, strict=True):
                tally.total, tally.ends_at = total + tally.unsent, now + seconds_left


def _add_all(amounts: list[tuple[str, int, int]]) -> list[Count] | None:
    keys = [key for key, _amount, _seconds in amounts]
    numbers = [n for _key, amount, seconds in amounts for n in (amount, seconds * 1000)]
    replies = broker.attempt(("EVAL", _ADD, len(keys), *keys, *numbers))
    return replies and [Count(total, left / 1000) for total, left in replies[0]]
