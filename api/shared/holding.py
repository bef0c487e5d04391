"""Asking the gateway to keep a request open, as a stream or a long poll."""

from collections import Counter
from collections.abc import Sequence

from django.http import HttpResponse
from rest_framework.authentication import BaseAuthentication

from api.shared.auth import BearerToken, StreamTicket
from api.shared.endpoint import Endpoint
from finalcard.common import limits, problems
from finalcard.common.feeds import HELD, HOLD, Feed, Hold

EVENT_STREAM = "text/event-stream"


def hold(endpoint: Endpoint, feed: Feed, wait: float | None = None) -> None:
    player, origin = str(endpoint.player_id or ""), endpoint.origin
    environ = endpoint.request.META
    held: Counter[str] = environ.get(HELD, Counter())
    limits.require_room(limits.OPEN_STREAMS, lambda: held[player], lambda: held[origin], origin)
    feed.token_id = caller.token_id if (caller := endpoint.caller_or_none) else None
    environ[HOLD] = Hold(feed, (player, origin) if player else (origin,), wait)


class StreamEndpoint(Endpoint):
    authentication_classes: Sequence[type[BaseAuthentication]] = (StreamTicket, BearerToken)

    def resume_from(self, after: int) -> int:
        last = self.request.META.get("HTTP_LAST_EVENT_ID", "").strip()
        if last and not (last.isascii() and last.isdigit() and len(last) < 10):
            raise problems.invalid("Last-Event-ID", "It must be the id of a message.")
        return int(last) if last else after

    def stream(self, feed: Feed) -> HttpResponse:
        response = HttpResponse(feed.read(), EVENT_STREAM)
        hold(self, feed)
        response["X-Accel-Buffering"] = "no"  # nginx would otherwise hold messages back
        return response
