"""How long this process waits for the database, and what it has learnt of its health."""

import logging
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import NamedTuple

import psycopg
from psycopg import errors

from finalcard.common import logs

# These three touch only the work that met them.
ROW_HELD, TOO_SLOW, LEASE_LOST = "row_held", "too_slow", "lease_lost"
NO_ANSWER, READ_ONLY, DISK_FULL, UNREACHABLE = "no_answer", "read_only", "disk_full", "unreachable"

MEANING = {
    ROW_HELD: "Something else is holding a row in the database",
    TOO_SLOW: "The database took too long",
    LEASE_LOST: "A job has lost its lease",
    NO_ANSWER: "The database does not answer",
    READ_ONLY: "The database is read-only",
    DISK_FULL: "The database's disk is full",
    UNREACHABLE: "The database is away",
}
_CAUSES = (
    ((errors.LockNotAvailable, errors.DeadlockDetected), ROW_HELD),
    ((errors.QueryCanceled, errors.IdleInTransactionSessionTimeout), TOO_SLOW),
    (errors.ConnectionTimeout, NO_ANSWER),
    (errors.ReadOnlySqlTransaction, READ_ONLY),
    (errors.DiskFull, DISK_FULL),
)


class Deadlines(NamedTuple):
    """In seconds."""

    lock: float
    statement: float
    pause: float  # within a transaction: the database then frees the rows of a client that has gone


FOR_REQUESTS = Deadlines(lock=1.5, statement=3, pause=5)
FOR_COSTLY_WORK = Deadlines(lock=2, statement=10, pause=60)
FOR_BOTS = Deadlines(lock=0.02, statement=3, pause=5)  # while it waits, so does every other table
FOR_JOBS = Deadlines(lock=2, statement=30, pause=10)


class Trouble(psycopg.OperationalError):
    def __init__(self, cause: str) -> None:
        super().__init__(cause)
        self.cause = cause


# Only the service's own processes set these, so `migrate`, `rebuild` and backups wait for ever.
deadlines: Deadlines | None = None
# While this is set, a web process refuses work at once, and its heartbeat alone keeps asking.
silence = threading.Event()
_last_seen: dict[str, float] = {}
is_cut_off: ContextVar[Callable[[], bool]] = ContextVar("is_cut_off", default=lambda: False)


@contextmanager
def cut_off_when(is_lease_lost: Callable[[], bool]) -> Iterator[None]:
    """From then on this thread can neither read nor write, and what it has begun is rolled back."""
    token = is_cut_off.set(is_lease_lost)
    try:
        yield
    finally:
        is_cut_off.reset(token)


def cause_of(error: BaseException | None) -> str:
    """Takes psycopg's error, or Django's around it."""
    while error:
        if isinstance(error, Trouble):
            return error.cause
        for kinds, cause in _CAUSES:
            if isinstance(error, kinds):
                return cause
        error = error.__cause__ or next((a for a in error.args if isinstance(a, Trouble)), None)
    return UNREACHABLE


def is_general(error: BaseException) -> bool:
    """Whether other work would meet the same trouble."""
    return cause_of(error) not in (ROW_HELD, TOO_SLOW, LEASE_LOST)


def report(logger: logging.Logger, error: BaseException, **details: object) -> None:
    cause = cause_of(error)
    logs.warn_sparingly(logger, MEANING[cause], cause, **details)


def note(cause: str) -> None:
    _last_seen[cause] = time.monotonic()
    if cause == NO_ANSWER:
        silence.set()


def seen_since(moment: float, *causes: str) -> bool:
    """`moment` is on the monotonic clock."""
    return any(cause in _last_seen and _last_seen[cause] > moment for cause in causes)
