"""An alert as it is sent, on a stream or to a webhook."""

from collections.abc import Collection, Mapping
from typing import Annotated, Any, NamedTuple, TypedDict
from uuid import UUID

import orjson

from finalcard.engine.declaring import OneOf, Time
from finalcard.matches import alerts
from finalcard.matches.models import Match


class MatchStartedAlert(alerts.Seated):
    room: Annotated[str | None, "Its code."]


class ForApp(TypedDict):
    """What an app is told besides."""

    player: Annotated[str, "The app's own id for the player."]
    metadata: Annotated[Any, "Whatever the app gave the match, or null."]


class Payload(TypedDict):  # a webhook's body
    type: Annotated[str, OneOf(alerts.TYPES)]
    timestamp: Time
    data: dict[str, Any]


SHAPES: dict[str, type] = {
    alerts.TURN: alerts.TurnAlert,
    alerts.MATCH_STARTED: MatchStartedAlert,
    alerts.MATCH_ENDED: alerts.MatchEndedAlert,
    alerts.RULING: alerts.RulingAlert,
}


class About(NamedTuple):
    """What a message says of a match that the match itself does not know."""

    room: str | None = None
    metadata: orjson.Fragment | None = None


def about(match_ids: Collection[UUID], listener: UUID) -> dict[UUID, About]:
    """Metadata is only for the app that gave it."""
    columns = ("id", "room_link__code", "metadata", "creator_id")
    rows = Match.objects.filter(id__in=match_ids).values_list(*columns) if match_ids else ()
    return {
        match_id: About(
            room, orjson.Fragment(metadata) if metadata and creator == listener else None
        )
        for match_id, room, metadata, creator in rows
    }


def for_player(kind: str, data: Mapping[str, Any], match: About) -> Mapping[str, Any]:
    if kind == alerts.MATCH_STARTED:
        return MatchStartedAlert(match=data["match"], seats=data["seats"], room=match.room)
    return data


def for_app(kind: str, data: Mapping[str, Any], match: About, ref: str) -> dict[str, Any]:
    return {**for_player(kind, data, match), **ForApp(player=ref, metadata=match.metadata)}
