"""The chat that a case needs. It is copied, since a room drops its old lines and then closes."""

from typing import Any
from uuid import UUID

from django.db import transaction
from django.db.models import QuerySet
from django.dispatch import receiver

from desk.models import Case, KeptLine, KeptRoom
from finalcard.rooms import history, matches, membership
from finalcard.rooms.models import Room, RoomEvent, RoomMatch

LINES_AROUND = 10  # on each side of a reported message
LINES_OF_A_MATCH = history.EVENTS_KEPT


def keep_around(room_id: int, seq: int) -> None:
    _keep(_said(room_id).filter(seq__lte=seq).order_by("-seq")[: LINES_AROUND + 1])
    _keep(_said(room_id).filter(seq__gt=seq).order_by("seq")[:LINES_AROUND])


def keep_for_match(match_id: UUID) -> None:
    """All of its room's chat, if it was played in a room that is still open."""
    if room_id := _open_room_of(match_id):
        KeptRoom.objects.get_or_create(match_id=match_id, defaults={"room": room_id})
        _keep(_said(room_id))


def around(room_id: int, seq: int) -> list[KeptLine]:
    keep_around(room_id, seq)  # more may have been said since the report
    kept = KeptLine.objects.filter(room=room_id)
    before = kept.filter(seq__lte=seq).order_by("-seq")[: LINES_AROUND + 1]
    return [*reversed(before), *kept.filter(seq__gt=seq).order_by("seq")[:LINES_AROUND]]


def is_kept(match_id: UUID) -> bool:
    return KeptRoom.objects.filter(match_id=match_id).exists()


def of_match(match_id: UUID) -> list[KeptLine] | None:
    """None if it had no room, or its room closed before there was a case."""
    keep_for_match(match_id)
    if kept := KeptRoom.objects.filter(match_id=match_id).first():
        lines = KeptLine.objects.filter(room=kept.room).order_by("-seq")
        return list(lines[:LINES_OF_A_MATCH])[::-1]
    return None


@receiver(membership.closing)
def _keep_the_rest(room_id: int, **_signal: Any) -> None:
    if KeptRoom.objects.filter(room=room_id).exists():
        _keep(_said(room_id))
    else:
        for seq in set(Case.objects.filter(room=room_id).values_list("seq", flat=True)):
            keep_around(room_id, seq or 0)


def _open_room_of(match_id: UUID) -> int | None:
    code = RoomMatch.objects.filter(match_id=match_id).values("code")
    rooms = matches.that_played(Room.objects.filter(code__in=code), match_id)
    return rooms.values_list("id", flat=True).first()


def _said(room_id: int) -> QuerySet[RoomEvent]:
    # Locked, so that an erasure comes wholly before the copy or finds it.
    return RoomEvent.objects.filter(room_id=room_id, type=history.CHAT).select_for_update()


@transaction.atomic
def _keep(said: QuerySet[RoomEvent]) -> None:
    lines = [
        KeptLine(
            room=line.room_id,
            seq=line.seq,
            at=line.at,
            player_id=line.player_id,
            name=line.name,
            text=line.data["text"],
        )
        for line in said
    ]
    KeptLine.objects.bulk_create(lines, ignore_conflicts=True)
