"""What is waiting to go to each app's webhook. A move's alerts get here in its own statement."""

from collections.abc import Iterable, Sequence
from datetime import datetime, timedelta
from typing import Literal, NamedTuple
from uuid import UUID

from django.db.models import Q, QuerySet
from django.db.models.functions import Greatest

from finalcard.common import clock, db, problems
from finalcard.integrations import messages
from finalcard.matches.alerts import Alert
from finalcard.matches.models import Delivery
from finalcard.players.models import App, Player

RETRY_SECONDS = (2, 5, 10, 20, 30, 60, 120, 300, 600, 1800, 3600)  # and then every hour
TRIED_FOR, KEPT_FOR = timedelta(days=1), timedelta(days=7)
MOST_WAIT = timedelta(seconds=RETRY_SECONDS[-1])
PAUSE_SECONDS = 5  # after a 429 that does not say how long

Status = Literal["none", "on", "paused", "gone"]

_APPS_DUE = """
    SELECT owner_id FROM players_app WHERE (
        SELECT min(due_at) FROM matches_delivery WHERE app_id = owner_id AND due_at IS NOT NULL
    ) <= %(now)s AND NOT webhook_gone AND coalesce(webhook_paused_until <= %(now)s, true)
"""


class Outcome(NamedTuple):
    error: str = ""  # empty if it arrived
    status: int | None = None
    retry_after: float | None = None  # seconds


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


def receiving() -> QuerySet[App]:
    return App.objects.filter(webhook_gone=False).exclude(webhook_paused_until__gt=clock.now())


def status_of(app: App) -> Status:
    if not app.webhook_url:
        return "none"
    if app.webhook_gone:
        return "gone"
    return "paused" if (app.webhook_paused_until or clock.now()) > clock.now() else "on"


def next_try(app: App, delivery: Delivery) -> datetime | None:
    if not delivery.due_at or app.webhook_gone:
        return None
    return max(delivery.due_at, app.webhook_paused_until or delivery.due_at)


def resume(app_id: UUID) -> None:
    """Undoes a 410 or a pause. What has been waiting meanwhile is then sent."""
    App.objects.filter(pk=app_id).update(webhook_gone=False, webhook_paused_until=None)


def due(app_id: UUID, places: int, in_flight: Sequence[Delivery]) -> list[Delivery]:
    """Those for the free places: one for each match, so that its messages come in order.

    Those that have failed before are a line of their own, with half of the places at most, so
    that they hold up no others.
    """
    waiting = Delivery.objects.filter(app_id=app_id, due_at__lte=clock.now())
    chosen: list[Delivery] = []
    for is_repeat, most in ((True, places // 2), (False, places)):
        busy = [each.data["match"] for each in in_flight if bool(each.attempts) == is_repeat]
        room = min(most - len(busy), places - len(in_flight) - len(chosen))
        line = waiting.filter(~Q(attempts=0) if is_repeat else Q(attempts=0))
        firsts: dict[str, Delivery] = {}
        for each in line.exclude(data__match__in=busy).order_by("due_at", "id")[: 3 * max(room, 0)]:
            firsts.setdefault(each.data["match"], each)
        chosen += list(firsts.values())[:room]
    return chosen


def payloads(app_id: UUID, deliveries: Sequence[Delivery]) -> list[messages.Payload | None]:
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


def record(tried: Iterable[tuple[App, Delivery, Outcome]]) -> None:
    now, alike = clock.now(), dict[tuple[int, str, timedelta | None], list[int]]()
    for app, delivery, (error, status, retry_after) in tried:
        asked = _seconds(retry_after or 0)
        wait = max(asked, _seconds(RETRY_SECONDS[min(delivery.attempts, len(RETRY_SECONDS) - 1)]))
        is_last = not error or now - delivery.created_at >= TRIED_FOR
        outcome = delivery.attempts + 1, error, None if is_last else wait
        alike.setdefault(outcome, []).append(delivery.id)
        # These speak of the receiver and not of one message, unless it has moved meanwhile.
        receiver = App.objects.filter(pk=app.pk, webhook_url=app.webhook_url)
        if status == 410:
            receiver.update(webhook_gone=True)
        elif status == 429 or (status == 503 and asked):
            until = now + (_seconds(PAUSE_SECONDS) if retry_after is None else asked)
            receiver.update(webhook_paused_until=Greatest("webhook_paused_until", until))
    for (attempts, error, after), ids in alike.items():
        due_at = None if after is None else now + after
        Delivery.objects.filter(id__in=ids).update(attempts=attempts, error=error, due_at=due_at)


def _seconds(seconds: float) -> timedelta:
    return timedelta(seconds=max(0, min(seconds, MOST_WAIT.total_seconds())))


def retry(app_id: UUID, handle: UUID) -> Delivery:
    """Makes it due now, whatever became of it or of the webhook."""
    own = Delivery.objects.filter(app_id=app_id, handle=handle)
    if not own.update(due_at=clock.now()):
        raise problems.not_found("delivery of yours")
    resume(app_id)
    return own.get()


def tidy() -> None:
    """Drops those that are old, and makes due any that were put off while the clock ran fast."""
    now, longest = clock.now(), MOST_WAIT + clock.TOLERANCE
    App.objects.filter(webhook_paused_until__gt=now + longest).update(webhook_paused_until=None)
    for app_id in App.objects.values_list("pk", flat=True):
        own = Delivery.objects.filter(app_id=app_id)
        own.filter(created_at__lt=now - KEPT_FOR).delete()
        own.filter(due_at__gt=now + longest).update(due_at=now)
        own.filter(created_at__gt=now + clock.TOLERANCE, due_at__gt=now).update(due_at=now)
