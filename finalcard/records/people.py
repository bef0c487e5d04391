"""The changes to a person that reach everywhere: signing up, erasure, and what staff impose."""

from typing import Any
from uuid import UUID

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models.signals import post_save, pre_delete, pre_save
from django.dispatch import Signal, receiver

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
        if guest_id:
            membership.lock_rooms_of(guest_id)
        player, token = accounts.sign_up(user, guest_id)
        player.tallies.update(listed=leaderboard.lists(player))
        player.standings.update(is_account=True)
        membership.show_new_name(player.id)
    return player, token


@transaction.atomic
def declare_program(player_id: UUID) -> None:
    """For good: a program must not be able to return to people's rankings."""
    profiles.declare_program(player_id)


def erase(player_id: UUID) -> None:
    """Removes the person from everywhere, all at once or not at all."""
    with transaction.atomic():
        accounts.require_erasable(profiles.hold_still(player_id))
        rooms.forget(player_id)  # first, since a room's lock comes before a player's
        erasing.send(Player, player_id=player_id)
        # The full lock also waits for any match that is seating them just now.
        player = Player.objects.select_for_update().get(id=player_id)
        standings.withdraw(player.standings.all())
        running = forgetting.forget(player_id)
        accounts.delete(player)
    forgetting.hand_to_bots(running)


@transaction.atomic
def rename_everywhere(player_id: UUID, name: str, *, hide_username: bool) -> None:
    """For staff. When players rename themselves, their matches keep the name that they had."""
    profiles.hold_still(player_id)
    membership.lock_rooms_of(player_id)
    player = profiles.lock(player_id)
    player.take_name(name)
    player.username_hidden = hide_username
    player.save()
    rooms.rename(player_id, name)
    forgetting.rename(player_id, name)


def unseat(player_id: UUID) -> None:
    """So that nobody waits for someone who is locked out. Call it with no player locked."""
    membership.leave_all(player_id)
    forgetting.hand_to_bots(forgetting.running_seats(player_id))


@receiver(pre_save, sender=User)
def _follow_username(instance: User, update_fields: Any, **_signal: Any) -> None:
    """Staff who rename a user mean it to be seen."""
    if instance.pk and (update_fields is None or "username" in update_fields):
        renamed = Player.objects.filter(user=instance).exclude(user__username=instance.username)
        for player in renamed:
            rename_everywhere(player.id, instance.username, hide_username=False)


@receiver([post_save, pre_delete], sender=User)
def _unseat_when_locked_out(instance: User, signal: Signal, **_signal: Any) -> None:
    if signal is pre_delete or not instance.is_active:
        for player in Player.objects.filter(user=instance):
            unseat(player.id)
