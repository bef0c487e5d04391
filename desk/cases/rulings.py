"""Ruling on a dispute or a case. A ruling is appended; a change of mind is another ruling."""

from uuid import UUID

from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.db.models import QuerySet

from desk import notices
from desk.models import OPEN, VOIDED, Act, Case, Dispute, Ruling
from desk.shared.clearance import Staff
from finalcard.common import problems
from finalcard.matches import playing, snapshots
from finalcard.matches.models import Match
from finalcard.records import settling


@transaction.atomic
def rule(
    matter_id: UUID,
    staff: Staff,
    outcome: str,
    reason: str,
    *,
    confidential: bool = False,
    rulings_seen: int = 0,
    about: UUID | None = None,
) -> Ruling:
    """`rulings_seen` stops a form sent twice, or two admins at once, from ruling twice.

    `about` is the player under whom the log lists a void.
    """
    matter, repeats = _lock(matter_id)
    if conflict := staff.conflict_over(matter):
        raise PermissionDenied(conflict)
    if matter.rulings.count() != rulings_seen:
        detail = "There has been a ruling since you opened this page. Read it before adding yours."
        raise problems.conflict("ruled_meanwhile", detail)
    has_voided = outcome == VOIDED and _void(matter, staff, reason, about)
    for each in (*repeats, matter):
        each.status = VOIDED if each.status == VOIDED else outcome
        each.save(update_fields=["status"])
        ruling = each.rulings.create(
            outcome=outcome, reason=reason, confidential=confidential, **staff.signature
        )
    notices.of_ruling(ruling, matter, has_voided=has_voided)
    return ruling


def open_alike(dispute: Dispute) -> QuerySet[Dispute]:
    """Those of the same seat about the same event, which wait and are ruled on as one."""
    return Dispute.objects.filter(
        match_id=dispute.match_id, seq=dispute.seq, seat=dispute.seat, status=OPEN
    )


def _lock(matter_id: UUID) -> tuple[Case | Dispute, list[Dispute]]:
    dispute = Dispute.objects.filter(id=matter_id).first()
    if dispute is None:
        return Case.objects.select_for_update().get(id=matter_id), []
    alike = open_alike(dispute) | Dispute.objects.filter(id=matter_id)
    locked = {one.id: one for one in alike.order_by("id").select_for_update()}
    dispute = locked.pop(matter_id)
    return dispute, list(locked.values()) if dispute.status == OPEN else []


def _void(matter: Case | Dispute, staff: Staff, reason: str, about: UUID | None) -> bool:
    """False if it was void already. The records are corrected here, so that staff see it done."""
    if matter.match_id is None:
        raise problems.invalid("outcome", "This case has no match to void.")
    try:
        snapshots.load(matter.match_id, lock=True)
        if Match.objects.filter(id=matter.match_id, voided=True).exists():
            return False
        playing.void(matter.match_id)
    except snapshots.DAMAGED_LOG as error:
        detail = "The match cannot be voided: its snapshot and its log are both damaged."
        raise problems.conflict("damaged", detail) from error
    settling.settle(snapshots.load(matter.match_id, lock=True))
    Act.objects.create(
        kind=VOIDED,
        player_id=about,
        match_id=matter.match_id,
        case=matter if isinstance(matter, Case) else None,
        reason=reason,
        **staff.signature,
    )
    return True
