"""Timings, gathered in each process and added up in the broker, so any web process has them all."""

import threading
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator
from itertools import accumulate
from typing import NamedTuple

from prometheus_client.core import HistogramMetricFamily

from finalcard.common import broker

BUCKETS = (0.002, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1.0, 2.5, 5.0, 10.0, float("inf"))


class Timing(NamedTuple):
    name: str
    meaning: str
    label: str


REQUEST = Timing("finalcard_request_seconds", "Time to answer a request.", "status")
BOT_LATENESS = Timing(
    "finalcard_bot_lateness_seconds", "From when a bot was due until it moved.", "table"
)
TIMINGS = (REQUEST, BOT_LATENESS)

_lock = threading.Lock()
_unsent: defaultdict[tuple[str, str], float] = defaultdict(float)


def observe(timing: Timing, label: str, seconds: float) -> None:
    with _lock:
        _unsent[timing.name, f"{label}:{bisect_left(BUCKETS, seconds)}"] += 1
        _unsent[timing.name, f"{label}:sum"] += seconds


def flush() -> None:
    with _lock:
        commands = [("HINCRBYFLOAT", *field, amount) for field, amount in _unsent.items()]
        _unsent.clear()
    if commands:
        broker.attempt(*commands)


def histograms() -> Iterator[HistogramMetricFamily]:
    replies = broker.attempt(*(("HGETALL", timing.name) for timing in TIMINGS)) or []
    for timing, flat in zip(TIMINGS, replies, strict=False):
        totals = dict(zip(map(bytes.decode, flat[::2]), map(float, flat[1::2]), strict=True))
        family = HistogramMetricFamily(timing.name, timing.meaning, labels=[timing.label])
        for label in sorted({field.split(":")[0] for field in totals}):
            counts = accumulate(totals.get(f"{label}:{n}", 0) for n in range(len(BUCKETS)))
            bounds = [str(bound).replace("inf", "+Inf") for bound in BUCKETS]
            family.add_metric(
                [label], list(zip(bounds, counts, strict=True)), totals.get(f"{label}:sum", 0)
            )
        yield family
