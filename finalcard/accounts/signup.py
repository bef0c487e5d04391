"""Signing up, and the names that nobody may take."""

from uuid import UUID

from django.db import transaction

from finalcard.matches.creating import BOT_NAMES
from finalcard.matches.forgetting import ERASED_NAME
from finalcard.players import accounts, recovery
from finalcard.players.models import Player
from finalcard.rooms import membership

RESERVED_NAMES = (*BOT_NAMES, ERASED_NAME)


def sign_up(username: str, password: str, guest_id: UUID | None = None) -> tuple[Player, str, str]:
    """The player, a token and a recovery code. A guest's history joins the accounts' rankings."""
    user = accounts.new_user(username, password, RESERVED_NAMES)
    with transaction.atomic():
        if guest_id:
            membership.lock_rooms_of(guest_id)
        player, token = accounts.sign_up(user, guest_id)
        player.tallies.update(listed=player.is_listed)
        player.ratings.update(listed=player.is_listed)
        player.standings.update(is_account=True)
        membership.show_new_name(player.id)
        return player, token, recovery.issue(player)
