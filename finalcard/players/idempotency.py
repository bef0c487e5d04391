"""Makes a repeated request harmless, by keeping its first answer in the same transaction."""

import hmac
import os
from collections.abc import Callable
from datetime import timedelta
from functools import cache
from typing import NamedTuple
from uuid import UUID

from cryptography.hazmat.primitives.ciphers.aead import AESGCM
from django.db import transaction
from django.utils.crypto import salted_hmac

from finalcard.common import clock, db
from finalcard.common.problems import Problem
from finalcard.engine.shuffle import keyed_hash
from finalcard.players.models import Answer

KEPT_FOR = timedelta(hours=25)
MAX_KEY_LENGTH = 255
_NONCE_BYTES = 12

_KEEP = """
    INSERT INTO players_answer (player_id, key, fingerprint, status, sealed_body, created_at)
    VALUES (%(player)s, %(key)s, %(fingerprint)s, %(status)s, %(body)s, %(now)s)
    ON CONFLICT DO NOTHING RETURNING true
"""
_WAIT_FOR_KEY = "SELECT pg_advisory_xact_lock(hashtextextended(%(key)s, 0))"


class Reply(NamedTuple):
    status: int
    body: bytes
    repeated: bool = False


def once(player: UUID, key: str, request: bytes, act: Callable[[], Reply]) -> Reply:
    """Runs `act` so that only its first success under `key` has any effect.

    The key is claimed last, which saves the usual request two statements. A repeat therefore runs
    too, and is rolled back, whether it then succeeds or is refused. A concurrent one waits for the
    first at the row it locks, or at the key's unique index.
    """
    fingerprint = keyed_hash(_secret("request"), request)
    try:
        with transaction.atomic():
            reply = act()
            if not _keep(player, key, fingerprint, reply):
                raise _key_reused()
            return reply
    except Problem:
        first = Answer.objects.filter(player_id=player, key=key).first()
        if first is None:
            raise
    if not hmac.compare_digest(first.fingerprint, fingerprint):
        raise _key_reused()
    sealed = bytes(first.sealed_body)
    body = _cipher().decrypt(sealed[:_NONCE_BYTES], sealed[_NONCE_BYTES:], None)
    return Reply(first.status, body, repeated=True)


def require_unused(player: UUID, key: str) -> None:
    """Call it first in `once`'s `act`, so that a repeat, even a concurrent one, does not run."""
    db.query(_WAIT_FOR_KEY, {"key": f"{player}:{key}"})
    if Answer.objects.filter(player_id=player, key=key).exists():
        raise _key_reused()  # `once` then answers a true repeat with the first answer


def forget_old_answers() -> None:
    Answer.objects.filter(created_at__lt=clock.now() - KEPT_FOR).delete()


def _keep(player: UUID, key: str, fingerprint: bytes, reply: Reply) -> bool:
    nonce = os.urandom(_NONCE_BYTES)
    values = {
        "player": player,
        "key": key,
        "fingerprint": fingerprint,
        "status": reply.status,
        "body": nonce + _cipher().encrypt(nonce, reply.body, None),
        "now": clock.now(),
    }
    return bool(db.query(_KEEP, values))


def _key_reused() -> Problem:
    return Problem(
        422, "idempotency_key_reused", "This Idempotency-Key was used for a different request."
    )


@cache
def _secret(purpose: str) -> bytes:
    # Requests can hold passwords and answers can hold tokens, so neither is stored in the clear.
    return salted_hmac("idempotency", purpose, algorithm="sha256").digest()


@cache
def _cipher() -> AESGCM:
    return AESGCM(_secret("answer"))
