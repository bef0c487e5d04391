"""The two changes to a person that reach their records: signing up, and erasure."""

from collections.abc import Callable, Sequence
from uuid import UUID

from django.db import transaction

from finalcard.daily import standings
from finalcard.matches import forgetting
from finalcard.matches.creating import BOT_NAMES
from finalcard.players import accounts, profiles
from finalcard.players.models import Player
from finalcard.records import leaderboard

RESERVED_NAMES = (*BOT_NAMES, forgetting.ERASED_NAME)


def sign_up(username: str, password: str, guest_id: UUID | None = None) -> tuple[Player, str]:
    """A guest's history joins the leaderboard, and the standings of accounts."""
    user = accounts.new_user(username, password, RESERVED_NAMES)
    with transaction.atomic():
        player, token = accounts.sign_up(user, guest_id)
        player.tallies.update(listed=leaderboard.lists(player))
        player.standings.update(is_account=True)
    return player, token


def erase(player_id: UUID, elsewhere: Sequence[Callable[[UUID], object]] = ()) -> None:
    """Removes the person, all at once or not at all. `elsewhere` forget them in other apps."""
    with transaction.atomic():
        accounts.require_erasable(profiles.begin_erasure(player_id))
        for forget in elsewhere:  # first, since a room's lock comes before a player's
            forget(player_id)
        # The full lock also waits for any match that is seating them just now.
        player = Player.objects.select_for_update().get(id=player_id)
        standings.withdraw(player.standings.all())
        running = forgetting.forget(player_id)
        accounts.delete(player)
    forgetting.hand_to_bots(running)
