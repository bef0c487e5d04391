"""What is held about a person's rooms: their places there, and what they said and did."""

from uuid import UUID

from finalcard.common.rows import Parts, rows
from finalcard.rooms.models import Member, RoomEvent


def disclose(player: UUID) -> Parts:
    return {
        "rooms": rows(
            Member.objects.filter(player=player).order_by("id"),
            *("name", "team", "removed", "let_back", "seen_at", "seen_to"),
            *("codes", "rating", "paired_from", "agreed"),
            room="room__code",
        ),
        "room_events": rows(
            RoomEvent.objects.filter(player=player).order_by("at", "seq"),
            *("seq", "type", "at", "name", "data"),
            room="room__code",
        ),
    }
