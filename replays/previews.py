"""What a chat app shows for a replay's link. It knows only what a stranger may."""

import hashlib
from typing import NamedTuple
from urllib.parse import urlencode
from uuid import UUID

from django.http import HttpRequest

from finalcard.common import db
from finalcard.common.problems import Problem
from finalcard.engine.view import View
from finalcard.matches import access, snapshots, viewing
from finalcard.serving import optional_reads
from finalcard.words import captions
from replays import pictures


class Preview(NamedTuple):
    title: str
    description: str
    url: str
    image: str | None = None
    size: tuple[int, int] = (pictures.WIDTH, pictures.HEIGHT)


def of_link(request: HttpRequest, match_id: UUID) -> Preview:
    """The same for a match that is running, sealed or unknown, as when the database is slow."""
    page = request.build_absolute_uri(f"/replays/{match_id}")
    view = optional_reads.attempt(request.META, lambda: _open_view(match_id))
    if view is None:
        return Preview("A match of Final Card", "Open the link to watch it, move by move.", page)
    moment = _moment(request, view)
    title, description = captions.title(view), captions.description(view)
    # Chat apps keep a picture by its address, so a void or an erasure must change the address.
    edition = hashlib.sha256(f"{title} {description}".encode()).hexdigest()[:12]
    image = f"/api/v1/matches/{match_id}/table.png?{urlencode(moment | {'v': edition})}"
    url = f"{page}?{urlencode(moment)}" if moment else page
    return Preview(title, description, url, request.build_absolute_uri(image))


def _open_view(match_id: UUID) -> View | None:
    try:
        match = snapshots.load(match_id)
        access.require_open(match, "Its preview")
    except (Problem, *db.DATABASE_AWAY, *snapshots.DAMAGED_LOG):
        return None
    return viewing.view(match, access.viewer_for(match, None, access.SPECTATOR), None)


def _moment(request: HttpRequest, view: View) -> dict[str, str]:
    """The link's own `at` and `seat`, where the match has them."""
    at, seat = request.GET.get("at", ""), request.GET.get("seat", "")
    moment = {}
    if at.isdecimal() and len(at) < 10 and 1 <= int(at) <= view["version"]:
        moment["at"] = str(int(at))
    if seat in ("all", "none", *map(str, range(len(view["seats"])))):
        moment["seat"] = seat
    return moment
