"""Secrets for one use. Only their hashes are stored, and backups leave them out."""

from django.db import models

from finalcard.players.models import Player, Token


class ClaimLink(models.Model):
    """Lets the person behind an app's player turn it into an account."""

    player = models.OneToOneField(Player, models.CASCADE, primary_key=True, related_name="+")
    digest = models.BinaryField(unique=True)
    key = models.ForeignKey(Token, models.CASCADE, related_name="+")  # the app's, which made it
    created_at = models.DateTimeField()


class AuthorizationCode(models.Model):
    """A person's consent, until the client exchanges it. A used one stays, to notice its reuse."""

    digest = models.BinaryField(primary_key=True)
    player = models.ForeignKey(Player, models.CASCADE, related_name="+")
    device = models.ForeignKey(Token, models.CASCADE, related_name="+")  # which gave the consent
    client_id = models.TextField()
    redirect_uri = models.TextField()
    challenge = models.TextField()
    scope = models.TextField()
    created_at = models.DateTimeField()
    gave = models.BigIntegerField(null=True)  # the id of its token, which may have been revoked
