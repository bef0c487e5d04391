"""Tells a match's players, and their apps, that there has been a ruling."""

from datetime import datetime
from typing import Any

from django.db.models.signals import post_save
from django.dispatch import receiver

from desk.models import VOIDED, Ruling
from finalcard.integrations import outbox
from finalcard.matches import alerts
from finalcard.matches.alerts import Alert
from finalcard.matches.models import Seat

MOST_RECENT = 500


def recent(since: datetime) -> dict[int, list[Alert]]:
    """By ruling, oldest first."""
    latest = Ruling.objects.order_by("-id").values("id")[:MOST_RECENT]
    rulings = Ruling.objects.filter(id__in=latest, created_at__gt=since).select_related(
        "dispute", "case"
    )
    return {ruling.id: _of(ruling) for ruling in rulings}


@receiver(post_save, sender=Ruling)
def _announce(instance: Ruling, **_signal: Any) -> None:
    if told := _of(instance):
        outbox.add(told)
        alerts.announce(alerts.RULING, told)


def _of(ruling: Ruling) -> list[Alert]:
    """Read from the seats alone, since the match may have been voided for a damaged log."""
    matter = ruling.dispute or ruling.case
    # Of a case, which they may know nothing of, the players hear only if it voids their match.
    if not (matter and matter.match_id and (ruling.dispute or ruling.outcome == VOIDED)):
        return []
    seats = Seat.objects.filter(match_id=matter.match_id, player__isnull=False)
    data = {"dispute": ruling.dispute and str(ruling.dispute.id), "match": str(matter.match_id)}
    players = seats.values_list("player_id", "player__app_id").distinct()
    return [Alert(player, app, alerts.RULING, data) for player, app in players]
