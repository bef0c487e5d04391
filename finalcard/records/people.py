"""What staff impose on a person everywhere: another name, or the loss of their seats."""

from typing import Any
from uuid import UUID

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models.signals import post_save, pre_delete, pre_save
from django.dispatch import Signal, receiver

from finalcard.matches import forgetting
from finalcard.players import profiles
from finalcard.players.models import Player
from finalcard.rooms import forgetting as rooms
from finalcard.rooms import membership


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
