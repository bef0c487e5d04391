"""Inviting an account to a room, and the caller's own invitations."""

from uuid import UUID

from drf_spectacular.utils import extend_schema
from rest_framework.request import Request

from api.shared.answers import Created, NoContent, Ok
from api.shared.endpoint import Endpoint, routes
from api.shared.fields import Body, Text
from api.shared.paging import Page, PageQuery, paged
from finalcard.invites import inviting, viewing
from finalcard.invites.viewing import SentInvite, ShownInvite
from finalcard.rooms.access import Visitor


class NewInvite(Body):
    player = Text(max_length=150, help_text="An account's id or username.")


class RoomInvites(Endpoint):
    @extend_schema("invite_to_room", request=NewInvite)
    def post(self, request: Request, code: str) -> Created[SentInvite]:
        """For members, while there is a seat to take. You are not told what becomes of it.

        It can be 409 `match_running`, `room_locked`, `room_full` or `invites_off`.
        """
        visitor = Visitor(self.caller.id, self.caller.name, self.origin)
        invite = inviting.send(code, visitor, self.body(NewInvite)["player"])
        return Created(viewing.to_sender(invite))


class MyInvites(Endpoint):
    @extend_schema("list_my_invites", [PageQuery])
    def get(self, request: Request) -> Ok[Page[ShownInvite]]:
        """The invitations that you could take up now, newest first."""
        mine = inviting.still_open().filter(recipient=self.caller.id)
        return paged(request, mine, ["-created_at", "-id"], viewing.to_recipient)


class MyInvite(Endpoint):
    @extend_schema("decline_invite")
    def delete(self, request: Request, id: UUID) -> NoContent:
        """Takes it off your list. The sender is not told, and the room's code still works."""
        inviting.decline(self.caller.id, id)
        return NoContent()


class Seen(Endpoint):
    @extend_schema("mark_invite_seen", request=None)
    def put(self, request: Request, id: UUID) -> NoContent:
        """Says that you have been shown it, so that it needs no push message."""
        inviting.mark_seen(self.caller.id, id)
        return NoContent()


urlpatterns = routes(
    ("me/invites", MyInvites),
    ("me/invites/<uuid:id>", MyInvite),
    ("me/invites/<uuid:id>/seen", Seen),
    ("rooms/<str:code>/invites", RoomInvites),
)
