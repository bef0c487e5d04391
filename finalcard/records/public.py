"""The only matches that may be listed to strangers. Any other's id is its players' secret."""

from uuid import UUID

from django.db.models import Exists, OuterRef, QuerySet

from finalcard.engine.state import PLAYING
from finalcard.matches.models import Match, Seat
from finalcard.players import sanctions

LIVE_ORDER = ("-created_at", "id")


def live() -> QuerySet[Match]:
    barred = sanctions.barred_from(Seat.objects.filter(match_id=OuterRef("id")))
    return Match.objects.filter(~Exists(barred), public=True, status=PLAYING)


def seats_of(player: UUID) -> QuerySet[Seat]:
    return Seat.objects.filter(player_id=player, match__public=True).select_related("match")
