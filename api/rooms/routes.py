"""Rooms: the lobby, starting a match, chat and the room's stream."""

from typing import Any
from uuid import UUID

from django.http import HttpResponse
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import serializers as s
from rest_framework.request import Request

from api.rooms import shapes as room_shapes
from api.rooms.feeds import RoomFeed
from api.shared.answers import Accepted, Created, NoContent, Ok
from api.shared.auth import Ticket, ticket_url
from api.shared.endpoint import Endpoint, routes
from api.shared.fields import Body, Integer, Shape
from api.shared.holding import EVENT_STREAM, StreamEndpoint
from api.shared.paging import Page, PageQuery, paged
from finalcard.common.names import PlayerName
from finalcard.players.rights import Right
from finalcard.rooms import (
    access,
    chat,
    codes,
    entropy,
    hosting,
    matches,
    membership,
    pooling,
    viewing,
)
from finalcard.rooms.access import Visitor
from finalcard.rooms.models import Room
from finalcard.rooms.viewing import ChatMessage, Invitation, Place, ShownRoom, ShownRoomMatch
from finalcard.serving.lanes import Lane

CODE = OpenApiParameter(
    "code", location="path", pattern=f"^[A-Za-z]{{{codes.LENGTH}}}$", description="In any case."
)


class RoomsQuery(PageQuery):
    match = s.UUIDField(required=False, help_text="Only the room that this match was played in.")


class RoomStreamQuery(Shape):
    after = Integer(default=0, help_text="The last `seq` that you have.")


class RoomEndpoint(Endpoint):
    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        super().initial(request, *args, **kwargs)
        # It refuses an unknown host, which must happen before the room is changed.
        self.site = request.build_absolute_uri("/")

    @property
    def visitor(self) -> Visitor:
        return Visitor(self.caller.id, self.caller.name, self.origin)

    def show(self, room: Room) -> ShownRoom:
        return viewing.view(room, self.site, self.caller.id)

    def own_room(self, code: str) -> Room:
        room = access.find(code, self.visitor)
        access.require_member(room, self.visitor)
        return room


class Rooms(RoomEndpoint):
    lanes = {"POST": Lane.NEW_TABLE}

    @extend_schema("list_rooms", [RoomsQuery])
    def get(self, request: Request) -> Ok[Page[ShownRoom]]:
        """The open rooms that you are in, newest first."""
        rooms = membership.rooms_of(self.caller.id).prefetch_related("memberships", "match")
        if match := self.query(RoomsQuery).get("match"):
            rooms = matches.that_played(rooms, match)
        return paged(request, rooms, ["-id"], self.show)

    @extend_schema("create_room", request=room_shapes.NewRoom)
    def post(self, request: Request) -> Created[ShownRoom]:
        """Opens a room with you as its host. Whoever has its code may join."""
        return Created(self.show(hosting.open_room(self.visitor, self.body(room_shapes.NewRoom))))


class OneRoom(RoomEndpoint):
    @extend_schema("get_room")
    def get(self, request: Request, code: str) -> Ok[ShownRoom]:
        """The room as it is now. You need not have joined."""
        return Ok(self.show(access.find(code, self.visitor)))

    @extend_schema("change_room", request=room_shapes.RoomChanges)
    def patch(self, request: Request, code: str) -> Ok[ShownRoom]:
        """For the host. What you leave out stays.

        During a match, anything but `locked` is 409 `match_running`.
        """
        asked = self.body(room_shapes.RoomChanges)
        return Ok(self.show(hosting.change(code, self.visitor, asked, asked.get("teams", {}))))


class RoomInvitation(RoomEndpoint):
    open_methods = ("GET",)

    @extend_schema("get_room_invitation", [CODE])
    def get(self, request: Request, code: str) -> Ok[Invitation]:
        """What to show someone before they join. A wrong code counts against the address."""
        room = access.look_up(code, self.player_id, self.origin)
        return Ok(viewing.invitation(room, self.player_id))


