"""Sending a task to the worker that does slow work, from a request that must not wait long."""

import logging

import redis
from kombu.exceptions import OperationalError as CannotSend

from finalcard.celery import REVIEW_QUEUE, app
from finalcard.common import broker

logger = logging.getLogger(__name__)


def can_send() -> bool:
    """Celery would take seconds to find that the broker is away."""
    return broker.attempt(("PING",)) is not None


def queue(task: str, *args: object) -> bool:
    try:
        with app.connection_for_write() as connection:
            connection.ensure_connection(max_retries=0)
            app.send_task(task, args, queue=REVIEW_QUEUE, connection=connection, ignore_result=True)
    except (CannotSend, redis.RedisError, OSError) as error:
        about = {"task": task, "cause": type(error).__name__}
        logger.warning("A task could not be queued", extra=about)
        return False
    return True
