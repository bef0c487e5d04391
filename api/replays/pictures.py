"""A picture of the table, for chat bots and for the previews of links."""

from uuid import UUID

from django.http import HttpResponse, HttpResponseNotModified
from django.utils.http import parse_etags
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework.request import Request

from api.matches.routes import MatchEndpoint
from api.shared import shapes
from api.shared.endpoint import routes
from api.shared.fields import Integer
from finalcard.common import limits
from finalcard.serving.lanes import Lane
from replays import timeline

PNG = "image/png"
BYTES = "application/octet-stream"  # for generators of clients that know no kind of image

_HEADERS = [
    OpenApiParameter("If-None-Match", str, OpenApiParameter.HEADER, description="An `ETag`."),
    OpenApiParameter(
        "ETag",
        str,
        OpenApiParameter.HEADER,
        description="Changes whenever the picture does.",
        response=[200, 304],
    ),
]


class PictureQuery(shapes.SeatQuery):
    at = Integer(1, required=False, help_text="After this event. The default is the latest.")


class TablePicture(MatchEndpoint):
    lanes = {"GET": Lane.COSTLY}

    @extend_schema(
        "picture_table",
        [PictureQuery, *_HEADERS],
        responses={(200, PNG): OpenApiTypes.BINARY, (200, BYTES): OpenApiTypes.BINARY, 304: None},
    )
    def get(self, request: Request, id: UUID) -> HttpResponse:
        """What `/replay` shows this viewer, as a picture of 1200 by 630 pixels.

        The same position and names give the same bytes. They are labelled `image/png`, unless
        `Accept` is `application/octet-stream`.
        """
        from replays.pictures import table  # noqa: PLC0415 - only the pool needs its libraries

        asked = self.query(PictureQuery)
        match, viewer = self.look(id, asked["seat"])
        view = timeline.stored_view(match, viewer, self.player_id, asked.get("at"))
        drawing = table.drawing(view)
        tag = f'"{table.fingerprint(drawing)}"'
        # Asked about at each use, since a rename, an erasure or a void changes even an old frame.
        headers = {
            "ETag": tag,
            "Cache-Control": "private, no-cache",
            "Vary": "Accept, Authorization, Finalcard-Player",
        }
        known = parse_etags(request.META.get("HTTP_IF_NONE_MATCH", ""))
        if {tag, f"W/{tag}", "*"}.intersection(known):
            return HttpResponseNotModified(headers=headers)
        limits.spend(limits.PICTURES, self.origin)
        picture = table.png(drawing)
        kind = BYTES if request.META.get("HTTP_ACCEPT") == BYTES else PNG
        return HttpResponse(picture, kind, headers=headers | {"Content-Length": str(len(picture))})


urlpatterns = routes(("matches/<uuid:id>/table.png", TablePicture))
