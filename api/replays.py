"""Looking back over a match: frames and rounds."""

from uuid import UUID

from django.http import HttpResponse
from django.utils.decorators import method_decorator
from django.views.decorators.gzip import gzip_page
from drf_spectacular.utils import PolymorphicProxySerializer, extend_schema
from rest_framework.request import Request

from api import shapes
from api.endpoint import answer, routes
from api.fields import Integer, Shape
from api.matches import MatchEndpoint
from api.paging import list_of, listed, url_with
from finalcard.common import problems
from replays import timeline

FRAMES_PER_PAGE = 500

ReplayQuery = type(
    "ReplayQuery",
    (shapes.SeatQuery,),
    {
        "at": Integer(1, required=False, help_text="One frame. The default is the latest."),
        "from": Integer(1, required=False, help_text="Or a list of frames, from this `seq`..."),
        "to": Integer(1, required=False, help_text="...to this one, or to the end."),
    },
)


class Frame(Shape):
    event = shapes.EventField()
    view = shapes.View()


class Replay(MatchEndpoint):
    @extend_schema(
        "replay_match",
        [ReplayQuery],
        responses=PolymorphicProxySerializer("Replay", [shapes.View, list_of(Frame)], None),
    )
    @method_decorator(gzip_page)
    def get(self, request: Request, id: UUID) -> HttpResponse:
        """The view as it was after one event; or, with `from` or `to`, up to 500 events and views.

        `legal` is empty between the events of one command.
        """
        asked = self.query(ReplayQuery)
        match, viewer = self.look(id, asked["seat"])
        latest = match.state.version
        if "from" not in asked and "to" not in asked:
            at = asked.get("at", latest)
            if at > latest:
                raise problems.invalid("at", f"This match has events 1 to {latest}.")
            [frame] = timeline.stored_frames(match, viewer, self.player_id, at, at)
            return answer(frame["view"])
        if "at" in asked:
            raise problems.invalid("at", "Ask for one frame with `at`, or a range, not both.")
        first, wanted = asked.get("from", 1), min(asked.get("to", latest), latest)
        last = min(wanted, first + FRAMES_PER_PAGE - 1)
        frames = timeline.stored_frames(match, viewer, self.player_id, first, last)
        return listed(frames, url_with(request, **{"from": last + 1}) if last < wanted else None)


class Rounds(MatchEndpoint):
    @extend_schema("list_rounds", responses=list_of(shapes.Round))
    def get(self, request: Request, id: UUID) -> HttpResponse:
        """Each round's range of `seq`, and once it has ended its winner, points and final hands."""
        match, _viewer = self.look(id, self.query(shapes.SeatQuery)["seat"])
        return listed(timeline.rounds(match))


urlpatterns = routes(("matches/<uuid:id>/replay", Replay), ("matches/<uuid:id>/rounds", Rounds))
