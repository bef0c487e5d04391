"""Celery's way into webhooks. The task may be lost or repeated without harm."""

import logging
from uuid import UUID

from django.db import connection

from finalcard.celery import app
from finalcard.common import db, outages

logger = logging.getLogger(__name__)

DELIVER = "deliver"


@app.task(name=DELIVER)
def deliver(app_id: str) -> None:
    from finalcard.integrations import webhooks  # noqa: PLC0415 - only one kind of worker sends

    try:
        webhooks.deliver(UUID(app_id))
    except db.DATABASE_AWAY as error:
        outages.report(logger, error)  # the lease runs out, and the task is sent again
    finally:
        connection.close()  # this worker has many threads, and most are idle
