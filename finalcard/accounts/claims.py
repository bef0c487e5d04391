"""An app's player becomes an account, for which the app may play until the person revokes that.

The app's permission is a token that nobody holds, with the scope `GRANT`. So it is listed with the
person's other tokens, and whatever revokes those revokes it too.
"""

import secrets
from datetime import timedelta
from typing import Any
from uuid import UUID

from django.db import transaction
from django.db.models.signals import pre_delete
from django.dispatch import receiver

from finalcard.accounts import signup
from finalcard.accounts.models import ClaimLink
from finalcard.common import clock
from finalcard.common.problems import Problem
from finalcard.matches.models import Delivery
from finalcard.players import profiles, rights, sanctions, tokens
from finalcard.players.models import BAN, Player, Token

LINK_LASTS = timedelta(days=1)


@transaction.atomic
def make_link(player_id: UUID, key_id: int) -> tuple[str, ClaimLink]:
    """Returns its secret too. It replaces the player's last one."""
    player = profiles.lock(player_id)
    profiles.require_unclaimed(player)
    sanctions.require_free(player_id, BAN)
    secret = secrets.token_urlsafe(32)
    link = ClaimLink(
        player=player, digest=tokens.digest_of(secret), key_id=key_id, created_at=clock.now()
    )
    link.save()
    return secret, link


def player_of(secret: str) -> Player:
    fresh = ClaimLink.objects.filter(created_at__gt=clock.now() - LINK_LASTS)
    link = fresh.select_related("player__app").filter(digest=tokens.digest_of(secret)).first()
    if link is None:
        detail = (
            "This link has been used, has been replaced or is too old. Ask the app for another."
        )
        raise Problem(404, "not_found", detail)
    sanctions.require_free(link.player_id, BAN)
    return link.player


def claim(secret: str, username: str, password: str, keep_app: bool) -> tuple[Player, str, str]:
    """As `signup.sign_up`. A refusal leaves the link as it was."""
    player_id = player_of(secret).id
    with transaction.atomic():
        profiles.put_off_erasure(player_id)
        player, token, recovery_code = signup.sign_up(username, password, player_id)
        app_name = str(player_of(secret).app)  # looked up again, now that the player is locked
        ClaimLink.objects.filter(player=player).delete()
        if keep_app:
            player.tokens.filter(scope=rights.ACTING).update(scope=rights.PLAY)
            tokens.issue_token(player, rights.GRANT, app_name)
        else:
            _leave_app(player_id)
        return player, token, recovery_code


def forget_old() -> None:
    ClaimLink.objects.filter(created_at__lte=clock.now() - LINK_LASTS).delete()


@receiver(pre_delete, sender=Token)
def _follow_revocation(instance: Token, **_signal: Any) -> None:
    if instance.scope == rights.GRANT:
        _leave_app(instance.player_id)


def _leave_app(player_id: UUID) -> None:
    """For the app it is as if they had been erased, and their ref is free again."""
    player = Player.objects.filter(id=player_id)
    Delivery.objects.filter(player_id=player_id, app_id__in=player.values("app_id")).delete()
    player.update(app=None, ref="")
    Token.objects.filter(player_id=player_id, key__isnull=False).delete()
