"""Erasing a guest or an account. A feature that keeps anything personal joins `hooks.ERASING`."""

from uuid import UUID

from django.db import transaction

from finalcard import hooks
from finalcard.matches import forgetting
from finalcard.players import accounts, profiles
from finalcard.players.models import Player


def erase(player_id: UUID, *, by_app: bool = False) -> None:
    """Removes the person from everywhere, all at once or not at all."""
    with transaction.atomic():
        player = profiles.hold_still(player_id)
        if by_app:
            profiles.require_unclaimed(player)
        accounts.require_erasable(player)
        hooks.run(hooks.ERASING, player_id)
        # The full lock also waits for any match that is seating them just now.
        player = Player.objects.select_for_update().get(id=player_id)
        running = forgetting.forget(player_id)
        accounts.delete(player)
    forgetting.hand_to_bots(running)
