"""Rooms, their events and their chat, as they are sent."""

from typing import Any

from finalcard.common import clock
from finalcard.rooms import seating
from finalcard.rooms.models import Room, RoomEvent


def view(room: Room, site: str) -> dict[str, Any]:
    """`site` is the table's address, as the caller reaches it."""
    return {
        "code": room.code,
        "invite_url": f"{site}#/room/{room.code}",
        "version": room.version,
        "status": room.status,
        "match": room.match_id,
        "host": room.members[0].player_id if room.members else None,
        "members": [{"id": m.player_id, "name": m.name, "team": m.team} for m in room.members],
        "ruleset": room.ruleset,
        "options": seating.options_of(room).as_data(),
        "size": room.size,
        "bot_level": room.bot_level,
        "bot_delay_ms": room.bot_delay_ms,
    }


def event(stored: RoomEvent) -> dict[str, Any]:
    at = clock.stamp(stored.at)
    return {"seq": stored.seq, "type": stored.type, "at": at, "data": _data(stored)}


def chat_message(stored: RoomEvent) -> dict[str, Any]:
    return {"seq": stored.seq, "at": clock.stamp(stored.at), **_data(stored)}


def _data(stored: RoomEvent) -> dict[str, Any]:
    about = {"player": {"id": stored.player_id, "name": stored.name}} if stored.player_id else {}
    return about | stored.data
