"""Following a match: its events as a list, a long poll or a stream."""

import math
from typing import cast
from uuid import UUID

import orjson
from django.http import HttpResponse
from drf_spectacular.utils import extend_schema, extend_schema_field
from rest_framework import serializers as s
from rest_framework.request import Request

from api.matches.feeds import MatchPoll, MatchStream, next_page
from api.matches.routes import MatchEndpoint
from api.shared import shapes
from api.shared.answers import Created, NoContent, Ok
from api.shared.auth import Ticket, ticket_url
from api.shared.endpoint import routes
from api.shared.fields import Body, Integer
from api.shared.holding import EVENT_STREAM, StreamEndpoint, hold
from api.shared.paging import Page, url_with
from api.shared.words import WordsQuery, voice_asked
from finalcard.common import problems
from finalcard.matches.viewing import SentEvent
from finalcard.players.rights import Right
from finalcard.serving.lanes import Lane

MAX_WAIT_SECONDS = 30


class StreamQuery(shapes.SeatQuery):
    after = Integer(default=0, help_text="The last `seq` that you have.")


class EventsQuery(StreamQuery):
    wait = s.FloatField(
        min_value=0,
        max_value=MAX_WAIT_SECONDS,
        default=0,
        help_text="Seconds to wait for the first event, if there is none yet.",
    )

    def validate_wait(self, wait: float) -> float:
        if math.isnan(wait):
            raise problems.invalid("wait", "It must be a number of seconds.")
        return wait


@extend_schema_field({"oneOf": [{"type": "integer", "minimum": 0}, {"enum": ["all", "none"]}]})
class TicketSeat(shapes.SeatChoice):
    pass


class NewTicket(Body):
    seat = TicketSeat()


class Events(MatchEndpoint):
    lanes = {"GET": Lane.LOOP}

    @extend_schema("list_events", [EventsQuery, WordsQuery])
    def get(self, request: Request, id: UUID) -> Ok[Page[SentEvent]]:
        """The events after `after`, as that seat may know them, a thousand at a time."""
        asked = self.query(EventsQuery)
        match, viewer = self.look(id, asked["seat"])
        after, voice = asked["after"], voice_asked(self)
        events, reached = next_page(match, after, viewer, voice, self.who, orjson.dumps)
        if asked["wait"] and reached == after and not match.has_ended:
            feed = MatchPoll(id, self.caller_or_none, viewer, after, self.origin, voice)
            feed.notice(match)
            hold(self, feed, asked["wait"])
        more = reached < match.state.version
        following = url_with(request, after=reached) if more else None
        return Ok({"results": cast(list[SentEvent], orjson.Fragment(events)), "next": following})


class Stream(StreamEndpoint, MatchEndpoint):
    lanes = {"GET": Lane.LOOP}

    @extend_schema(
        "stream_match", [StreamQuery, WordsQuery], responses={(200, EVENT_STREAM): str, 204: None}
    )
    def get(self, request: Request, id: UUID) -> HttpResponse:
        """Server-Sent Events.

        Each event is a message whose `id` is its `seq`. Each batch, and the connection itself, is
        followed by a `view` message with no id. The stream resumes from `Last-Event-ID`, else from
        `after`, and answers 204 once an ended match has nothing more.
        """
        asked = self.query(StreamQuery) | dict(request.auth or {})  # type: ignore[arg-type]
        match, viewer = self.look(id, asked["seat"])
        after, voice = self.resume_from(asked["after"]), voice_asked(self)
        if match.has_ended and after >= match.state.version:
            return NoContent()
        return self.stream(MatchStream(id, self.caller_or_none, viewer, after, self.origin, voice))


class Tickets(MatchEndpoint):
    rights = {"POST": Right.READ}

    @extend_schema("create_match_ticket", request=NewTicket)
    def post(self, request: Request, id: UUID) -> Created[Ticket]:
        """A stream address for `EventSource`. It lasts a day, or until your token is revoked."""
        _match, viewer = self.look(id, self.body(NewTicket)["seat"])
        seat = "none" if viewer is None else viewer
        url = ticket_url(request, self.caller, f"/api/v1/matches/{id}/stream", seat=seat)
        return Created({"url": url})


urlpatterns = routes(
    ("matches/<uuid:id>/events", Events),
    ("matches/<uuid:id>/stream", Stream),
    ("matches/<uuid:id>/tickets", Tickets),
)
