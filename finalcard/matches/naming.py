"""Noting the names that a player has typed for seats, so that a rename by staff can be undone."""

from collections import defaultdict
from collections.abc import Iterable
from uuid import UUID

from django.db.models import QuerySet

from finalcard.matches.creating import BOT_NAMES
from finalcard.matches.forgetting import ERASED_NAME
from finalcard.matches.models import Seat

Typed = tuple[str, int, str]  # a match's id, a seat and its name


def typed_by(player_id: UUID, but: str) -> list[Typed]:
    """For their own seats and their bots'."""
    found = [
        seats.exclude(name__in=(but, *usual)).values_list("match_id", "number", "name")
        for seats, usual in zip(_seats(player_id), ((), BOT_NAMES), strict=True)
    ]
    return [(str(match), number, name) for rows in found for match, number, name in rows]


def put_back(player_id: UUID, typed: Iterable[Typed]) -> None:
    """Of two names for one seat, the later stands."""
    matches = defaultdict(list)
    for (match, number), name in {(match, number): name for match, number, name in typed}.items():
        matches[number, name].append(match)
    for (number, name), ids in matches.items():
        for seats in _seats(player_id):
            seats.filter(match_id__in=ids, number=number).update(name=name)


def _seats(player_id: UUID) -> tuple[QuerySet[Seat], QuerySet[Seat]]:
    bots = Seat.objects.filter(match__creator_id=player_id, player__isnull=True)
    return Seat.objects.filter(player_id=player_id), bots.exclude(name=ERASED_NAME)
