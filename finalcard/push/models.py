from django.db import models

from finalcard.common import clock
from finalcard.players.models import Player, Token


class Subscription(models.Model):
    """Where one browser takes messages. It goes with the token that gave it."""

    player = models.ForeignKey(Player, models.CASCADE, related_name="+")
    token = models.ForeignKey(Token, models.CASCADE, related_name="+")
    endpoint = models.TextField(unique=True)
    p256dh = models.BinaryField()
    auth = models.BinaryField()
    host = models.TextField()  # ours, as that browser knows it; a worker has no other way to tell
    created_at = models.DateTimeField(default=clock.now)


class VapidKey(models.Model):
    """One row. Each subscription is bound to this key, so the two are backed up together."""

    pem = models.BinaryField()
