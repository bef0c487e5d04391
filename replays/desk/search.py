"""Finding matches. Every query reads a short run of an index, however many matches there are."""

import re
import unicodedata
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, date, datetime, time
from typing import Any, NamedTuple
from uuid import UUID

from django.db.models import QuerySet, Value
from django.db.models.functions import Collate, Lower

from finalcard.common import keyset
from finalcard.matches.models import Match, Seat
from finalcard.players import usernames
from finalcard.players.models import Player
from finalcard.rooms import codes
from finalcard.rooms.models import RoomMatch
from replays.desk import paging
from replays.desk.models import Dispute
from replays.desk.paging import Cursor

NAMESAKES, SUGGESTIONS = 10, 8
_NAME = Collate(Lower("name"), "C")  # as the indexes have it
_ID = re.compile(r"[0-9a-f]{8}(-?[0-9a-f]{4}){3}-?[0-9a-f]{12}", re.IGNORECASE)


class Found(NamedTuple):
    matches: list[Match]
    next: Cursor | None


def find(text: str = "", day: date | None = None, cursor: Cursor | None = None) -> Found:
    """Newest first. `text` is an id, a link, a name, a username, a room code or a date."""
    text = _tidied(text)
    if day is None and re.fullmatch(r"\d{4}-\d\d-\d\d", text):
        with suppress(ValueError):
            day, text = date.fromisoformat(text), ""
    found: set[tuple[datetime, UUID]] = set()
    for rows, key in _sources(text):
        if day:
            ends = [datetime.combine(day, end, UTC) for end in (time.min, time.max)]
            rows = rows.filter(created_at__range=ends)
        rows = rows.values_list("created_at", key).distinct()
        found.update(keyset.beyond(rows, ("-created_at", f"-{key}"), cursor, paging.PAGE_SIZE))
    newest = map(Cursor._make, sorted(found, reverse=True))
    page, last = keyset.split(newest, paging.NEWEST_FIRST, paging.PAGE_SIZE)
    matches = Match.objects.prefetch_related("seats").in_bulk([row.id for row in page])
    return Found([matches[row.id] for row in page], Cursor(*last) if last else None)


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


def _sources(text: str) -> Iterator[tuple[QuerySet[Any], str]]:
    """Rows that have their match's `created_at`, and the column that holds its id."""
    if not text:
        yield Match.objects.all(), "id"
    elif written := _ID.search(text):
        given = UUID(written[0])
        disputed = Dispute.objects.filter(id=given).values_list("match_id", flat=True)
        yield Match.objects.filter(id__in=[given, *disputed]), "id"
        yield Seat.objects.filter(player_id=given), "match_id"
    else:
        yield _named_seats().filter(key=Lower(Value(text))), "match_id"
        for player in _players(text):
            yield Seat.objects.filter(player_id=player), "match_id"
        if code := codes.read_code(text):
            played = RoomMatch.objects.filter(code=code).values_list("match_id", flat=True)
            yield Match.objects.filter(id__in=list(played)), "id"


def _players(text: str) -> set[UUID]:
    """The account, and the newest players who have the name now but may not have had it then."""
    players = Player.objects.values_list("id", flat=True)
    named = players.alias(key=_NAME).filter(key=Lower(Value(text))).order_by("-created_at")
    user = usernames.find(text)
    return {*(players.filter(user=user) if user else ()), *named[:NAMESAKES]}


def _named_seats() -> QuerySet[Any]:
    return Seat.objects.filter(player__isnull=False).annotate(key=_NAME)


def _tidied(text: str) -> str:
    return " ".join(unicodedata.normalize("NFC", text).split())
