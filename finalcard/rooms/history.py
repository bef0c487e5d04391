"""A room's numbered events, which its chat and its stream are both read from."""

from typing import Any
from uuid import UUID

from finalcard.common import broker, clock
from finalcard.rooms.models import Member, Room, RoomEvent

EVENTS_KEPT = 1000

CHAT = "chat"
JOINED, RENAMED, LEFT, REMOVED = "member_joined", "member_renamed", "member_left", "member_removed"
HOST_CHANGED, SETTINGS_CHANGED, MATCH_STARTED = "host_changed", "settings_changed", "match_started"
REMATCH_CHANGED = "rematch_changed"
ERASED = "erased"  # stands where an erased person's event was, so that the numbers have no gap
REWRITTEN = "history_rewritten"  # a name or words have gone from earlier events
EVENT_TYPES = (
    *(CHAT, JOINED, RENAMED, LEFT, REMOVED),
    *(HOST_CHANGED, SETTINGS_CHANGED, MATCH_STARTED, REMATCH_CHANGED, ERASED, REWRITTEN),
)


def topic(room_id: int) -> str:
    return f"room:{room_id}"


def pool_topic(player: UUID) -> str:
    """A stream of a pool's room follows its member from one room to another."""
    return f"pool:{player.hex}"


def announce(room: Room) -> None:
    if room.pool:
        broker.announce(*(pool_topic(member.player_id) for member in room.members))
    else:
        broker.announce(topic(room.id))


def record(room: Room, kind: str, about: Member | None = None, **data: Any) -> RoomEvent:
    """Adds an event and saves `room`. Its lock makes events commit in the order of `seq`."""
    room.version += 1
    room.active_at = clock.now()
    room.save()
    if room.version > EVENTS_KEPT:
        room.events.filter(seq__lte=room.version - EVENTS_KEPT).delete()
    announce(room)
    return room.events.create(
        seq=room.version,
        type=kind,
        at=room.active_at,
        player_id=about.player_id if about else None,
        name=about.name if about else "",
        data=data,
    )