class Join(RoomEndpoint):
    @extend_schema("join_room", request=room_shapes.Joining)
    def post(self, request: Request, code: str) -> Ok[ShownRoom]:
        """Takes a place for the next match, or 409 `room_locked` or `room_full`.

        Joining again is harmless, and shows the room your name if you have changed it.
        Your `entropy` has been taken if the answer has the `commitment` that you sent.
        """
        asked = self.body(room_shapes.Joining)
        offer = (asked.get("commitment", ""), asked.get("entropy", ""))
        return Ok(self.show(membership.join(code, self.visitor, *offer)))


class Leave(RoomEndpoint):
    @extend_schema("leave_room", request=None)
    def post(self, request: Request, code: str) -> Ok[ShownRoom]:
        """Gives up your place, and hands your seat in a running match to a bot.

        The host's role passes to whoever joined first. The last to leave closes the room. While a
        pool's room is full and about to start, it is 409 `match_running`.
        """
        self.body(Body)
        return Ok(self.show(membership.leave(code, self.visitor)))


class OneMember(RoomEndpoint):
    @extend_schema("remove_room_member")
    def delete(self, request: Request, code: str, player: UUID) -> Ok[ShownRoom]:
        """For the host. They cannot join again, but keep their seat in a running match."""
        return Ok(self.show(membership.remove(code, self.visitor, player)))


class Removed(RoomEndpoint):
    @extend_schema("list_removed_players", [PageQuery])
    def get(self, request: Request, code: str) -> Ok[Page[PlayerName]]:
        """For the host: who may not join again, the latest to have joined first."""
        removed = membership.removed_from(code, self.visitor)
        return paged(request, removed, ["-id"], lambda m: {"id": m.player_id, "name": m.name})


class OneRemoved(RoomEndpoint):
    @extend_schema("undo_room_removal")
    def delete(self, request: Request, code: str, player: UUID) -> Ok[ShownRoom]:
        """For the host. They may join again, even while the room is locked."""
        return Ok(self.show(membership.let_back(code, self.visitor, player)))


class Host(RoomEndpoint):
    @extend_schema("change_room_host", request=room_shapes.NewHost)
    def post(self, request: Request, code: str) -> Ok[ShownRoom]:
        """The host hands the role to `player`.

        With no `player`, a member takes it. That is 409 `host_present` unless the host has shown
        no sign for the grace period.
        """
        if player := self.body(room_shapes.NewHost).get("player"):
            return Ok(self.show(hosting.hand_over(code, self.visitor, player)))
        return Ok(self.show(hosting.take_over(code, self.visitor)))


class RoomMatches(RoomEndpoint):
    @extend_schema("list_room_matches", [PageQuery])
    def get(self, request: Request, code: str) -> Ok[Page[ShownRoomMatch]]:
        """For members: the room's matches, newest first."""
        room = self.own_room(code)
        played = matches.played_in(room).select_related("match")
        return paged(request, played, ["-id"], lambda link: viewing.played(room, link))


class Places(RoomEndpoint):
    @extend_schema("list_my_places", [PageQuery])
    def get(self, request: Request) -> Ok[Page[Place]]:
        """Each of your rooms, and whether its match is waiting for you.

        Asking is a sign of life at those matches, so it keeps your seats. It is none in the rooms.
        """
        return paged(request, matches.places_of(self.caller.id), ["-id"], viewing.place)


class Start(RoomEndpoint):
    lanes = {"POST": Lane.NEW_TABLE}

    @extend_schema("start_room_match", request=room_shapes.NewRoomMatch)
    def post(self, request: Request, code: str) -> Created[ShownRoom] | Accepted[ShownRoom]:
        """For the host. Bots fill the empty seats, and seats are drawn by lot within the teams.

        Send it again for a rematch; until the match has ended, that is 409 `match_running`.
        If `members` are not exactly the room's, it is 409 `room_changed`.

        In a pool's room any member may send it. After a match there, it agrees to a rematch, and
        is 202 unless all the others have agreed already.
        """
        asked = self.body(room_shapes.NewRoomMatch)
        room = access.find(code, self.visitor, lock=True)
        if not room.pool:
            hosting.start(room, self.visitor, **asked)
        elif not pooling.start(room, self.visitor, asked.get("members")):
            return Accepted(self.show(room))
        return Created(self.show(room))


