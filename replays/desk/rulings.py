"""Ruling on a dispute. A ruling is appended; a change of mind is another ruling."""

from uuid import UUID

from django.core.exceptions import PermissionDenied
from django.db import transaction

from finalcard.common import problems
from finalcard.matches import playing, snapshots
from replays.desk.clearance import Staff
from replays.desk.models import VOIDED, Dispute, Ruling


@transaction.atomic
def rule(
    dispute_id: UUID,
    staff: Staff,
    outcome: str,
    reason: str,
    *,
    confidential: bool = False,
    rulings_seen: int = 0,
) -> Ruling:
    """`rulings_seen` stops a form sent twice, or two admins at once, from ruling twice."""
    dispute = Dispute.objects.select_for_update().get(id=dispute_id)
    if conflict := staff.clearance(dispute.match).conflict:
        raise PermissionDenied(conflict)
    if dispute.rulings.count() != rulings_seen:
        detail = "There has been a ruling since you opened this page. Read it before adding yours."
        raise problems.conflict("ruled_meanwhile", detail)
    if outcome == VOIDED:
        try:
            playing.void(dispute.match_id)
        except snapshots.DAMAGED_LOG as error:
            detail = "The match cannot be voided: its snapshot and its log are both damaged."
            raise problems.conflict("damaged", detail) from error
    dispute.status = outcome
    dispute.save(update_fields=["status"])
    return Ruling.objects.create(
        dispute=dispute,
        outcome=outcome,
        reason=reason,
        confidential=confidential,
        **staff.signature,
    )
