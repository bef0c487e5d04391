"""Follows what staff do to a user on Django's own pages."""

from typing import Any

from django.contrib.auth.models import User
from django.db.models.signals import post_save, pre_delete, pre_save
from django.dispatch import Signal, receiver

from finalcard.accounts.moderation import rename_everywhere, unseat
from finalcard.players.models import Player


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
