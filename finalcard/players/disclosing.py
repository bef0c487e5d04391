"""What is held about a person's account and devices. No hash of a secret is given."""

from uuid import UUID

from django.contrib.auth.models import User

from finalcard.common.rows import Parts, rows
from finalcard.players.models import Answer, Block, Player, RecoveryCode, Sanction, Token


def disclose(player: UUID) -> Parts:
    return {
        "account": rows(
            User.objects.filter(player=player),
            *("username", "first_name", "last_name", "email"),  # staff can fill these in
            *("date_joined", "last_login", "is_staff"),
            username_hidden="player__username_hidden",
        ),
        "apps": rows(Player.objects.filter(id=player).exclude(app=None), "ref", app="app__name"),
        "tokens": rows(
            Token.objects.filter(player=player).order_by("id"),
            "name",
            "scope",
            "created_at",
            "used_at",
        ),
        "recovery_codes": rows(RecoveryCode.objects.filter(player=player), "created_at"),
        "sanctions": rows(Sanction.objects.filter(player=player), "kind", "reason", "until"),
        # Not who has blocked them, which they are never told.
        "blocks": rows(
            Block.objects.filter(player=player).order_by("created_at"), "blocked", "created_at"
        ),
        # Not the answers, which hold tokens, hands and others' names, nor the keys that fetch them.
        "idempotency_keys": rows(
            Answer.objects.filter(player=player).order_by("created_at"), "created_at"
        ),
    }
