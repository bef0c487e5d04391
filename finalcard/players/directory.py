"""The accounts that have a public page."""

from contextlib import suppress
from uuid import UUID

from finalcard.common.problems import Problem
from finalcard.players import sanctions, usernames
from finalcard.players.models import BAN, Player

LONGEST = 150  # of Django's column for usernames


def find(id_or_username: str) -> Player:
    """A guest, a banned account and a hidden username get the same answer as nobody at all."""
    player = _by_id(id_or_username) or _by_username(id_or_username)
    if not player or sanctions.in_force().filter(player=player, kind=BAN).exists():
        raise Problem(404, "not_found", "No account with that id or username has a public page.")
    return player


def _by_id(text: str) -> Player | None:
    with suppress(ValueError):
        return _account(id=UUID(text))
    return None


def _by_username(text: str) -> Player | None:
    user = len(text) <= LONGEST and "\0" not in text and usernames.find(text)
    return _account(user=user, username_hidden=False) if user else None


def _account(**tests: object) -> Player | None:
    return Player.objects.select_related("user").filter(user__is_active=True, **tests).first()
