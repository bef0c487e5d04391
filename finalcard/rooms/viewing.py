"""Rooms, their events, their chat and their matches, as they are sent."""

from collections.abc import Mapping
from typing import Any
from uuid import UUID

from finalcard.common import clock
from finalcard.engine.seating import is_slow
from finalcard.matches import commitments, snapshots, viewing
from finalcard.players.models import Player
from finalcard.rooms import matches, presence, seating
from finalcard.rooms.models import Member, Room, RoomEvent, RoomMatch


def view(room: Room, site: str, player: UUID) -> dict[str, Any]:
    """`site` is the table's address, as `player` reaches it."""
    return {
        "code": room.code,
        "invite_url": f"{site}#/room/{room.code}",
        "version": room.version,
        "status": room.status,
        "match": room.match_id,
        "host": room.host.player_id if room.host else None,
        "members": _members(room),
        "ruleset": room.ruleset,
        "options": seating.options_of(room).as_data(),
        "size": room.size,
        "bot_level": room.bot_level,
        "bot_delay_ms": room.bot_delay_ms,
        "commitment": commitments.of_room(room.id).digest if room.members else None,
        "locked": room.locked,
        "present": presence.present(room) if room.member(player) else None,
    }


def _members(room: Room) -> list[dict[str, Any]]:
    players = Player.objects.select_related("user").in_bulk([m.player_id for m in room.members])
    return [
        {"id": member.player_id, "name": member.name, "team": member.team}
        | _marks(players.get(member.player_id))  # who may have been erased this instant
        for member in room.members
    ]


def _marks(player: Player | None) -> dict[str, Any]:
    return {
        "username": player and player.public_username,
        "program": bool(player and player.program),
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
        "locked": room.locked,
        "joined": room.member(player) is not None,
    }


def played(link: RoomMatch) -> dict[str, Any]:
    match = snapshots.load(link.match_id)
    shown: Mapping[str, Any] = viewing.view(match, None, None)
    return {
        **{name: shown[name] for name in ("id", "status", "voided", "ruleset", "winners")},
        "seats": [
            {name: seat[name] for name in ("name", "score", "resigned") if name in seat}
            for seat in shown["seats"]
        ],
        "started_at": clock.stamp(link.match.created_at),
        "ended_at": match.position.at if match.has_ended else None,
    }


def place(member: Member) -> dict[str, Any]:
    match = matches.attend(member)
    held = match.seats_of(member.player_id) if match else []
    away = bool(match and set(held) & set(match.state.away))
    is_deserted = (away or not match) and presence.is_deserted(member.room)
    return {
        "room": member.room.code,
        "removed": member.removed,
        "match": match.id if match else None,
        "away": away,
        "on_turn": bool(match and match.state.turn in held and not away),
        "slow": bool(match and is_slow(match.state)),
        "deserted": is_deserted,
    }


def event(stored: RoomEvent) -> dict[str, Any]:
    at = clock.stamp(stored.at)
    return {"seq": stored.seq, "type": stored.type, "at": at, "data": _data(stored)}


def chat_message(stored: RoomEvent) -> dict[str, Any]:
    return {"seq": stored.seq, "at": clock.stamp(stored.at), **_data(stored)}


def _data(stored: RoomEvent) -> dict[str, Any]:
    about = {"player": {"id": stored.player_id, "name": stored.name}} if stored.player_id else {}
    return about | stored.data
