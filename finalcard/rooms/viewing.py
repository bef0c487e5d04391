"""Rooms, their events, their chat and their matches, as they are sent."""

from collections.abc import Mapping
from typing import Any
from uuid import UUID

from finalcard.common import clock
from finalcard.matches import snapshots, viewing
from finalcard.rooms import matches, seating
from finalcard.rooms.models import Member, Room, RoomEvent, RoomMatch


def view(room: Room, site: str) -> dict[str, Any]:
    """`site` is the table's address, as the caller reaches it."""
    return {
        "code": room.code,
        "invite_url": f"{site}#/room/{room.code}",
        "version": room.version,
        "status": room.status,
        "match": room.match_id,
        "host": room.host.player_id if room.host else None,
        "members": [{"id": m.player_id, "name": m.name, "team": m.team} for m in room.members],
        "ruleset": room.ruleset,
        "options": seating.options_of(room).as_data(),
        "size": room.size,
        "bot_level": room.bot_level,
        "bot_delay_ms": room.bot_delay_ms,
        **({} if room.locked is None else {"locked": room.locked}),
    }


def invitation(room: Room, player: UUID | None) -> dict[str, Any]:
    return {
        "code": room.code,
        "status": room.status,
        "match": room.match_id,
        "host": room.host.name if room.host else None,
        "names": [member.name for member in room.members],
        "ruleset": room.ruleset,
        "size": room.size,
        "locked": bool(room.locked),
        "joined": room.member(player) is not None,
    }


def played(link: RoomMatch) -> dict[str, Any]:
    match = snapshots.load(link.match_id)
    shown: Mapping[str, Any] = viewing.view(match, None, None)
    return {
        **{name: shown[name] for name in ("id", "status", "voided", "ruleset", "winners")},
        "seats": [{"name": seat["name"], "score": seat["score"]} for seat in shown["seats"]],
        "started_at": clock.stamp(link.match.created_at),
        "ended_at": match.position.at if match.has_ended else None,
    }


def place(member: Member) -> dict[str, Any]:
    match = matches.attend(member)
    held = match.seats_of(member.player_id) if match else []
    away = bool(match and set(held) & set(match.state.away))
    return {
        "room": member.room.code,
        "removed": member.removed,
        "match": match.id if match else None,
        "away": away,
        "on_turn": bool(match and match.state.turn in held and not away),
    }


def event(stored: RoomEvent) -> dict[str, Any]:
    at = clock.stamp(stored.at)
    return {"seq": stored.seq, "type": stored.type, "at": at, "data": _data(stored)}


def chat_message(stored: RoomEvent) -> dict[str, Any]:
    return {"seq": stored.seq, "at": clock.stamp(stored.at), **_data(stored)}


def _data(stored: RoomEvent) -> dict[str, Any]:
    about = {"player": {"id": stored.player_id, "name": stored.name}} if stored.player_id else {}
    return about | stored.data
