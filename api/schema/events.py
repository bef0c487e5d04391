"""The type of every event, in full and as a viewer gets it. Redaction says which fields differ."""

from typing import Any

from finalcard.engine import events as ev
from finalcard.engine.cards import CARDS, COLOURS
from finalcard.engine.commands import MOVE_TYPES, ORDER_TYPES, SENDERS
from finalcard.engine.drawing import DRAW_REASONS
from finalcard.engine.options import RULESETS, Options
from finalcard.engine.seating import ABANDON_REASONS, LEAVE_REASONS, RESTART_REASONS
from finalcard.engine.setup import LEVELS
from finalcard.engine.state import PHASES, STATUSES
from finalcard.engine.visibility import SHOWN, Shown

Schema = dict[str, Any]

ENUMS = {
    "Card": CARDS,
    "Colour": COLOURS,
    "Level": LEVELS,
    "MoveType": MOVE_TYPES,
    "Phase": PHASES,
    "RulesetName": tuple(RULESETS),
    "Sender": SENDERS,
    "Status": STATUSES,
}


def ref(name: str) -> Schema:
    return {"$ref": f"#/components/schemas/{name}"}


def _word(words: tuple[str, ...]) -> Schema:
    return {"type": "string", "enum": list(words)}


def _list(item: Schema) -> Schema:
    return {"type": "array", "items": item}


def _or_null(schema: Schema) -> Schema:
    return {"oneOf": [schema, {"type": "null"}]}


def _object(required: Schema, optional: Schema) -> Schema:
    return {"type": "object", "required": list(required), "properties": required | optional}


INT, BOOL, TEXT = {"type": "integer"}, {"type": "boolean"}, {"type": "string"}
CARD, COLOUR, INTS = ref("Card"), ref("Colour"), _list(INT)
CARD_LIST, HANDS, SEATS = _list(CARD), _list(_list(CARD)), _list(ref("SeatKind"))
# Not a `date-time`: a generated client would write it back differently, and break the hash.
HASHED_TIME = TEXT | {"description": "RFC 3339. It is hashed, so keep it exactly as it is."}

_ONLY_SOMETIMES = {"bluff"}
_EVENTS: dict[str, tuple[str, Schema]] = {
    ev.MATCH_STARTED: (
        "The rules and seats are fixed.",
        {
            "ruleset": ref("RulesetName"),
            "options": ref("StoredOptions"),
            "seats": SEATS,
            "seed_hash": TEXT,
            "practice": BOOL,
            "deck": CARD_LIST,
            "daily": _or_null({"type": "string", "format": "date"}),
            "parent": _or_null(ref("BranchPoint")),
            "bot_delay_ms": INT,
            "rules_version": INT,
            "bots_version": INT,
        },
    ),
    ev.ROUND_DEALT: (
        "Hands are dealt and the starter is turned. `returned` are the wilds that came up first.",
        {
            "round": INT,
            "first": INT,
            "hands": HANDS,
            "counts": INTS,
            "top": CARD,
            "colour": COLOUR,
            "pile": CARD_LIST,
            "draw_pile": INT,
            "returned": CARD_LIST,
            "shuffles": INT,
        },
    ),
    ev.TURN_STARTED: ("A turn, and its clock, begins.", {"seat": INT, "phase": ref("Phase")}),
    ev.TURN_SKIPPED: ("A seat misses its turn.", {"seat": INT}),
    ev.TURN_PASSED: (
        "A seat passes. `passes` counts those in a row that lead to a blocked round.",
        {"seat": INT, "passes": INT},
    ),
    ev.CARD_PLAYED: (
        "A card lands. `bluff` comes with a Wild Draw Four that can be challenged.",
        {"seat": INT, "card": CARD, "colour": COLOUR, "jump_in": BOOL, "bluff": BOOL},
    ),
    ev.CARDS_DRAWN: (
        "A seat draws. A reshuffle splits one draw into two of these.",
        {"seat": INT, "count": INT, "cards": CARD_LIST, "reason": _word(DRAW_REASONS)},
    ),
    ev.DRAWN_CARD_FITTED: ("The phase becomes `drawn`.", {"seat": INT, "card": CARD}),
    ev.PILE_RESHUFFLED: (
        "The discards under the top card become the draw pile.",
        {"pile": CARD_LIST, "draw_pile": INT, "shuffles": INT},
    ),
    ev.DIRECTION_REVERSED: ("Play turns round.", {"direction": INT}),
    ev.DEBT_RAISED: ("A seat owes `debt` cards.", {"seat": INT, "added": INT, "debt": INT}),
    ev.DEBT_SETTLED: (
        "The debt is gone. What could not be drawn is forgiven.",
        {"seat": INT, "paid": INT, "forgiven": INT},
    ),
    ev.CHALLENGE_DECIDED: (
        "A Wild Draw Four is challenged; `upheld` if it was a bluff.",
        {"seat": INT, "accused": INT, "upheld": BOOL},
    ),
    ev.HANDS_SWAPPED: (
        "A 7 swaps two hands. `hands` are as they now are.",
        {"seat": INT, "target": INT, "hands": HANDS, "counts": INTS},
    ),
    ev.HANDS_ROTATED: (
        "A 0 moves every hand on. `hands` are as they now are.",
        {"seat": INT, "direction": INT, "hands": HANDS, "counts": INTS},
    ),
    ev.CALL_OMITTED: ("A seat is down to one card and is uncalled.", {"seat": INT}),
    ev.CALL_MADE: ("A seat calls Final Card.", {"seat": INT, "automatic": BOOL}),
    ev.SEAT_CAUGHT: ("An uncalled seat is caught.", {"seat": INT, "catcher": INT}),
    ev.ROUND_ENDED: (
        "A round is scored, and every hand is shown.",
        {
            "round": INT,
            "winner": INT,
            "winners": INTS,
            "blocked": BOOL,
            "points": INT,
            "hands": HANDS,
            "scores": INTS,
        },
    ),
    ev.MATCH_FINISHED: ("The match is won.", {"winners": INTS, "scores": INTS}),
    ev.MATCH_ABANDONED: (
        "The match ends with no winner.",
        {"reason": _word(ABANDON_REASONS), "losers": INTS},
    ),
    ev.SEAT_LEFT: ("A bot takes a person's seat.", {"seat": INT, "reason": _word(LEAVE_REASONS)}),
    ev.SEAT_RETURNED: ("A person takes their seat back.", {"seat": INT}),
    ev.SEAT_TAKEN: ("A branch parts from its parent.", {"seat": INT, "seats": SEATS}),
    ev.CLOCK_RESTARTED: (
        "The turn timer starts afresh.",
        {"seat": INT, "reason": _word(RESTART_REASONS)},
    ),
}


