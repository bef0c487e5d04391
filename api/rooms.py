"""Private rooms: the lobby, starting a match, chat and the room's stream."""

from typing import Any
from uuid import UUID

from django.http import HttpResponse
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request

from api import room_shapes, shapes
from api.auth import ticket_url
from api.endpoint import answer, routes
from api.fields import Body, Integer, Shape
from api.guarded import GuardedEndpoint
from api.holding import EVENT_STREAM, StreamEndpoint
from api.paging import PageQuery, list_of, paged
from api.room_feeds import RoomFeed
from finalcard.rooms import access, chat, hosting, membership, viewing
from finalcard.rooms.access import Visitor
from finalcard.rooms.models import Room


class RoomStreamQuery(Shape):
    after = Integer(default=0, help_text="The last `seq` that you have.")


class RoomEndpoint(GuardedEndpoint):
    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        super().initial(request, *args, **kwargs)
        # It refuses an unknown host, which must happen before the room is changed.
        self.site = request.build_absolute_uri("/")

    @property
    def visitor(self) -> Visitor:
        return Visitor(self.caller.id, self.caller.name, self.origin)

    def show(self, room: Room, status: int = 200) -> HttpResponse:
        return answer(viewing.view(room, self.site), status)

    def own_room(self, code: str) -> Room:
        room = access.find(code, self.visitor)
        access.require_member(room, self.visitor)
        return room


class Rooms(RoomEndpoint):
    @extend_schema("list_rooms", [PageQuery], responses=list_of(room_shapes.Room))
    def get(self, request: Request) -> HttpResponse:
        """The open rooms that you are in, newest first."""
        rooms = membership.rooms_of(self.caller.id).prefetch_related("memberships", "match")
        return paged(request, rooms, ["-id"], lambda room: viewing.view(room, self.site))

    @extend_schema("create_room", request=room_shapes.NewRoom, responses={201: room_shapes.Room})
    def post(self, request: Request) -> HttpResponse:
        """Opens a room with you as its host. Whoever has its code may join."""
        return self.show(hosting.open_room(self.visitor, self.body(room_shapes.NewRoom)), 201)


class OneRoom(RoomEndpoint):
    @extend_schema("get_room", responses=room_shapes.Room)
    def get(self, request: Request, code: str) -> HttpResponse:
        """The room as it is now. You need not have joined."""
        return self.show(access.find(code, self.visitor))

    @extend_schema("change_room", request=room_shapes.RoomChanges, responses=room_shapes.Room)
    def patch(self, request: Request, code: str) -> HttpResponse:
        """For the host. What you leave out stays; 409 `match_running` during a match."""
        asked = self.body(room_shapes.RoomChanges)
        return self.show(hosting.change(code, self.visitor, asked, asked.get("teams", {})))


class Join(RoomEndpoint):
    @extend_schema("join_room", request=None, responses=room_shapes.Room)
    def post(self, request: Request, code: str) -> HttpResponse:
        """Takes a place for the next match, or 409 `room_full`.

        Joining again is harmless, and shows the room your name if you have changed it.
        """
        self.body(Body)
        return self.show(membership.join(code, self.visitor))


class Leave(RoomEndpoint):
    @extend_schema("leave_room", request=None, responses=room_shapes.Room)
    def post(self, request: Request, code: str) -> HttpResponse:
        """Gives up your place, and hands your seat in a running match to a bot.

        The host's role passes to whoever joined first. The last to leave closes the room.
        """
        self.body(Body)
        return self.show(membership.leave(code, self.visitor))


class OneMember(RoomEndpoint):
    @extend_schema("remove_room_member", responses={200: room_shapes.Room})
    def delete(self, request: Request, code: str, player: UUID) -> HttpResponse:
        """For the host. They cannot join again, but keep their seat in a running match."""
        return self.show(membership.remove(code, self.visitor, player))


class Start(RoomEndpoint):
    @extend_schema("start_room_match", request=None, responses={201: room_shapes.Room})
    def post(self, request: Request, code: str) -> HttpResponse:
        """For the host. Bots fill the empty seats, and seats are drawn by lot within the teams.

        Send it again for a rematch; until the match has ended, that is 409 `match_running`.
        """
        self.body(Body)
        return self.show(hosting.start(code, self.visitor), 201)


class Chat(RoomEndpoint):
    @extend_schema("list_chat", [PageQuery], responses=list_of(room_shapes.ChatMessage))
    def get(self, request: Request, code: str) -> HttpResponse:
        """For members: the messages among the room's last thousand events, oldest first."""
        return paged(request, chat.messages(code, self.visitor), ["seq"], viewing.chat_message)

    @extend_schema(
        "send_chat", request=room_shapes.NewChatMessage, responses={201: room_shapes.ChatMessage}
    )
    def post(self, request: Request, code: str) -> HttpResponse:
        """Says something to the room's members."""
        text = self.body(room_shapes.NewChatMessage)["text"]
        return answer(viewing.chat_message(chat.say(code, self.visitor, text)), 201)


class Stream(StreamEndpoint, RoomEndpoint):
    @extend_schema(
        "stream_room", [RoomStreamQuery], responses={(200, EVENT_STREAM): room_shapes.RoomEvent}
    )
    def get(self, request: Request, code: str) -> HttpResponse:
        """Server-Sent Events, for members.

        Each event is a message whose `id` is its `seq`. Each batch, the connection itself and the
        end of a match are followed by a `room` message with no id. The stream resumes from
        `Last-Event-ID`, else from `after`, within the room's last thousand events. It ends when
        you leave or are removed, or the room closes.
        """
        after = self.resume_from(self.query(RoomStreamQuery)["after"])
        room = self.own_room(code)
        return self.stream(RoomFeed(room.id, self.caller, min(after, room.version), self.site))


class Tickets(RoomEndpoint):
    @extend_schema("create_room_ticket", request=None, responses={201: shapes.Ticket})
    def post(self, request: Request, code: str) -> HttpResponse:
        """A stream address for `EventSource`. It lasts a day, or until your token is revoked."""
        self.body(Body)
        path = f"/api/v1/rooms/{self.own_room(code).code}/stream"
        return answer({"url": ticket_url(request, self.caller, path)}, 201)


urlpatterns = routes(
    ("rooms", Rooms),
    ("rooms/<str:code>", OneRoom),
    ("rooms/<str:code>/chat", Chat),
    ("rooms/<str:code>/join", Join),
    ("rooms/<str:code>/leave", Leave),
    ("rooms/<str:code>/members/<uuid:player>", OneMember),
    ("rooms/<str:code>/start", Start),
    ("rooms/<str:code>/stream", Stream),
    ("rooms/<str:code>/tickets", Tickets),
)
