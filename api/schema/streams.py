"""The types of the streams' messages."""

from api.schema import alerts
from api.schema.declared import Schema, components, enum, object_of, ref
from api.shared.holding import EVENT_STREAM
from api.tournaments.alerts import TOURNAMENT, TournamentAlert
from finalcard.invites.viewing import ShownInvite
from finalcard.matches.alerts import INVITED
from finalcard.rooms.viewing import ShownRoomEvent

# For each stream, the name of its messages' type, and the schema of their `data` by their `event`.
MESSAGES = {
    "stream_match": ("MatchMessage", {"message": "Event", "view": "View"}),
    "stream_room": ("RoomMessage", {"message": "RoomEvent", "room": "Room"}),
    "stream_me": (
        "MyMessage",
        alerts.MINE | {TOURNAMENT: TournamentAlert.__name__, INVITED: "Invite"},
    ),
    "stream_app": ("AppMessage", alerts.OF_APPS),
}
_LAST_EVENT_ID = {
    "in": "header",
    "name": "Last-Event-ID",
    "description": "The `id` of the last message that you have. It takes the place of `after`.",
    "schema": {"type": "string", "pattern": "^[0-9]{1,9}$"},
}


def schemas() -> Schema:
    return components(ShownRoomEvent, ShownInvite, TournamentAlert) | {
        name: {
            "description": "A Server-Sent Event's name, with its `data` parsed as JSON.",
            "oneOf": [
                object_of({"event": enum((event,)), "data": ref(data)}, {})
                | {"title": name + event.title().replace("_", "")}
                for event, data in kinds.items()
            ],
        }
        for name, kinds in MESSAGES.values()
    }


def describe(operation: Schema, response: Schema) -> None:
    name, kinds = MESSAGES[operation["operationId"]]
    if "message" in kinds:  # only those have an `id` to resume from
        operation.setdefault("parameters", []).append(_LAST_EVENT_ID)
    listed = "; ".join(f"`{event}`: `{data}`" for event, data in kinds.items())
    response["description"] = f"Each message is a `{name}`, typed by its `event`. {listed}."
    response["content"][EVENT_STREAM] = {
        # In OpenAPI 3.1 a schema is of the whole body, and a generated client would parse it so.
        "schema": {
            "type": "string",
            "contentMediaType": EVENT_STREAM,
            "contentSchema": {"type": "array", "items": ref(name)},
        },
        "x-messages": {event: ref(data) for event, data in kinds.items()},
    }
