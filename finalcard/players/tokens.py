"""Bearer tokens. Only their hashes are stored."""

import hashlib
import secrets
from collections.abc import Collection
from typing import NamedTuple
from uuid import UUID

from django.db import transaction

from finalcard.common import db, problems
from finalcard.players.models import Player, Token


class Caller(NamedTuple):
    """The player behind a request."""

    id: UUID
    name: str
    token_id: int


_CALLER = """
    SELECT player.id, player.name, token.id
    FROM players_token token JOIN players_player player ON player.id = token.player_id
"""
_VALID = "SELECT id FROM players_token WHERE id = ANY(string_to_array(%(ids)s, ' ')::bigint[])"

MOST_REMEMBERED = 20_000
_last_seen: dict[bytes, Caller | None] = {}  # by the token's digest


@transaction.atomic
def create_guest(name: str = "") -> tuple[Player, str]:
    player = Player.objects.create(name=name or f"Guest {secrets.randbelow(9000) + 1000}")
    return player, issue_token(player)


def issue_token(player: Player) -> str:
    token = secrets.token_urlsafe(32)
    Token.objects.create(player=player, digest=_digest(token))
    return token


def caller_with(token: str) -> Caller | None:
    digest = _digest(token)
    rows = db.query(_CALLER + "WHERE token.digest = %(digest)s", {"digest": digest})
    if len(_last_seen) >= MOST_REMEMBERED:
        _last_seen.clear()
    caller = _last_seen[digest] = Caller(*rows[0]) if rows else None
    return caller


def likely_caller_with(token: str) -> Caller | None:
    """Saves a move a statement. It may have been revoked since, so its write checks it again."""
    return _last_seen.get(_digest(token)) or caller_with(token)


def caller_of(token_id: int) -> Caller | None:
    """For tickets and open streams, which last only as long as the token behind them."""
    rows = db.query(_CALLER + "WHERE token.id = %(id)s", {"id": token_id})
    return Caller(*rows[0]) if rows else None


def still_valid(token_ids: Collection[int]) -> set[int]:
    rows = db.query(_VALID, {"ids": " ".join(map(str, token_ids))}) if token_ids else []
    return {token_id for (token_id,) in rows}


def unknown() -> problems.Problem:
    return problems.unauthenticated("This token is unknown, or has been revoked.")


def _digest(token: str) -> bytes:
    # A token is 256 random bits, so a slow hash would add nothing.
    return hashlib.sha256(token.encode()).digest()
