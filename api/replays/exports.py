"""Open matches in bulk, one export a line."""

from collections.abc import Iterable, Mapping
from typing import Any
from uuid import UUID

from django.db.models import F, QuerySet
from django.http import HttpResponse
from django.utils.decorators import method_decorator
from django.views.decorators.gzip import gzip_page
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework.request import Request

from api.daily.routes import DATE, day_named
from api.records.routes import MatchesQuery
from api.shared.endpoint import Endpoint, routes
from api.shared.fields import Moment
from api.shared.paging import page_asked, url_after
from finalcard.common import keyset, limits, problems
from finalcard.daily import attempts, days
from finalcard.matches.models import Match
from finalcard.records import history
from finalcard.serving.lanes import Lane
from finalcard.tournaments import entries
from replays import export

# Some generators of clients drop an answer whose only type is the first.
NDJSON, TEXT = "application/x-ndjson", "text/plain"
_LINES = {(200, NDJSON): str, (200, TEXT): str}

_LINK = OpenApiParameter(
    "Link",
    str,
    OpenApiParameter.HEADER,
    description='`<URL>; rel="next"`, if there is another page.',
    response=[200],
)


class ExportsQuery(MatchesQuery):
    opened_since = Moment(
        required=False, help_text="Opened at or after this time. Use it to fetch what is new."
    )


class MyExports(Endpoint):
    open_to_banned = ("GET",)
    lanes = {"GET": Lane.BULKY}

    @extend_schema("export_my_matches", [ExportsQuery, _LINK], responses=_LINES)
    @method_decorator(gzip_page)
    def get(self, request: Request) -> HttpResponse:
        """The open matches that you sat at or created, newest first. A line is an `ExportFile`."""
        player = self.caller.id
        sources = (history.matches_of(player), history.created_by(player))
        return _page(request, sources, self.query(ExportsQuery))


class DayExports(Endpoint):
    open_methods = ("GET",)
    lanes = {"GET": Lane.BULKY}

    @extend_schema("export_day", [DATE, ExportsQuery, _LINK], responses=_LINES)
    @method_decorator(gzip_page)
    def get(self, request: Request, date: str) -> HttpResponse:
        """Every ended attempt at a past day, newest first. A line is an `ExportFile`."""
        day = days.find(day_named(date)).date
        if not days.has_ended(day):
            raise problems.forbidden("A day's matches are sealed until it ends in UTC.", "sealed")
        rows = attempts.visible(day, None).select_related(None)
        return _page(request, [rows], self.query(ExportsQuery))


class TournamentExports(Endpoint):
    open_methods = ("GET",)
    lanes = {"GET": Lane.BULKY}

    @extend_schema("export_tournament", [ExportsQuery, _LINK], responses=_LINES)
    @method_decorator(gzip_page)
    def get(self, request: Request, id: UUID) -> HttpResponse:
        """Its ended matches, newest first. A line is an `ExportFile`."""
        rows = Match.objects.filter(fixture__tournament=entries.find(id)).annotate(match_id=F("id"))
        return _page(request, [rows], self.query(ExportsQuery))


def _page(
    request: Request, sources: Iterable[QuerySet[Any]], asked: Mapping[str, Any]
) -> HttpResponse:
    after, limit = page_asked(request, history.ORDER)
    # Each source is read along its own index, where one query with an OR would use neither.
    started = {
        row.match_id: row.created_at
        for rows in sources
        for row in keyset.beyond(
            history.open_only(history.narrowed(rows, asked), asked.get("opened_since")),
            history.ORDER,
            after,
            limit,
        )
    }
    waiting = sorted(sorted(started), key=started.__getitem__, reverse=True)
    lines, size = [], 0
    for match_id in waiting[:limit]:
        lines.append(export.as_line(match_id))
        size += len(lines[-1])
        if size >= limits.EXPORTS_PAGE_BYTES:
            break
    response = HttpResponse(b"".join(lines), request.get_preferred_type([NDJSON, TEXT]) or NDJSON)
    if len(lines) < len(waiting):
        following = url_after(request, history.ORDER, [started[match_id], match_id])
        response["Link"] = f'<{following}>; rel="next"'
    return response


urlpatterns = routes(
    ("me/exports", MyExports),
    ("daily/<str:date>/exports", DayExports),
    ("tournaments/<uuid:id>/exports", TournamentExports),
)
