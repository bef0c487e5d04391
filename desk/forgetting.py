"""Erasing a person from the desk."""

from uuid import UUID

from desk.models import Case, Dispute, KeptLine, Report


def forget(player_id: UUID) -> None:
    """Their words go, and the link to them. Rulings, voids and the log of acts stay."""
    Dispute.objects.filter(player_id=player_id).update(player=None, reason="")
    Case.objects.filter(player_id=player_id).update(player=None, name="")
    Report.objects.filter(player_id=player_id).update(player=None, reason="")
    KeptLine.objects.filter(player_id=player_id).update(player=None, name="", text="")
