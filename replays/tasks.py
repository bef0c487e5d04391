"""Celery's way into reviews and analyses. A task may be lost or repeated without harm."""

import logging
from datetime import date
from uuid import UUID

from finalcard.celery import app
from finalcard.common import db, outages
from replays import reviews
from replays.analysis import making

logger = logging.getLogger(__name__)


@app.task(name=reviews.TASK)
def review(match_id: str, seat: int) -> None:
    db.drop_dead_connection()
    try:
        reviews.make(UUID(match_id), seat)
    except db.DATABASE_AWAY as error:
        outages.report(logger, error)  # whoever is waiting will have it sent again


@app.task(name=making.TASK)
def analyse(day: str) -> None:
    db.drop_dead_connection()
    try:
        making.make(date.fromisoformat(day))
    except db.DATABASE_AWAY as error:
        outages.report(logger, error)
