"""Makes a repeated request harmless, by keeping its first answer in the same transaction."""

import hmac
import os
from datetime import datetime, timedelta
from functools import cache
from typing import NamedTuple
from uuid import UUID

from cryptography.hazmat.primitives.ciphers.aead import AESGCM
from django.conf import settings
from django.utils.crypto import salted_hmac

from finalcard.common import clock, db, problems, storage
from finalcard.common.problems import Problem
from finalcard.engine.shuffle import keyed_hash

KEPT_FOR = timedelta(hours=25)
MAX_KEY_LENGTH = 255
FORGOTTEN_AT_A_TIME = 20_000
_NONCE_BYTES = 12

_KEEP = """
    INSERT INTO players_answer (player_id, key, fingerprint, status, sealed_body, created_at)
    VALUES (%(player)s, %(key)s, %(fingerprint)s, %(status)s, %(body)s, %(now)s)
    ON CONFLICT DO NOTHING RETURNING true
"""
_FIRST = """
    SELECT fingerprint, status, sealed_body, created_at FROM players_answer
    WHERE player_id = %(player)s AND key = %(key)s
"""
_WAIT_FOR_KEY = "SELECT pg_advisory_xact_lock(hashtextextended(%(key)s, 0))"
_FORGET = """
    WITH forgotten AS (
        DELETE FROM players_answer WHERE ctid = ANY(ARRAY(
            SELECT ctid FROM players_answer WHERE created_at < %(before)s
            LIMIT %(most)s FOR UPDATE SKIP LOCKED
        )) RETURNING true
    )
    SELECT count(*) FROM forgotten
"""


class Claim(NamedTuple):
    """A player's key, and the request that they sent it with."""

    player: UUID
    key: str
    request: bytes
    in_full: bytes = b""  # as 1.1.0 stored its keys, for a repeat that spans the upgrade

    @property
    def fingerprint(self) -> bytes:
        return _fingerprint(self.request, settings.SECRET_KEY)


class Reply(NamedTuple):
    status: int
    body: bytes


class Moved(NamedTuple):
    """What is kept for a move in place of its answer: see `writing.Span`."""

    span: bytes
    at: datetime


def claim(player: UUID, key: str, request: bytes) -> Claim:
    if not (0 < len(key) <= MAX_KEY_LENGTH and key.isprintable()):
        reason = f"It is 1 to {MAX_KEY_LENGTH} printable characters."
        raise problems.invalid("Idempotency-Key", reason)
    return Claim(player, key, request)


def wait_for(claim: Claim) -> None:
    """Holds the key until this transaction ends, so that a concurrent repeat does not run."""
    db.query(_WAIT_FOR_KEY, {"key": f"{claim.player}:{claim.key}"})


def first_answer(claim: Claim) -> Reply | Moved | None:
    """None if the key is unused. Raises 422 if it was used for another request."""
    rows = db.query(_FIRST, {"player": claim.player, "key": claim.key})
    if not rows:
        return None
    db.confirm_on_standby()  # the first may have been refused for want of just that
    [(fingerprint, status, kept, at)] = rows
    for secret in (settings.SECRET_KEY, *settings.SECRET_KEY_FALLBACKS):
        forms = filter(None, (claim.request, claim.in_full))
        if any(hmac.compare_digest(fingerprint, _fingerprint(form, secret)) for form in forms):
            if len(kept) < _NONCE_BYTES:  # too short to have been sealed
                return Moved(kept, at)
            nonce, sealed = kept[:_NONCE_BYTES], kept[_NONCE_BYTES:]
            return Reply(status, _cipher(secret).decrypt(nonce, sealed, None))
    raise key_reused()


def keep(claim: Claim, reply: Reply) -> int:
    """Returns the bytes stored. Raises 422 if a move has taken the key meanwhile."""
    nonce = os.urandom(_NONCE_BYTES)
    sealed = nonce + _cipher(settings.SECRET_KEY).encrypt(nonce, reply.body, None)
    values = {
        "player": claim.player,
        "key": claim.key,
        "fingerprint": claim.fingerprint,
        "status": reply.status,
        "body": sealed,
        "now": clock.now(),
    }
    if not db.query(_KEEP, values):
        raise key_reused()
    return len(sealed) + len(claim.key) + storage.ROW_BYTES


def forget_old() -> None:
    values = {"before": clock.now() - KEPT_FOR, "most": FORGOTTEN_AT_A_TIME}
    while db.query(_FORGET, values) == [(FORGOTTEN_AT_A_TIME,)]:
        pass


def key_reused() -> Problem:
    return Problem(
        422, "idempotency_key_reused", "This Idempotency-Key was used for a different request."
    )


def _fingerprint(request: bytes, secret: str | bytes) -> bytes:
    return keyed_hash(_key_for("request", secret), request)


@cache
def _key_for(purpose: str, secret: str | bytes) -> bytes:
    # Requests can hold passwords and answers can hold tokens, so neither is stored in the clear.
    return salted_hmac("idempotency", purpose, secret, algorithm="sha256").digest()


@cache
def _cipher(secret: str | bytes) -> AESGCM:
    return AESGCM(_key_for("answer", secret))