class Entropy(RoomEndpoint):
    @extend_schema("add_room_entropy", request=room_shapes.RoomEntropy)
    def post(self, request: Request, code: str) -> Ok[ShownRoom]:
        """For members: adds to the seed of the next match, and so to its lot for seats.

        Your first entropy stays, and another is 409 `entropy_given`. Once that match has started,
        its commitment is 409 `stale_commitment`.
        """
        asked = self.body(room_shapes.RoomEntropy)
        return Ok(self.show(entropy.add(code, self.visitor, asked["commitment"], asked["entropy"])))


class Chat(RoomEndpoint):
    @extend_schema("list_chat", [PageQuery])
    def get(self, request: Request, code: str) -> Ok[Page[ChatMessage]]:
        """For members: the messages among the room's last thousand events, oldest first."""
        return paged(request, chat.messages(code, self.visitor), ["seq"], viewing.chat_message)

    @extend_schema("send_chat", request=room_shapes.NewChatMessage)
    def post(self, request: Request, code: str) -> Created[ChatMessage]:
        """Says something to the room's members."""
        text = self.body(room_shapes.NewChatMessage)["text"]
        return Created(viewing.chat_message(chat.say(code, self.visitor, text)))


class Seen(RoomEndpoint):
    @extend_schema("mark_room_seen", request=room_shapes.SeenChat)
    def put(self, request: Request, code: str) -> NoContent:
        """For members: notes how far you have read the chat. It never goes back."""
        chat.mark_seen(code, self.visitor, self.body(room_shapes.SeenChat)["seq"])
        return NoContent()


class Stream(StreamEndpoint, RoomEndpoint):
    @extend_schema("stream_room", [RoomStreamQuery], responses={(200, EVENT_STREAM): str})
    def get(self, request: Request, code: str) -> HttpResponse:
        """Server-Sent Events, for members.

        Each event is a message whose `id` is its `seq`. Each batch, the connection itself, the
        end of a match and a change in who is present are followed by a `room` message with no id.
        The stream resumes from `Last-Event-ID`, else from `after`, within the room's last thousand
        events. It ends when you leave or are removed, or the room closes.
        """
        after = self.resume_from(self.query(RoomStreamQuery)["after"])
        return self.stream(RoomFeed(self.own_room(code), self.caller, after, self.site))


class Tickets(RoomEndpoint):
    rights = {"POST": Right.READ}

    @extend_schema("create_room_ticket", request=None)
    def post(self, request: Request, code: str) -> Created[Ticket]:
        """A stream address for `EventSource`. It lasts a day, or until your token is revoked."""
        self.body(Body)
        path = f"/api/v1/rooms/{self.own_room(code).code}/stream"
        return Created({"url": ticket_url(request, self.caller, path)})


urlpatterns = routes(
    ("me/places", Places),
    ("rooms", Rooms),
    ("rooms/<str:code>", OneRoom),
    ("rooms/<str:code>/chat", Chat),
    ("rooms/<str:code>/entropy", Entropy),
    ("rooms/<str:code>/host", Host),
    ("rooms/<str:code>/invitation", RoomInvitation),
    ("rooms/<str:code>/join", Join),
    ("rooms/<str:code>/leave", Leave),
    ("rooms/<str:code>/matches", RoomMatches),
    ("rooms/<str:code>/members/<uuid:player>", OneMember),
    ("rooms/<str:code>/removed", Removed),
    ("rooms/<str:code>/removed/<uuid:player>", OneRemoved),
    ("rooms/<str:code>/seen", Seen),
    ("rooms/<str:code>/start", Start),
    ("rooms/<str:code>/stream", Stream),
    ("rooms/<str:code>/tickets", Tickets),
)
