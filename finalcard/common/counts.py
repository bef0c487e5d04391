"""Counts over a window of time, added up in the broker so that they hold across processes.

A fibre never waits for the broker. It counts here and goes by the broker's last total, which is at
most a `flush` old. While the broker is away, each process counts on from the last totals it heard.
"""

import threading
import time
from collections import OrderedDict
from dataclasses import dataclass
from typing import NamedTuple

from finalcard.common import broker, fibres

MOST_TALLIES = 50_000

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


_lock = threading.Lock()
_tallies: OrderedDict[str, _Tally] = OrderedDict()  # the least recently used first
_touched: dict[str, _Tally] = {}


def add(key: str, amount: int, seconds: int) -> Count:
    """The count with `amount` added."""
    in_fibre = fibres.in_fibre()
    told = None if in_fibre else _add_all([(key, amount, seconds)])
    now = time.monotonic()
    with _lock:
        tally = _tally(key, seconds, now)
        tally.total += amount
        if in_fibre:
            _touched[key] = tally
            tally.unsent += amount
        elif told:
            tally.total, tally.ends_at = told[0].total + tally.unsent, now + told[0].seconds_left
        return Count(tally.total, tally.ends_at - now)


def _tally(key: str, seconds: int, now: float) -> _Tally:
    tally = _tallies.setdefault(key, _Tally(seconds))
    if tally.ends_at <= now:
        tally.total, tally.ends_at = 0, now + seconds
    _tallies.move_to_end(key)
    while len(_tallies) > MOST_TALLIES or next(iter(_tallies.values())).ends_at < now:
        _tallies.popitem(last=False)
    return tally


def flush() -> None:
    """Sends what fibres have counted, and learns what other processes have."""
    now = time.monotonic()
    with _lock:
        touched = dict(_touched)
        _touched.clear()
        sent = [(key, tally.unsent, tally.seconds) for key, tally in touched.items()]
        for tally in touched.values():
            tally.unsent = 0
    if sent and (counts := _add_all(sent)):
        with _lock:
            for tally, (total, seconds_left) in zip(touched.values(), counts, strict=True):
                tally.total, tally.ends_at = total + tally.unsent, now + seconds_left


def _add_all(amounts: list[tuple[str, int, int]]) -> list[Count] | None:
    keys = [key for key, _amount, _seconds in amounts]
    numbers = [n for _key, amount, seconds in amounts for n in (amount, seconds * 1000)]
    replies = broker.attempt(("EVAL", _ADD, len(keys), *keys, *numbers))
    return replies and [Count(total, left / 1000) for total, left in replies[0]]
