"""The matches that a room has played, and the ones that are waiting for a player."""

from uuid import UUID

from django.db.models import Exists, OuterRef, Q, QuerySet

from finalcard.engine.state import PLAYING
from finalcard.matches import presence, snapshots
from finalcard.matches.models import Seat
from finalcard.matches.stored import StoredMatch
from finalcard.rooms import history
from finalcard.rooms.models import Member, Room, RoomMatch


def played_in(room: Room) -> QuerySet[RoomMatch]:
    """An earlier room may have had the same code."""
    return RoomMatch.objects.filter(code=room.code, match__created_at__gte=room.opened_at)


def settings_version(room: Room, match: StoredMatch) -> int | None:
    """The room's version from which it showed the match's settings. None once that is forgotten."""
    events = room.events.order_by("-seq").values_list("seq", flat=True)
    start = events.filter(type=history.MATCH_STARTED, data__match=str(match.id)).first()
    if start is None:
        return None
    changes = [history.SETTINGS_CHANGED]
    if match.state.options.teams:
        changes += [history.JOINED, history.LEFT, history.REMOVED, history.ERASED]
    forgotten = max(room.version - history.EVENTS_KEPT, 0)
    return events.filter(seq__lt=start, type__in=changes).first() or forgotten


def that_played(rooms: QuerySet[Room], match_id: UUID) -> QuerySet[Room]:
    link = RoomMatch.objects.filter(
        match_id=match_id, code=OuterRef("code"), match__created_at__gte=OuterRef("opened_at")
    )
    return rooms.filter(Exists(link))


def places_of(player: UUID) -> QuerySet[Member]:
    """Someone who has been removed still has a place for as long as they have a seat."""
    seat = Seat.objects.filter(
        match_id=OuterRef("room__match_id"), player_id=player, match__status=PLAYING
    )
    places = Member.objects.filter(player_id=player).annotate(seated=Exists(seat))
    return places.filter(Q(removed=False) | Q(seated=True)).select_related("room")


def attend(place: Member) -> StoredMatch | None:
    """The running match that one of `places_of` has a seat in. Asking is a sign of life there."""
    if not (place.seated and place.room.match_id):  # type: ignore[attr-defined]
        return None
    match = snapshots.load(place.room.match_id)
    presence.note(match, place.player_id)
    held = set(match.seats_of(place.player_id)) - set(match.state.resigned)
    return match if held and not match.has_ended else None
