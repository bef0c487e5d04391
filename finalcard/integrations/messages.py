"""An alert as it is sent, on a stream or to a webhook."""

from collections.abc import Collection
from typing import Any, NamedTuple
from uuid import UUID

from finalcard.matches import alerts
from finalcard.matches.models import Match


class About(NamedTuple):
    """What a message says of a match that the match itself does not know."""

    room: str | None = None
    metadata: Any = None


def about(match_ids: Collection[UUID], listener: UUID) -> dict[UUID, About]:
    """Metadata is only for the app that gave it."""
    columns = ("id", "room_link__code", "metadata", "creator_id")
    rows = Match.objects.filter(id__in=match_ids).values_list(*columns) if match_ids else ()
    return {
        match_id: About(room, metadata if creator == listener else None)
        for match_id, room, metadata, creator in rows
    }


def for_player(kind: str, data: dict[str, Any], match: About) -> dict[str, Any]:
    return data | {"room": match.room} if kind == alerts.MATCH_STARTED else data


def for_app(kind: str, data: dict[str, Any], match: About, ref: str) -> dict[str, Any]:
    return for_player(kind, data, match) | {"player": ref, "metadata": match.metadata}
