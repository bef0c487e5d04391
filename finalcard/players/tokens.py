"""Bearer tokens. Only their hashes are stored."""

import hashlib
import secrets
from typing import NamedTuple
from uuid import UUID

from django.db import transaction

from finalcard.common import db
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


@transaction.atomic
def create_guest(name: str = "") -> tuple[Player, str]:
    player = Player.objects.create(name=name or f"Guest {secrets.randbelow(9000) + 1000}")
    return player, issue_token(player)


def issue_token(player: Player) -> str:
    token = secrets.token_urlsafe(32)
    Token.objects.create(player=player, digest=_digest(token))
    return token


def caller_with(token: str) -> Caller | None:
    rows = db.query(_CALLER + "WHERE token.digest = %(digest)s", {"digest": _digest(token)})
    return Caller(*rows[0]) if rows else None


def caller_of(token_id: int) -> Caller | None:
    """For tickets and open streams, which last only as long as the token behind them."""
    rows = db.query(_CALLER + "WHERE token.id = %(id)s", {"id": token_id})
    return Caller(*rows[0]) if rows else None


def _digest(token: str) -> bytes:
    # A token is 256 random bits, so a slow hash would add nothing.
    return hashlib.sha256(token.encode()).digest()
