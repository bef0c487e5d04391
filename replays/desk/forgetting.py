"""Erasing a person from the desk."""

from uuid import UUID

from replays.desk.models import Dispute


def forget(player_id: UUID) -> None:
    """Their words go, and the link to them. Rulings stay. Call it before deleting the player."""
    Dispute.objects.filter(player_id=player_id).update(player=None, reason="")
