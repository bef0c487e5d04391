"""Tells a match's players, and their apps, that there has been a ruling."""

from datetime import datetime

from desk.models import APPEAL, DISPUTE, REINSTATE, VOIDED, Ruling
from finalcard.integrations import outbox
from finalcard.matches import alerts
from finalcard.matches.alerts import Alert, RulingAlert
from finalcard.matches.models import Seat

MOST_RECENT = 500


def recent(since: datetime) -> dict[int, list[Alert]]:
    """By ruling, oldest first."""
    latest = Ruling.objects.order_by("-id").values("id")[:MOST_RECENT]
    rulings = Ruling.objects.filter(id__in=latest, created_at__gt=since).select_related("case")
    return {ruling.id: _of(ruling) for ruling in rulings}


def announce(ruling: Ruling) -> None:
    if told := _of(ruling):
        outbox.add(told)
        alerts.announce(alerts.RULING, told)


def _of(ruling: Ruling) -> list[Alert]:
    """Read from the seats alone, since the match may have been voided for a damaged log."""
    case = ruling.case
    disputes: list[str | None]
    if case.kind == DISPUTE:
        disputes = [str(id) for id in case.reports.values_list("id", flat=True)]
    elif ruling.outcome in (VOIDED, REINSTATE) and case.kind != APPEAL:
        disputes = [None]  # the players may know nothing of the case until its result changes
    else:
        return []
    seats = Seat.objects.filter(match__cases=case, player__isnull=False)
    return [
        Alert(
            player, app, alerts.RULING, dict(RulingAlert(dispute=dispute, match=str(case.match_id)))
        )
        for player, app in seats.values_list("player_id", "player__app_id").distinct()
        for dispute in disputes
    ]
