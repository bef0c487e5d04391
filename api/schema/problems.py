"""Every problem that the API answers with. A test holds `CODES` to the source."""

from api.schema.declared import Schema, enum, ref
from finalcard.common.problems import PROBLEM_JSON
from finalcard.engine.refusals import REFUSAL_CODES

CODES: dict[int, tuple[str, ...]] = {
    400: ("invalid",),
    401: ("unauthenticated",),
    403: ("not_your_seat", "sealed", "banned", "muted", "forbidden"),
    404: ("not_found",),
    405: ("method_not_allowed",),
    408: ("too_slow",),
    409: (
        *REFUSAL_CODES,
        "already_appealed",
        "already_signed_up",
        "entropy_given",
        "host_present",
        "invites_off",
        "match_running",
        "nothing_to_appeal",
        "room_changed",
        "room_full",
        "room_locked",
        "stale_commitment",
        "too_few_entrants",
        "too_many_tokens",
        "tournament_finished",
        "tournament_full",
        "tournament_started",
    ),
    413: ("too_large",),
    422: ("idempotency_key_reused",),
    429: ("throttled",),
    500: ("internal_error",),
    503: ("unavailable",),
}
_OF_READS = (400, 401, 403, 404, 413, 429, 503)
_OF_WRITES = (*_OF_READS, 408, 409, 422)
_WAITS = (429, 503)
_NOTES = {
    400: "`errors` lists the causes by field.",
    408: "The body stopped arriving.",
    409: "Nothing changed. A move gets the first code that applies.",
    **dict.fromkeys(_WAITS, "Wait for `Retry-After` seconds."),
}
_RETRY_AFTER = {
    "description": "Seconds to wait before sending the request again.",
    "required": True,
    "schema": {"type": "integer", "minimum": 1},
}

PROBLEM_CODE = enum(tuple(code for codes in CODES.values() for code in codes))
PROBLEM: Schema = {
    "type": "object",
    "required": ["type", "title", "status", "code", "detail"],
    "properties": {
        "type": {"type": "string"},
        "title": {"type": "string"},
        "status": {"type": "integer"},
        "code": ref("ProblemCode") | {"description": "Stable, and the thing to branch on."},
        "detail": {"type": "string", "description": "In a player's words."},
        "errors": {
            "type": "object",
            "additionalProperties": {"type": "array", "items": {"type": "string"}},
        },
        "version": {"type": "integer", "description": "With a refused move."},
        "legal": {"type": "array", "items": ref("LegalMove")},
        "labels": {"type": "array", "items": {"type": "string"}, "description": "With `words`."},
        "reason": {"type": "string", "description": "With `banned` and `muted`."},
        "until": {
            "type": ["string", "null"],
            "format": "date-time",
            "description": "With `banned` and `muted`. Null is for good.",
        },
        "player": {"type": "string", "description": "The `REF` that an app cannot seat: `banned`."},
    },
}


def responses(method: str) -> Schema:
    return {
        str(status): _response(status) for status in (_OF_READS if method == "get" else _OF_WRITES)
    }


def _response(status: int) -> Schema:
    codes = ", ".join(f"`{code}`" for code in CODES[status])
    return {
        "description": f"{codes}. {_NOTES.get(status, '')}".rstrip(),
        "content": {PROBLEM_JSON: {"schema": ref("Problem")}},
    } | ({"headers": {"Retry-After": _RETRY_AFTER}} if status in _WAITS else {})
