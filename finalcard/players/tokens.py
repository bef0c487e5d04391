"""Bearer tokens. Only their hashes are stored."""

import hashlib
import secrets
from collections.abc import Collection
from typing import NamedTuple
from uuid import UUID

from django.db import transaction

from finalcard.common import clock, db, problems
from finalcard.players.models import BAN, Player, Token
from finalcard.players.sanctions import BAN_IN_FORCE, Terms


class Caller(NamedTuple):
    """The player behind a request."""

    id: UUID
    name: str
    token_id: int
    ban: Terms | None = None  # their tokens are kept, since a guest has no other way back

    def require_unbanned(self) -> None:
        if self.ban:
            raise self.ban.refusal()


_CALLER = f"""
    SELECT player.id, player.name, token.id, ban.reason, ban.until
    FROM players_token token JOIN players_player player ON player.id = token.player_id
    LEFT JOIN players_sanction ban ON ban.player_id = player.id AND {BAN_IN_FORCE}
"""
_VALID = f"""
    SELECT id FROM players_token token WHERE id = ANY(string_to_array(%(ids)s, ' ')::bigint[])
    AND NOT EXISTS (
        SELECT FROM players_sanction ban WHERE ban.player_id = token.player_id AND {BAN_IN_FORCE}
    )
"""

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
    caller = _find("token.digest", digest)
    if len(_last_seen) >= MOST_REMEMBERED:
        _last_seen.clear()
    _last_seen[digest] = None if caller and caller.ban else caller  # a ban may be lifted
    return caller


def likely_caller_with(token: str) -> Caller | None:
    """Saves a move a statement. Its write checks again for a revoked token, and for a ban."""
    return _last_seen.get(_digest(token)) or caller_with(token)


def caller_of(token_id: int) -> Caller | None:
    """For tickets and open streams, which last only as long as the token behind them."""
    return _find("token.id", token_id)


def still_valid(token_ids: Collection[int]) -> set[int]:
    """Those that are not revoked, and whose players are not banned."""
    values = {"ids": " ".join(map(str, token_ids)), "now": clock.now()}
    rows = db.query(_VALID, values) if token_ids else []
    return {token_id for (token_id,) in rows}


def unknown() -> problems.Problem:
    return problems.unauthenticated("This token is unknown, or has been revoked.")


def _find(column: str, value: object) -> Caller | None:
    rows = db.query(f"{_CALLER} WHERE {column} = %(value)s", {"value": value, "now": clock.now()})
    if not rows:
        return None
    [(player_id, name, token_id, reason, until)] = rows
    return Caller(player_id, name, token_id, None if reason is None else Terms(BAN, reason, until))


def _digest(token: str) -> bytes:
    # A token is 256 random bits, so a slow hash would add nothing.
    return hashlib.sha256(token.encode()).digest()
