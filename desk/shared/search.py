"""Finding matches and players. Every query reads a short run of an index."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from contextlib import suppress
from datetime import UTC, date, datetime, time
from typing import Any, NamedTuple
from uuid import UUID

from django.db.models import Q, QuerySet, Value
from django.db.models.functions import Collate, Lower

from desk.models import Case, FormerName, Report
from desk.shared import paging
from desk.shared.paging import Cursor
from finalcard.common import keyset
from finalcard.matches.models import Match, Seat
from finalcard.players import usernames
from finalcard.players.models import Player
from finalcard.rooms import codes
from finalcard.rooms.models import RoomMatch

NAMESAKES, SEATS_OF_A_NAME, SUGGESTIONS = 10, 200, 8
_NAME = Collate(Lower("name"), "C")  # as the indexes have it
_ID = re.compile(r"[0-9a-f]{8}(-?[0-9a-f]{4}){3}-?[0-9a-f]{12}", re.IGNORECASE)
# The start of an id, alone or as the desk and the rankings write it.
_SHORT_ID = re.compile(
    r"(?:(?:case on )?match |@?player#)?([0-9a-f]{8}[-0-9a-f]{0,27})", re.IGNORECASE
)

Source = tuple[QuerySet[Any], str]  # rows that have their match's `created_at`, and its id's column


class Found(NamedTuple):
    matches: list[Match]
    next: Cursor | None


def find(text: str = "", day: date | None = None, cursor: Cursor | None = None) -> Found:
    """Newest first. `text` is an id, a link, a name, a username, a room code or a date."""
    text = _tidied(text)
    if day is None and re.fullmatch(r"\d{4}-\d\d-\d\d", text):
        with suppress(ValueError):
            day, text = date.fromisoformat(text), ""
    sources = _sources(text)
    return _newest(_on_day(sources, day) if day else sources, cursor)


def find_played_by(player: UUID, cursor: Cursor | None) -> Found:
    return _newest([(Seat.objects.filter(player_id=player), "match_id")], cursor)


def players(text: str) -> set[UUID]:
    """By id, by username, or by a name that they have or have had: the newest of each name."""
    text = _tidied(text)
    if ids := _ids_meant(text):
        found = set(Player.objects.filter(id__range=ids).values_list("id", flat=True))
        if found or _ID.search(text):
            return found
    seats = _named_seats().filter(key=Lower(Value(text))).order_by("-created_at")
    return _called(text) | set(seats.values_list("player_id", flat=True)[:SEATS_OF_A_NAME])


def names_beginning(text: str) -> list[str]:
    """A few other names to try. Each is one step down the index, past any number of namesakes."""
    start = _tidied(text).lower()
    seats, names, after = _named_seats().order_by("key"), list[str](), start
    while start and len(names) < SUGGESTIONS:
        row = seats.filter(key__gt=after).values_list("key", "name").first()
        if row is None or not row[0].startswith(start):
            break
        after = row[0]
        names.append(row[1])
    return names


def _newest(sources: Iterable[Source], cursor: Cursor | None) -> Found:
    found: set[tuple[datetime, UUID]] = set()
    for rows, key in sources:
        rows = rows.values_list("created_at", key).distinct()
        found.update(keyset.beyond(rows, ("-created_at", f"-{key}"), cursor, paging.PAGE_SIZE))
    newest = map(Cursor._make, sorted(found, reverse=True))
    page, last = keyset.split(newest, paging.NEWEST_FIRST, paging.PAGE_SIZE)
    matches = Match.objects.prefetch_related("seats").in_bulk([row.id for row in page])
    return Found([matches[row.id] for row in page], Cursor(*last) if last else None)


def _on_day(sources: Iterable[Source], day: date) -> Iterator[Source]:
    """Those that began that day, ended that day, or were played with its Daily Match's deal."""
    ends = [datetime.combine(day, end, UTC) for end in (time.min, time.max)]
    for rows, key in sources:
        of_match = "" if rows.model is Match else "match__"
        for way in (
            Q(created_at__range=ends),
            Q((f"{of_match}ended_at__range", ends)),
            Q((f"{of_match}daily", day)),
        ):
            yield rows.filter(way), key


def _sources(text: str) -> Iterator[Source]:
    if not text:
        yield Match.objects.all(), "id"
        return
    if ids := _ids_meant(text):
        yield Match.objects.filter(id__range=ids), "id"
        for rows in (Case.objects, Report.objects):
            about = rows.filter(id__range=ids).values_list("match_id", flat=True)
            yield Match.objects.filter(id__in=list(about)), "id"
        for player in Player.objects.filter(id__range=ids).values_list("id", flat=True):
            yield Seat.objects.filter(player_id=player), "match_id"
    if _ID.search(text):
        return
    for name in _spellings(text):
        yield _named_seats().filter(key=Lower(Value(name))), "match_id"
    for player in _called(text):
        yield Seat.objects.filter(player_id=player), "match_id"
    if code := codes.read_code(text):
        played = RoomMatch.objects.filter(code=code).values_list("match_id", flat=True)
        yield Match.objects.filter(id__in=list(played)), "id"


def _ids_meant(text: str) -> tuple[UUID, UUID] | None:
    """The first and the last that `text` could stand for."""
    if written := _ID.search(text):
        return UUID(written[0]), UUID(written[0])
    if short := _SHORT_ID.fullmatch(text):
        start = short[1].replace("-", "")[:32]
        return UUID(start.ljust(32, "0")), UUID(start.ljust(32, "f"))
    return None


def _called(text: str) -> set[UUID]:
    """The account, and the newest players who have the name now, or had it until it was reset."""
    found: set[UUID] = set()
    for name in _spellings(text):
        key, everyone = Lower(Value(name)), Player.objects.values_list("id", flat=True)
        found.update(everyone.alias(key=_NAME).filter(key=key).order_by("-created_at")[:NAMESAKES])
        reset = FormerName.objects.alias(key=_NAME).filter(key=key)
        found.update(reset.values_list("player_id", flat=True)[:NAMESAKES])
        if user := usernames.find(name):
            found.update(everyone.filter(user=user))
    return found


def _spellings(text: str) -> set[str]:
    """Pages write a username after an `@`, and one may also begin with its own."""
    return {text, text.removeprefix("@")}


def _named_seats() -> QuerySet[Any]:
    return Seat.objects.filter(player__isnull=False).annotate(key=_NAME)


def _tidied(text: str) -> str:
    return " ".join(unicodedata.normalize("NFC", text).split())
