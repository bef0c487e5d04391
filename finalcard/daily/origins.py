"""Where attempts came from, kept for a short time as evidence of scouting."""

from datetime import date, timedelta

from django.db.models import QuerySet
from django.utils.crypto import salted_hmac

from finalcard.daily import days
from finalcard.daily.models import Attempt, Origin
from finalcard.players.models import Player

DAYS_KEPT = 7  # after the attempt's own day


def remember(attempt: Attempt, player: Player, origin: str) -> None:
    """Hashed again with the day, so that an address cannot be followed from one day to the next."""
    hashed = salted_hmac("daily origin", f"{attempt.day_id} {origin}", algorithm="sha256")
    Origin.objects.create(
        attempt=attempt,
        player=player,
        day=attempt.day_id,
        address=hashed.hexdigest()[:24],
        created_at=attempt.created_at,
    )


def first_day_kept() -> date:
    return days.today() - timedelta(days=DAYS_KEPT)


def kept() -> QuerySet[Origin]:
    """Never an older one, even if no worker has removed it yet."""
    return Origin.objects.filter(day__gte=first_day_kept())


def forget_old() -> None:
    Origin.objects.filter(day__lt=first_day_kept()).delete()
