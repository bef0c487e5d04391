"""What an object's `type` says about its other fields."""

from api.schema.declared import ENUMS, Schema, enum, object_of, ref
from finalcard.rooms import history

_PLAYER = {"player": ref("PlayerName")}
_ROOM_DATA: dict[str, Schema] = {
    history.CHAT: _PLAYER | {"text": {"type": "string"}},
    history.REMATCH_CHANGED: _PLAYER,
    history.MATCH_STARTED: {"match": {"type": "string", "format": "uuid"}},
    **dict.fromkeys(
        (history.JOINED, history.RENAMED, history.LEFT, history.REMOVED, history.HOST_CHANGED),
        _PLAYER,
    ),
}
_MOVES = {kind: {"card": ref("Card")} if kind == "play" else {} for kind in ENUMS["MoveType"]}

# For each schema, the fields that each of its types is sure to have.
CASES: dict[str, dict[str, Schema]] = {
    "Command": _MOVES,
    "LegalMove": _MOVES,
    "RoomEvent": {
        kind: {"data": object_of(_ROOM_DATA[kind], {})} if kind in _ROOM_DATA else {}
        for kind in history.EVENT_TYPES
    },
}


def by_type(schema: Schema, cases: dict[str, Schema]) -> Schema:
    """Under `allOf`: TypeScript narrows on it, and a generator of classes still makes just one."""
    choices = [object_of({"type": enum((kind,)), **fields}, {}) for kind, fields in cases.items()]
    return schema | {"allOf": [{"oneOf": choices}]}
