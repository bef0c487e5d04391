"""The part of the outbox that is for browsers. A row goes once there is no more to do for it."""

from datetime import timedelta

from django.db.models import QuerySet

from finalcard.common import clock, db
from finalcard.matches.alerts import BROWSERS
from finalcard.matches.models import Delivery

WAIT = timedelta(seconds=2)  # in which a page that is showing the turn can say so

_ANY_DUE = "SELECT FROM matches_delivery WHERE app_id = %(app)s AND due_at <= %(by)s LIMIT 1"


def keys_due() -> list[str]:
    """One job sends for everybody."""
    return [""] * len(db.query(_ANY_DUE, {"app": BROWSERS, "by": clock.now() - WAIT}))


def due() -> QuerySet[Delivery]:
    waiting = Delivery.objects.filter(app_id=BROWSERS, due_at__lte=clock.now() - WAIT)
    return waiting.order_by("due_at", "id")


def put_off(delivery: Delivery, wait: timedelta) -> None:
    row = Delivery.objects.filter(id=delivery.id)
    row.update(due_at=clock.now() + wait - WAIT, attempts=delivery.attempts, data=delivery.data)
