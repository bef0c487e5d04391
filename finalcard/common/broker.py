"""Valkey, used only for hints and counters, so that its absence delays things and fails nothing."""

import logging
import threading
import time
from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from queue import Empty, SimpleQueue
from typing import Any

import redis
from django.conf import settings
from django.db import transaction
from redis.backoff import NoBackoff
from redis.retry import Retry

from finalcard.common import db, fibres

logger = logging.getLogger(__name__)

TIMEOUT_SECONDS = 0.5
REST_SECONDS = 1.0  # after a failure; a hung broker then costs one timeout, not one a request

_resting_until = 0.0
_per_thread = threading.local()
_unsent: SimpleQueue[str] = SimpleQueue()


@cache
def _pool(url: str) -> redis.ConnectionPool:
    return redis.ConnectionPool.from_url(
        url,
        socket_timeout=TIMEOUT_SECONDS,
        socket_connect_timeout=TIMEOUT_SECONDS,
        retry=Retry(NoBackoff(), 0),
        protocol=2,
    )


def client() -> redis.Redis:
    return redis.Redis(connection_pool=_pool(settings.BROKER_URL))


def attempt(*commands: tuple[Any, ...]) -> list[Any] | None:
    """Sends `commands` in one round trip. Returns their replies, or None if the broker is away."""
    global _resting_until
    if time.monotonic() < _resting_until:
        return None
    for last_try in (False, True):  # the first may only find that the broker has restarted
        connection = _connection()
        try:
            connection.send_packed_command(connection.pack_commands(commands), check_health=False)
            return [connection.read_response() for _command in commands]
        except redis.RedisError as error:
            connection.disconnect()
            if last_try or not isinstance(error, redis.ConnectionError):
                _resting_until = time.monotonic() + REST_SECONDS
                logger.warning("The broker is away", extra={"cause": type(error).__name__})
                break
    return None


def _connection() -> Any:
    """One for each thread: taking one from the pool costs more than the command does."""
    pool = _pool(settings.BROKER_URL)
    if getattr(_per_thread, "pool", None) is not pool:
        _per_thread.pool = pool
        _per_thread.connection = pool.connection_class(**pool.connection_kwargs)
    return _per_thread.connection


def announce(*topics: str) -> None:
    """Tells whoever listens to `topics` to read the database again, once this commit is done.

    A topic may be followed by a space and a word, which tells the listener where to look.
    """
    if fibres.in_fibre() and not db.in_transaction():
        for topic in topics:
            _unsent.put(topic)
    elif topics:
        transaction.on_commit(lambda: _publish(topics))


def flush(wait: float = 0) -> None:
    """Sends what fibres have announced, in one round trip. Waits that long for the first."""
    topics = set()
    with suppress(Empty):
        topics.add(_unsent.get(timeout=wait))
        while True:
            topics.add(_unsent.get_nowait())
    if topics:
        _publish(topics)


def _publish(topics: Iterable[str]) -> None:
    attempt(*(("PUBLISH", *topic.partition(" ")[::2]) for topic in topics))
