"""The name on the ledger's checkpoints, which changes whenever leaves may have been lost.

The first is `finalcard/LEDGER`. A later one is `finalcard/LEDGER/ID/after/EARLIER/SIZE/ROOT`, and
so names the checkpoint that it continues from. No two histories are ever signed under one name.
"""

import re
import secrets
from datetime import datetime
from typing import NamedTuple

from finalcard.common import db
from finalcard.ledger.checkpoints import Checkpoint
from finalcard.stack.ledger_origin import NEXT_ORIGIN

_CONTINUED = re.compile(
    r"(?P<name>(?P<first>finalcard/(?P<ledger>\w+))/(?P<at>[0-9]{8}T[0-9]{6}Z)-\w+)"
    r"/after/(?P<earlier>[\w-]+)/(?P<size>[0-9]{1,15})/(?P<root>[0-9a-f]{64})",
    re.ASCII,
)
# A standby has no place. It can only lag, so whatever it signs is a part of the same history.
_HERE = "ledger_place() || tableoid"
_CURRENT = f"SELECT origin, place <> {_HERE} FROM ledger_ledger"
_BEGIN = """
    INSERT INTO ledger_ledger (id, origin, place)
    VALUES (1, %(origin)s, ledger_place() || 'ledger_ledger'::regclass::oid)
    ON CONFLICT DO NOTHING
"""
_CONTINUE = (
    f"UPDATE ledger_ledger SET origin = {NEXT_ORIGIN}, place = {_HERE} WHERE place <> {_HERE}"
)


class Continuation(NamedTuple):
    at: datetime
    after: Checkpoint  # its origin is in short


def current() -> str:
    """Ask before adding a leaf, so that a new origin continues from what was brought back."""
    match db.query(_CURRENT):
        case [(origin, has_moved)] if not has_moved:
            return origin
        case []:
            db.query(_BEGIN, {"origin": f"finalcard/{secrets.token_hex(8)}"})
        case _:
            db.query(_CONTINUE)
    return db.query(_CURRENT)[0][0]


def first(origin: str) -> str:
    parts = _CONTINUED.fullmatch(origin)
    return parts["first"] if parts else origin


def in_short(origin: str) -> str:
    parts = _CONTINUED.fullmatch(origin)
    return parts["name"] if parts else origin


def continuation(origin: str) -> Continuation | None:
    if not (parts := _CONTINUED.fullmatch(origin)):
        return None
    earlier = parts["first"] + f"/{parts['earlier']}" * (parts["earlier"] != parts["ledger"])
    after = Checkpoint(earlier, int(parts["size"]), bytes.fromhex(parts["root"]))
    return Continuation(datetime.fromisoformat(parts["at"]), after)
