"""Rooms, their events, their chat and their matches, as they are sent."""

from typing import Annotated, Any, NotRequired, TypedDict
from uuid import UUID

from finalcard.common import clock, db
from finalcard.common.names import PlayerName
from finalcard.engine.declaring import Id, OneOf, Time, Url, only
from finalcard.engine.options import OptionsData, RulesetName
from finalcard.engine.outcomes import Ending
from finalcard.engine.seating import is_slow
from finalcard.engine.setup import Level
from finalcard.engine.state import Status
from finalcard.engine.view import SeatResult
from finalcard.matches import snapshots, viewing
from finalcard.players.models import hidden_username
from finalcard.rooms import chat, loading, matches, membership, presence, seating
from finalcard.rooms.history import EVENT_TYPES
from finalcard.rooms.models import ROOM_STATUSES, Member, Room, RoomEvent, RoomMatch
from finalcard.rooms.pools import PoolId

_PLAYERS = """
    SELECT id, (SELECT username FROM auth_user WHERE id = user_id), username_hidden, program
    FROM players_player WHERE id = ANY(%(players)s::uuid[])
"""


class RoomMember(TypedDict):
    id: Annotated[UUID, "The player's id."]
    name: Annotated[str, "Numbered if it looks like a bot's or another member's."]
    team: Annotated[int | None, "0 or 1 with the `teams` option."]
    username: Annotated[str | None, "Null for a guest."]
    program: bool


class ShownRoom(TypedDict):
    code: str
    invite_url: Url
    version: Annotated[int, "The `seq` of the room's last event."]
    status: Annotated[str, OneOf(ROOM_STATUSES), "`closed` once its last member has left."]
    match: Annotated[UUID | None, "The latest match, running or ended."]
    host: Annotated[UUID | None, "A member's id. Null in a pool's room, and once closed."]
    members: list[RoomMember]
    ruleset: RulesetName
    options: OptionsData
    size: int
    bot_level: Level
    bot_delay_ms: int
    commitment: Annotated[str | None, "To the secret of its next match. Null only once closed."]
    locked: Annotated[bool, "Nobody new may join."]
    present: Annotated[
        list[UUID] | None,
        "The members who have shown a sign in the grace period. Null unless you are one.",
    ]
    pool: Annotated[PoolId | None, "Null for a private room."]
    starts_at: Annotated[Time | None, "Once a pool's room is full: its match starts by then."]
    paired_from: Annotated[
        Time | None, "While you are held back for abandoning matches: you are not paired before it."
    ]
    rematch: Annotated[list[UUID], "The members of a pool's room who have agreed to a rematch."]


def view(room: Room, site: str, player: UUID) -> ShownRoom:
    """`site` is the table's address, as `player` reaches it."""
    member = room.member(player)
    present = presence.present(room) if member else []
    held_to = member.paired_from if member and not room.match_id else None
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
        "commitment": loading.commitment(room).digest if room.members else None,
        "locked": room.locked,
        "present": present if member else None,
        "pool": room.pool or None,
        "starts_at": clock.stamp(room.starts_at) if room.starts_at else None,
        "paired_from": clock.stamp(held_to) if held_to and held_to > clock.now() else None,
        "rematch": [m.player_id for m in room.members if m.agreed and m.player_id in present],
    }


def _members(room: Room) -> list[RoomMember]:
    rows = db.query(_PLAYERS, {"players": [member.player_id for member in room.members]})
    players = {
        player: (hidden_username(player) if username and is_hidden else username, program)
        for player, username, is_hidden, program in rows
    }
    return [_member(member, *players.get(member.player_id, ())) for member in room.members]


def _member(member: Member, username: str | None = None, program: bool = False) -> RoomMember:
    """The player may have been erased this instant."""
    return {
        "id": member.player_id,
        "name": member.name,
        "team": member.team,
        "username": username,
        "program": program,
    }


class Invitation(TypedDict):
    code: str
    status: Annotated[str, OneOf(ROOM_STATUSES)]
    match: Annotated[UUID | None, "The latest match, which anyone may watch."]
    host: Annotated[str | None, "The host's name."]
    names: Annotated[list[str], "The members'. At `size`, it is full."]
    ruleset: RulesetName
    options: OptionsData
    size: int
    commitment: Annotated[str, "To the secret of its next match, for entropy sent on joining."]
    locked: bool
    let_back: Annotated[bool, "The host has undone your removal, so the lock does not stop you."]
    joined: Annotated[bool, "You are a member."]


