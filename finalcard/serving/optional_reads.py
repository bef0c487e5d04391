"""Lets a page look something up in the database, and go on without it if that takes long.

The look runs on a thread of its own, so a database that hangs holds that thread and not the page's.
"""

import threading
from collections.abc import Callable, Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from contextvars import copy_context
from typing import Any, TypeVar

from finalcard.common import db

T = TypeVar("T")

ON_PAGE_THREAD = "finalcard.on_page_thread"  # the gateway leaves this in the environ
WAIT_SECONDS = 0.5

_thread = ThreadPoolExecutor(1, "optional read")
_overdue = threading.Event()  # while it is set, later pages do not wait at all


def attempt(environ: Mapping[str, Any], look: Callable[[], T]) -> T | None:
    """None if the database is away or slow."""
    if ON_PAGE_THREAD not in environ:
        return look()
    if _overdue.is_set():
        return None
    looking: Future[T] = _thread.submit(copy_context().run, db.with_live_connection, look)
    try:
        return looking.result(WAIT_SECONDS)
    except db.DATABASE_AWAY:
        return None
    except TimeoutError:
        if not looking.cancel():
            _overdue.set()
            looking.add_done_callback(lambda _looking: _overdue.clear())
        return None
