"""Private rooms: the lobby, starting a match, chat and the room's stream."""

from typing import Any
from uuid import UUID

from django.http import HttpResponse
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import serializers as s
from rest_framework.request import Request

from api.players.guests import PlayerName
from api.rooms import shapes as room_shapes
from api.rooms.feeds import RoomFeed
from api.shared import shapes
from api.shared.auth import ticket_url
from api.shared.endpoint import Endpoint, answer, routes
from api.shared.fields import Body, Integer, Shape
from api.shared.holding import EVENT_STREAM, StreamEndpoint
from api.shared.paging import PageQuery, list_of, paged
from finalcard.players.rights import Right
from finalcard.rooms import (
    access,
    chat,
    codes,
    entropy,
    hosting,
    matches,
    membership,
    viewing,
)
from finalcard.rooms.access import Visitor
from finalcard.rooms.models import Room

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

    def show(self, room: Room, status: int = 200) -> HttpResponse:
        return answer(viewing.view(room, self.site, self.caller.id), status)

    def own_room(self, code: str) -> Room:
        room = access.find(code, self.visitor)
        access.require_member(room, self.visitor)
        return room


class Rooms(RoomEndpoint):
    @extend_schema("list_rooms", [RoomsQuery], responses=list_of(room_shapes.Room))
    def get(self, request: Request) -> HttpResponse:
        """The open rooms that you are in, newest first."""
        rooms = membership.rooms_of(self.caller.id).prefetch_related("memberships", "match")
        if match := self.query(RoomsQuery).get("match"):
            rooms = matches.that_played(rooms, match)
        return paged(
            request, rooms, ["-id"], lambda room: viewing.view(room, self.site, self.caller.id)
        )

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
        """For the host. What you leave out stays.

        During a match, anything but `locked` is 409 `match_running`.
        """
        asked = self.body(room_shapes.RoomChanges)
        return self.show(hosting.change(code, self.visitor, asked, asked.get("teams", {})))


class Invitation(RoomEndpoint):
    open_methods = ("GET",)

    @extend_schema("get_room_invitation", [CODE], responses=room_shapes.Invitation)
    def get(self, request: Request, code: str) -> HttpResponse:
        """What to show someone before they join. A wrong code counts against the address."""
        room = access.look_up(code, self.player_id, self.origin)
        return answer(viewing.invitation(room, self.player_id))


class Join(RoomEndpoint):
    @extend_schema("join_room", request=None, responses=room_shapes.Room)
    def post(self, request: Request, code: str) -> HttpResponse:
        """Takes a place for the next match, or 409 `room_locked` or `room_full`.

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


class Removed(RoomEndpoint):
    @extend_schema("list_removed_players", [PageQuery], responses=list_of(PlayerName))
    def get(self, request: Request, code: str) -> HttpResponse:
        """For the host: who may not join again, the latest to have joined first."""
        removed = membership.removed_from(code, self.visitor)
        return paged(request, removed, ["-id"], lambda m: {"id": m.player_id, "name": m.name})


class OneRemoved(RoomEndpoint):
    @extend_schema("undo_room_removal", responses={200: room_shapes.Room})
    def delete(self, request: Request, code: str, player: UUID) -> HttpResponse:
        """For the host. They may join again, if the room is neither locked nor full."""
        return self.show(membership.let_back(code, self.visitor, player))


class Host(RoomEndpoint):
    @extend_schema("change_room_host", request=room_shapes.NewHost, responses=room_shapes.Room)
    def post(self, request: Request, code: str) -> HttpResponse:
        """The host hands the role to `player`.

        With no `player`, a member takes it. That is 409 `host_present` unless the host has shown
        no sign for the grace period.
        """
        if player := self.body(room_shapes.NewHost).get("player"):
            return self.show(hosting.hand_over(code, self.visitor, player))
        return self.show(hosting.take_over(code, self.visitor))


class RoomMatches(RoomEndpoint):
    @extend_schema("list_room_matches", [PageQuery], responses=list_of(room_shapes.RoomMatch))
    def get(self, request: Request, code: str) -> HttpResponse:
        """For members: the room's matches, newest first."""
        played = matches.played_in(self.own_room(code)).select_related("match")
        return paged(request, played, ["-id"], viewing.played)


class Places(RoomEndpoint):
    @extend_schema("list_my_places", [PageQuery], responses=list_of(room_shapes.Place))
    def get(self, request: Request) -> HttpResponse:
        """Each of your rooms, and whether its match is waiting for you.

        Asking is a sign of life at those matches, so it keeps your seats. It is none in the rooms.
        """
        return paged(request, matches.places_of(self.caller.id), ["-id"], viewing.place)


class Start(RoomEndpoint):
    @extend_schema(
        "start_room_match", request=room_shapes.NewRoomMatch, responses={201: room_shapes.Room}
    )
    def post(self, request: Request, code: str) -> HttpResponse:
        """For the host. Bots fill the empty seats, and seats are drawn by lot within the teams.

        Send it again for a rematch; until the match has ended, that is 409 `match_running`.
        """
        asked = self.body(room_shapes.NewRoomMatch)
        return self.show(hosting.start(code, self.visitor, **asked), 201)


class Entropy(RoomEndpoint):
    @extend_schema("add_room_entropy", request=room_shapes.RoomEntropy, responses=room_shapes.Room)
    def post(self, request: Request, code: str) -> HttpResponse:
        """For members: adds to the seed of the next match, and so to its lot for seats.

        Your first entropy stays, and another is 409 `entropy_given`. Once that match has started,
        its commitment is 409 `stale_commitment`.
        """
        asked = self.body(room_shapes.RoomEntropy)
        return self.show(entropy.add(code, self.visitor, asked["commitment"], asked["entropy"]))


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

        Each event is a message whose `id` is its `seq`. Each batch, the connection itself, the
        end of a match and a change in who is present are followed by a `room` message with no id.
        The stream resumes from `Last-Event-ID`, else from `after`, within the room's last thousand
        events. It ends when you leave or are removed, or the room closes.
        """
        after = self.resume_from(self.query(RoomStreamQuery)["after"])
        return self.stream(RoomFeed(self.own_room(code).id, self.caller, after, self.site))


class Tickets(RoomEndpoint):
    rights = {"POST": Right.READ}

    @extend_schema("create_room_ticket", request=None, responses={201: shapes.Ticket})
    def post(self, request: Request, code: str) -> HttpResponse:
        """A stream address for `EventSource`. It lasts a day, or until your token is revoked."""
        self.body(Body)
        path = f"/api/v1/rooms/{self.own_room(code).code}/stream"
        return answer({"url": ticket_url(request, self.caller, path)}, 201)


urlpatterns = routes(
    ("me/places", Places),
    ("rooms", Rooms),
    ("rooms/<str:code>", OneRoom),
    ("rooms/<str:code>/chat", Chat),
    ("rooms/<str:code>/entropy", Entropy),
    ("rooms/<str:code>/host", Host),
    ("rooms/<str:code>/invitation", Invitation),
    ("rooms/<str:code>/join", Join),
    ("rooms/<str:code>/leave", Leave),
    ("rooms/<str:code>/matches", RoomMatches),
    ("rooms/<str:code>/members/<uuid:player>", OneMember),
    ("rooms/<str:code>/removed", Removed),
    ("rooms/<str:code>/removed/<uuid:player>", OneRemoved),
    ("rooms/<str:code>/start", Start),
    ("rooms/<str:code>/stream", Stream),
    ("rooms/<str:code>/tickets", Tickets),
)