def invitation(room: Room, player: UUID | None) -> Invitation:
    return {
        "code": room.code,
        "status": room.status,
        "match": room.match_id,
        "host": room.host.name if room.host else None,
        "names": [member.name for member in room.members],
        "ruleset": room.ruleset,
        "options": seating.options_of(room).as_data(),
        "size": room.size,
        "commitment": loading.commitment(room).digest,
        "locked": room.locked,
        "let_back": player is not None and membership.is_let_back(room, player),
        "joined": room.member(player) is not None,
    }


class RoomMatchSeat(SeatResult):
    name: str


class ShownRoomMatch(TypedDict):
    id: Id
    status: Status
    ending: Ending | None
    voided: bool
    ruleset: RulesetName
    seats: list[RoomMatchSeat]
    winners: list[int]
    started_at: Time
    ended_at: Time | None
    settings_version: Annotated[
        int | None,
        "From this `version` until the start, the room showed the match's settings and teams."
        " Null once the room's events no longer reach back to it.",
    ]


def played(room: Room, link: RoomMatch) -> ShownRoomMatch:
    match = snapshots.load(link.match_id)
    shown = viewing.view(match, None, None)
    return {
        "id": shown["id"],
        "status": shown["status"],
        "ending": shown["ending"],
        "voided": shown["voided"],
        "ruleset": shown["ruleset"],
        "winners": shown["winners"],
        "seats": [only(RoomMatchSeat, seat) for seat in shown["seats"]],
        "started_at": clock.stamp(link.match.created_at),
        "ended_at": match.position.at if match.has_ended else None,
        "settings_version": matches.settings_version(room, match),
    }


class Place(TypedDict):
    room: Annotated[str, "Its code."]
    pool: Annotated[PoolId | None, "Null for a private room."]
    removed: Annotated[bool, "You are out of the room, and have only the seat."]
    match: Annotated[UUID | None, "Its running match, if you have a seat there."]
    away: Annotated[bool, "A bot has that seat."]
    on_turn: Annotated[bool, "The match is waiting for your move."]
    slow: Annotated[bool, "The match is at a slow table."]
    deserted: Annotated[bool, "Nobody is at the room's running match."]
    seen_to: Annotated[int, "The last of the room's events that you have marked as seen."]
    unread: Annotated[int, "The messages from others since then."]


def place(member: Member) -> Place:
    match = matches.attend(member)
    held = match.seats_of(member.player_id) if match else []
    away = bool(match and set(held) & set(match.state.away))
    is_deserted = (away or not match) and presence.is_deserted(member.room)
    return {
        "room": member.room.code,
        "pool": member.room.pool or None,
        "removed": member.removed,
        "match": match.id if match else None,
        "away": away,
        "on_turn": bool(match and match.state.turn in held and not away),
        "slow": bool(match and is_slow(match.state)),
        "deserted": is_deserted,
        "seen_to": member.seen_to,
        "unread": chat.unread(member),
    }


class ChatMessage(TypedDict):
    seq: Annotated[int, "Its id on the room's stream."]
    at: Time
    player: PlayerName
    text: Annotated[str, "Plain text, never markup."]


class RoomEventData(TypedDict):
    player: NotRequired[Annotated[PlayerName, "Whose message it is, or whom it is about."]]
    text: NotRequired[Annotated[str, "In `chat`."]]
    match: NotRequired[Annotated[Id, "In `match_started`."]]
    was: NotRequired[Annotated[str, "In `member_renamed`: the old name, unless it was reset."]]
    changed: NotRequired[
        Annotated[
            dict[str, Any],
            "In `settings_changed`: the new value of each setting and option that changed.",
        ]
    ]


class ShownRoomEvent(TypedDict):
    seq: int
    type: Annotated[str, OneOf(EVENT_TYPES)]
    at: Time
    data: RoomEventData


def event(stored: RoomEvent) -> ShownRoomEvent:
    at = clock.stamp(stored.at)
    return {"seq": stored.seq, "type": stored.type, "at": at, "data": _data(stored)}


def chat_message(stored: RoomEvent) -> ChatMessage:
    data, at = _data(stored), clock.stamp(stored.at)
    return {"seq": stored.seq, "at": at, "player": data["player"], "text": data["text"]}


def _data(stored: RoomEvent) -> RoomEventData:
    data: RoomEventData = stored.data
    if stored.player_id:
        return {"player": {"id": stored.player_id, "name": stored.name}, **data}
    return data
