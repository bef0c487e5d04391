"""The two changes to a person that reach their records: signing up, and erasure."""

from uuid import UUID

from django.db import transaction
from django.dispatch import Signal

from finalcard.daily import standings
from finalcard.matches import forgetting
from finalcard.matches.creating import BOT_NAMES
from finalcard.players import accounts, profiles
from finalcard.players.models import Player
from finalcard.records import leaderboard
from finalcard.rooms import forgetting as rooms
from finalcard.rooms import membership

RESERVED_NAMES = (*BOT_NAMES, forgetting.ERASED_NAME)
# For the apps above this one, which it cannot import. Sent with `player_id`, inside the erasure.
erasing = Signal()


def sign_up(username: str, password: str, guest_id: UUID | None = None) -> tuple[Player, str]:
    """A guest's history joins the leaderboard, and the standings of accounts."""
    user = accounts.new_user(username, password, RESERVED_NAMES)
    with transaction.atomic():
        if guest_id:  # a room's lock comes before a player's
            list(membership.rooms_of(guest_id).order_by("id").select_for_update(of=["self"]))
        player, token = accounts.sign_up(user, guest_id)
        player.tallies.update(listed=leaderboard.lists(player))
        player.standings.update(is_account=True)
        membership.show_new_name(player.id)
    return player, token


def erase(player_id: UUID) -> None:
    """Removes the person from everywhere, all at once or not at all."""
    with transaction.atomic():
        accounts.require_erasable(profiles.begin_erasure(player_id))
        rooms.forget(player_id)  # first, since a room's lock comes before a player's
        erasing.send(Player, player_id=player_id)
        # The full lock also waits for any match that is seating them just now.
        player = Player.objects.select_for_update().get(id=player_id)
        standings.withdraw(player.standings.all())
        running = forgetting.forget(player_id)
        accounts.delete(player)
    forgetting.hand_to_bots(running)
