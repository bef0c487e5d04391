"""What a chat app shows for a replay's link. It knows only what a stranger may."""

import hashlib
import unicodedata
from typing import NamedTuple
from urllib.parse import urlencode
from uuid import UUID

from django.http import HttpRequest

from finalcard.common import db
from finalcard.common.problems import Problem
from finalcard.engine.view import View
from finalcard.matches import access, snapshots, viewing
from finalcard.serving import optional_reads
from replays import captions, pictures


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
    title, description = _title(view), _description(view)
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


def _title(view: View) -> str:
    seat, words, detail, stand_in = captions.outcome(view)
    headline = words if seat is None else f"{_name(view, seat)} {words}"
    return f"{headline}: {detail[0].lower()}{detail[1:]}" + (stand_in and f", {stand_in}")


def _description(view: View) -> str:
    players = []
    for number, seat in enumerate(view["seats"]):
        notes = [
            view["options"]["teams"] and captions.team_name(number),
            seat["kind"] == "bot" and "bot",
            not view["voided"] and ("gave up" if seat.get("resigned") else f"{seat['score']} pts"),
            captions.stand_in(seat),
        ]
        noted = ", ".join(note for note in notes if note)
        players.append(f"{_name(view, number)} ({noted})" if noted else _name(view, number))
    return f"{', '.join(players)}. {captions.setting(view)}."


def _name(view: View, seat: int) -> str:
    """Isolated, if it could reorder the sentence around it."""
    name = view["seats"][seat]["name"]
    turns = any(unicodedata.bidirectional(letter) in ("R", "AL", "AN") for letter in name)
    return f"\u2068{name}\u2069" if turns else name
