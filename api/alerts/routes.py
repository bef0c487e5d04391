"""One stream for all of a player's matches."""

from django.http import HttpResponse
from drf_spectacular.utils import extend_schema
from rest_framework import serializers as s
from rest_framework.request import Request

from api.alerts.feeds import AlertFeed
from api.shared.answers import Created
from api.shared.auth import Ticket, ticket_url
from api.shared.endpoint import Endpoint, routes
from api.shared.fields import Body, Boolean, Shape
from api.shared.holding import EVENT_STREAM, StreamEndpoint
from api.shared.words import WordsQuery, voice_asked
from finalcard.common import problems
from finalcard.players.rights import Right


class ViewsQuery(Shape):
    views = s.BooleanField(default=False, help_text="Each `turn` and `match_ended` has a `view`.")


class NewOwnTicket(Body):
    views = Boolean(default=False, help_text="Its stream has `views`, and so shows your cards.")


def alert_stream(endpoint: StreamEndpoint, *, is_app: bool) -> HttpResponse:
    views, ticket = endpoint.query(ViewsQuery)["views"], endpoint.request.auth
    if isinstance(ticket, dict):  # whoever was given an address with no cards must get none
        if views and not ticket.get("views"):
            raise problems.forbidden('This ticket shows no cards. Make one with `{"views": true}`.')
        views = ticket.get("views", False)
    feed = AlertFeed(endpoint.caller.id, is_app=is_app, views=views, voice=voice_asked(endpoint))
    return endpoint.stream(feed)


class MyStream(StreamEndpoint):
    @extend_schema("stream_me", [ViewsQuery, WordsQuery], responses={(200, EVENT_STREAM): str})
    def get(self, request: Request) -> HttpResponse:
        """Server-Sent Events about all of your matches. Without `views`, none holds a card.

        It tells the present, so it needs no cursor: a `turn` for each match that is waiting on
        you, and afterwards each change. It is a sign of life in each of them.
        """
        return alert_stream(self, is_app=False)


class MyTickets(Endpoint):
    rights = {"POST": Right.READ}

    @extend_schema("create_my_ticket", request=NewOwnTicket)
    def post(self, request: Request) -> Created[Ticket]:
        """An address of `/me/stream` for `EventSource`. It lasts a day, as long as your token."""
        views = self.body(NewOwnTicket)["views"]
        return Created({"url": ticket_url(request, self.caller, "/api/v1/me/stream", views=views)})


urlpatterns = routes(("me/stream", MyStream), ("me/tickets", MyTickets))
