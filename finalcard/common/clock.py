"""The service's time: UTC, to the millisecond."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from datetime import UTC, datetime, timedelta

TOLERANCE = timedelta(seconds=2)  # hosts may differ by this much; more is a clock that was wrong

_stopped: ContextVar[datetime | None] = ContextVar("stopped", default=None)


def now() -> datetime:
    moment = _stopped.get() or datetime.now(UTC)
    return moment.replace(microsecond=moment.microsecond // 1000 * 1000)


@contextmanager
def stopped_at(moment: datetime) -> Iterator[None]:
    """Makes `now` give `moment`, in this thread alone. It lets `demo` play on past days."""
    token = _stopped.set(moment.astimezone(UTC))
    try:
        yield
    finally:
        _stopped.reset(token)


def stamp(moment: datetime) -> str:
    """RFC 3339. Stamps sort as their times do."""
    return moment.astimezone(UTC).isoformat(timespec="milliseconds")[:-6] + "Z"


def parse(text: str) -> datetime:
    return datetime.fromisoformat(text)
