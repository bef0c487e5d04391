"""The rates on wrong guesses at a secret. Postgres counts them, so they hold without the broker."""

from contextlib import closing
from datetime import timedelta
from typing import Any

from django.conf import settings
from django.db import DEFAULT_DB_ALIAS, connections
from django.utils.crypto import salted_hmac

from finalcard.common import clock, limits
from finalcard.common.limits import Rate
from finalcard.players.models import Lockout

# A window that ends too far ahead was opened while the clock ran fast.
_HAS_LAPSED = "kept.ends_at NOT BETWEEN %(now)s AND %(latest)s"
_COUNT = f"""
    INSERT INTO players_lockout AS kept (key, failures, ends_at) VALUES (%(key)s, 1, %(ends)s)
    ON CONFLICT (key) DO UPDATE SET
        failures = CASE WHEN {_HAS_LAPSED} THEN 1 ELSE kept.failures + 1 END,
        ends_at = CASE WHEN {_HAS_LAPSED} THEN %(ends)s ELSE kept.ends_at END
"""


def require_open(rate: Rate, who: object) -> None:
    """Raises 429 once `who` has used up `rate`. Call it before the guess is checked."""
    if not settings.THROTTLE:
        return
    window, most = _window(rate, who), limits.most_for(who, rate.most)
    running = Lockout.objects.filter(ends_at__range=(window["now"], window["latest"]))
    if spent := running.filter(key=window["key"], failures__gte=most).first():
        raise limits.too_many(rate, who, (spent.ends_at - window["now"]).total_seconds())


def count_failure(rate: Rate, who: object) -> None:
    """On a connection of its own, since the refusal that follows rolls the request's work back."""
    if settings.THROTTLE:
        with closing(connections.create_connection(DEFAULT_DB_ALIAS)) as apart:
            apart.cursor().execute(_COUNT, _window(rate, who))


def forget_old() -> None:
    Lockout.objects.filter(ends_at__lt=clock.now()).delete()


def _window(rate: Rate, who: object) -> dict[str, Any]:
    now = clock.now()
    ends = now + timedelta(seconds=rate.seconds)
    # Hashed, since people type their password into the field for their username.
    key = salted_hmac("lockout", f"{rate.what}:{who}", algorithm="sha256").hexdigest()
    return {"key": key, "now": now, "ends": ends, "latest": ends + clock.TOLERANCE}
