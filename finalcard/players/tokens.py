"""Bearer tokens. Only their hashes are stored."""

import hashlib
import re
import secrets
from collections.abc import Collection
from contextlib import suppress
from typing import NamedTuple
from uuid import UUID

from django.db import transaction

from finalcard.common import clock, db, problems
from finalcard.players import rights
from finalcard.players.models import BAN, Player, Token
from finalcard.players.sanctions import BAN_IN_FORCE, Terms


class Caller(NamedTuple):
    """The player behind a request."""

    id: UUID
    name: str
    token_id: int
    fingerprint: str  # of the token, since a database that goes back in time reuses ids
    ban: Terms | None = None  # their tokens are kept, since a guest has no other way back
    scope: str = rights.FULL
    app: UUID | None = None  # whose key was sent

    def require_unbanned(self) -> None:
        if self.ban:
            raise self.ban.refusal()


_CALLER = f"""
    SELECT player.id, player.name, token.id, ban.reason, ban.until, token.scope,
        CASE WHEN token.key_id IS NOT NULL THEN player.app_id END,
        token.digest, token.scope = '{rights.FULL}' AND %(now)s > coalesce(
            token.used_at + interval '1 day', token.created_at + interval '1 hour'
        )
    FROM players_token token JOIN players_player player ON player.id = token.player_id
    LEFT JOIN players_sanction ban ON ban.player_id = player.id AND {BAN_IN_FORCE}
"""
_NOTE_USE = """
    UPDATE players_token SET used_at = %(now)s
    WHERE id = (SELECT id FROM players_token WHERE id = %(id)s FOR NO KEY UPDATE SKIP LOCKED)
"""
_VALID = f"""
    SELECT id FROM players_token token WHERE id = ANY(string_to_array(%(ids)s, ' ')::bigint[])
    AND NOT EXISTS (
        SELECT FROM players_sanction ban WHERE ban.player_id = token.player_id AND {BAN_IN_FORCE}
    )
"""
# Each of an app's keys gets a token for each player that it acts for, at first use. So tickets,
# streams, bans and revoking work for those players as they do for any other. The player's lock
# makes it come wholly before a claim or a revocation, or after.
_ACT = f"""
    INSERT INTO players_token (digest, player_id, key_id, name, scope, created_at)
    SELECT %(digest)s, player.id, key.id, '',
        CASE WHEN player.user_id IS NULL THEN '{rights.ACTING}' ELSE '{rights.PLAY}' END, %(now)s
    FROM players_token key JOIN players_player player ON player.app_id = key.player_id
    WHERE key.id = %(key)s AND player.ref = %(ref)s FOR KEY SHARE OF key FOR SHARE OF player
    ON CONFLICT DO NOTHING
"""

APP_KEY_PREFIX = "app."  # no other token has a dot
MAX_REF_LENGTH = 128
REF_PATTERN = f"[!-.0-~]{{1,{MAX_REF_LENGTH}}}"
REF_RULE = f"A player's ref is 1 to {MAX_REF_LENGTH} ASCII characters, with no space or slash."
MOST_REMEMBERED = 20_000
_last_seen: dict[bytes, Caller] = {}  # by the token's digest


@transaction.atomic
def create_guest(name: str = "") -> tuple[Player, str]:
    player = Player.objects.create(name=name or guest_name())
    return player, issue_token(player)


def guest_name() -> str:
    return f"Guest {secrets.randbelow(9000) + 1000}"


def issue_token(player: Player, scope: str = rights.FULL, name: str = "") -> str:
    token = (APP_KEY_PREFIX if scope == rights.APP else "") + secrets.token_urlsafe(32)
    Token.objects.create(player=player, digest=digest_of(token), scope=scope, name=name)
    return token


def stored(token: str) -> Token:
    return Token.objects.get(digest=digest_of(token))


def caller_with(token: str, ref: str | None = None) -> Caller | None:
    """With `ref`, `token` is an app's key, and the caller is that player of the app's."""
    digest = digest_of(token, ref)
    _last_seen.pop(digest, None)
    caller = _find("token.digest", digest)
    if caller is None and ref is not None:
        caller = _begin_acting(token, ref)
    if len(_last_seen) >= MOST_REMEMBERED:
        _last_seen.clear()
    if caller and not caller.ban:  # a ban may be lifted
        _last_seen[digest] = caller
    return caller


def likely_caller_with(token: str, ref: str | None = None) -> Caller | None:
    """Saves a move a statement. Its write checks again for a revoked token, and for a ban."""
    return _last_seen.get(digest_of(token, ref)) or caller_with(token, ref)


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
    [(player_id, name, token_id, reason, until, scope, app, digest, is_back)] = rows
    if is_back:
        with suppress(*db.DATABASE_AWAY):  # reads go on while the database takes no writes
            db.query(_NOTE_USE, {"id": token_id, "now": clock.now()})
    ban = None if reason is None else Terms(BAN, reason, until)
    app = player_id if scope == rights.APP else app
    return Caller(player_id, name, token_id, digest[:8].hex(), ban, scope, app)


def _begin_acting(key: str, ref: str) -> Caller | None:
    if not (app := caller_with(key)):
        return None
    if app.scope != rights.APP:
        raise problems.forbidden("Only an app's key can be sent with `Finalcard-Player`.")
    if not re.fullmatch(REF_PATTERN, ref):
        raise problems.invalid("Finalcard-Player", REF_RULE)
    digest = digest_of(key, ref)
    db.query(_ACT, {"digest": digest, "key": app.token_id, "ref": ref, "now": clock.now()})
    if caller := _find("token.digest", digest):
        return caller
    raise problems.not_found("player of yours: `PUT /app/players/REF` makes one")


def digest_of(token: str, ref: str | None = None) -> bytes:
    # A token is 256 random bits, so a slow hash would add nothing. No header holds a line break.
    return hashlib.sha256((token if ref is None else f"{token}\n{ref}").encode()).digest()
