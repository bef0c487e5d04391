"""What is waiting to go to each app's webhook. A move's alerts get here in its own statement."""

from collections.abc import Iterable, Sequence
from datetime import timedelta
from typing import Any
from uuid import UUID

from finalcard.common import clock, db, problems
from finalcard.integrations import messages
from finalcard.matches.alerts import Alert
from finalcard.matches.models import Delivery
from finalcard.players.models import App, Player

RETRY_SECONDS = (2, 5, 10, 20, 30, 60, 120, 300, 600, 1800, 3600)  # and then every hour
TRIED_FOR, KEPT_FOR = timedelta(days=1), timedelta(days=7)

_APPS_DUE = """
    SELECT owner_id FROM players_app WHERE (
        SELECT min(due_at) FROM matches_delivery WHERE app_id = owner_id AND due_at IS NOT NULL
    ) <= %(now)s
"""


def add(alerts: Iterable[Alert]) -> None:
    """For those that come of no move. Call it in the transaction that causes them."""
    alerts = [alert for alert in alerts if alert.app]
    hooked = App.objects.filter(pk__in=[alert.app for alert in alerts]).exclude(webhook_url="")
    apps, now = set(hooked.values_list("pk", flat=True)), clock.now()
    Delivery.objects.bulk_create(
        Delivery(app_id=app, player_id=player, type=kind, data=data, created_at=now, due_at=now)
        for player, app, kind, data in alerts
        if app in apps
    )


def apps_due() -> list[UUID]:
    return [app_id for (app_id,) in db.query(_APPS_DUE, {"now": clock.now()})]


def due(app_id: UUID, most: int) -> list[Delivery]:
    """One for each match at most, so that a match's messages come in order while none fails."""
    waiting = Delivery.objects.filter(app_id=app_id, due_at__lte=clock.now())
    firsts: dict[str, Delivery] = {}
    for delivery in waiting.order_by("due_at", "id")[: 3 * most]:
        firsts.setdefault(delivery.data["match"], delivery)
    return list(firsts.values())[:most]


def payloads(app_id: UUID, deliveries: Sequence[Delivery]) -> list[dict[str, Any] | None]:
    """None for one whose player has been erased meanwhile."""
    matches = messages.about({UUID(each.data["match"]) for each in deliveries}, app_id)
    players = Player.objects.filter(id__in={each.player_id for each in deliveries})
    refs = dict(players.values_list("id", "ref"))
    return [
        {
            "type": each.type,
            "timestamp": clock.stamp(each.created_at),
            "data": messages.for_app(each.type, each.data, matches[UUID(each.data["match"])], ref),
        }
        if (ref := refs.get(each.player_id))
        else None
        for each in deliveries
    ]


def record(tried: Iterable[tuple[Delivery, str]]) -> None:
    """Takes each delivery with why it failed, or with nothing if it arrived."""
    now, alike = clock.now(), dict[tuple[int, str, bool], list[int]]()
    for delivery, error in tried:
        is_last = not error or now - delivery.created_at >= TRIED_FOR
        alike.setdefault((delivery.attempts, error, is_last), []).append(delivery.id)
    for (earlier, error, is_last), ids in alike.items():
        wait = timedelta(seconds=RETRY_SECONDS[min(earlier, len(RETRY_SECONDS) - 1)])
        Delivery.objects.filter(id__in=ids).update(
            attempts=earlier + 1, error=error, due_at=None if is_last else now + wait
        )


def retry(app_id: UUID, handle: UUID) -> Delivery:
    """Makes it due now, whatever became of it."""
    own = Delivery.objects.filter(app_id=app_id, handle=handle)
    if not own.update(due_at=clock.now()):
        raise problems.not_found("delivery of yours")
    return own.get()


def tidy() -> None:
    """Drops those that are old, and makes due any that were put off while the clock ran fast."""
    now = clock.now()
    for app_id in App.objects.values_list("pk", flat=True):
        own = Delivery.objects.filter(app_id=app_id)
        own.filter(created_at__lt=now - KEPT_FOR).delete()
        longest = timedelta(seconds=RETRY_SECONDS[-1]) + clock.TOLERANCE
        own.filter(due_at__gt=now + longest).update(due_at=now)
        own.filter(created_at__gt=now + clock.TOLERANCE, due_at__gt=now).update(due_at=now)