def schemas(options: Schema) -> Schema:
    """`options` is the schema of a view's options."""
    found: Schema = {name: _word(words) for name, words in ENUMS.items()}
    found["SeatKind"] = _object({"kind": _word(("human", "bot"))}, {"level": ref("Level")})
    found["StoredOptions"] = options | {
        "required": list(Options().as_stored()),
        "description": "An option from a later release is left out unless the match sets it.",
    }
    found["StoredCommand"] = _object(
        {"type": _word(("start", *MOVE_TYPES, *ORDER_TYPES))},
        {"seat": INT, "card": CARD, "colour": COLOUR, "target": INT, "call": BOOL}
        | {"reason": TEXT, "level": ref("Level")},
    ) | {"description": "Kept, with its sender in `by`, in the first event that it caused."}
    for prefix, full in (("", False), ("Full", True)):
        names = {kind: prefix + kind.title().replace("_", "") for kind in _EVENTS}
        found |= {name: _event(kind, full) for kind, name in names.items()}
        found[f"{prefix}Event"] = {
            "oneOf": [ref(name) for name in names.values()],
            "discriminator": {
                "propertyName": "type",
                "mapping": {kind: ref(name)["$ref"] for kind, name in names.items()},
            },
        }
    return found


def _event(kind: str, full: bool) -> Schema:
    meaning, fields = _EVENTS[kind]
    always: Schema = {"v": INT}
    sometimes: Schema = {"command": ref("StoredCommand"), "by": ref("Sender")}
    for name, schema in fields.items():
        shown = Shown.ALWAYS if full and name not in _ONLY_SOMETIMES else SHOWN[kind].get(name)
        if shown is Shown.ALWAYS:
            always[name] = schema
        elif shown is Shown.BY_SEAT:
            always[name] = _list(_or_null(CARD_LIST)) | {"description": f"Sent as {shown.value}."}
        else:
            to_whom = shown.value if shown else "only with `seat=all`, and in the export"
            sometimes[name] = schema | {"description": f"Sent {to_whom}."}
    envelope = {
        "seq": INT,
        "type": _word((kind,)),
        "at": HASHED_TIME if full else {"type": "string", "format": "date-time"},
        "data": _object(always, sometimes),
    }
    return _object(envelope | ({"hash": TEXT} if full else {}), {}) | {"description": meaning}
