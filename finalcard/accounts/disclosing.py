"""A person's claim link and recent consents, without their secrets."""

from uuid import UUID

from finalcard.accounts.models import AuthorizationCode, ClaimLink
from finalcard.common.rows import Parts, rows


def disclose(player: UUID) -> Parts:
    consents = AuthorizationCode.objects.filter(player=player).order_by("created_at")
    return {
        "claim_links": rows(ClaimLink.objects.filter(player=player), "created_at"),
        "consents": rows(consents, "client_id", "redirect_uri", "scope", "created_at"),
    }
