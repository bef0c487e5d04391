"""Refuses a signing key that is not the one behind the stored matches."""

import json
from contextlib import suppress

import psycopg
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from finalcard.stack import keys
from finalcard.stack.database import Database, Unreachable
from finalcard.stack.errors import StackError
from finalcard.stack.folder import DataFolder
from finalcard.stack.releases import CONNECT_SECONDS

_LATEST = """
    SELECT encode(public_key, 'hex') FROM matches_match WHERE public_key IS NOT NULL
    ORDER BY created_at DESC LIMIT 1
"""


def require_known(folder: DataFolder, database_url: str) -> None:
    """The latest match also shows up a copy of the key file from before a rotation."""
    if not (signer := _latest(database_url)):
        return
    text = keys.in_use(folder).get(keys.SIGNING_KEY_FILE)
    if text and signer in _public_keys(text):
        return
    trouble = "The signing key is the wrong one" if text else f"{folder.path} has no signing key"
    raise StackError(
        f"{trouble}: the stored matches were signed by {signer[:16]}...; put their "
        f"{keys.SIGNING_KEY_FILE} back (every backup holds it) or set FINALCARD_SIGNING_KEY. "
        "If it is gone for good, run `finalcard rotate_key --lost`."
    )


def _latest(database_url: str) -> str | None:
    with (
        suppress(Unreachable),
        Database(database_url).connection(CONNECT_SECONDS) as connection,
        suppress(psycopg.errors.UndefinedTable),
    ):
        for (signer,) in connection.execute(_LATEST):
            return signer
    return None


def _public_keys(text: str) -> list[str]:
    ring = json.loads(text)
    current = Ed25519PrivateKey.from_private_bytes(bytes.fromhex(ring["current"]))
    return [current.public_key().public_bytes_raw().hex(), *ring["retired"]]
