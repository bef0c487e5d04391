"""One stream for all of a player's matches."""

from django.http import HttpResponse
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request

from api.alerts.feeds import AlertFeed
from api.shared.answers import Created
from api.shared.auth import Ticket, ticket_url
from api.shared.endpoint import Endpoint, routes
from api.shared.holding import EVENT_STREAM, StreamEndpoint
from finalcard.players.rights import Right


class MyStream(StreamEndpoint):
    @extend_schema("stream_me", responses={(200, EVENT_STREAM): str})
    def get(self, request: Request) -> HttpResponse:
        """Server-Sent Events about all of your matches. No message holds a card.

        It tells the present, so it needs no cursor: a `turn` for each match that is waiting on
        you, and afterwards each change. It is a sign of life in each of them.
        """
        return self.stream(AlertFeed(self.caller.id, is_app=False))


class MyTickets(Endpoint):
    rights = {"POST": Right.READ}

    @extend_schema("create_my_ticket", request=None)
    def post(self, request: Request) -> Created[Ticket]:
        """An address of `/me/stream` for `EventSource`. It lasts a day, as long as your token."""
        return Created({"url": ticket_url(request, self.caller, "/api/v1/me/stream")})


urlpatterns = routes(("me/stream", MyStream), ("me/tickets", MyTickets))
