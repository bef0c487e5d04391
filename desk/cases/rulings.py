"""Ruling on a case. A ruling is appended; a change of mind is another ruling."""

from uuid import UUID

from django.core.exceptions import PermissionDenied
from django.db import transaction

from desk import alerts, notices
from desk.models import VOIDED, Act, Case, Ruling
from desk.shared.clearance import Staff
from finalcard.common import problems
from finalcard.matches import ending, playing, snapshots
from finalcard.matches.models import Match


@transaction.atomic
def rule(
    case_id: UUID,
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
    case = Case.objects.select_for_update().get(id=case_id)
    if conflict := staff.conflict_over(case):
        raise PermissionDenied(conflict)
    if case.rulings.count() != rulings_seen:
        detail = "There has been a ruling since you opened this page. Read it before adding yours."
        raise problems.conflict("ruled_meanwhile", detail)
    has_voided = outcome == VOIDED and _void(case, staff, reason, about)
    case.status = VOIDED if case.status == VOIDED else outcome
    case.save(update_fields=["status"])
    ruling = case.rulings.create(
        outcome=outcome, reason=reason, confidential=confidential, **staff.signature
    )
    alerts.announce(ruling)
    notices.of_ruling(ruling, has_voided=has_voided)
    return ruling


def _void(case: Case, staff: Staff, reason: str, about: UUID | None) -> bool:
    """False if it was void already. The records are corrected here, so that staff see it done."""
    if case.match_id is None:
        raise problems.invalid("outcome", "This case has no match to void.")
    try:
        snapshots.load(case.match_id, lock=True)
        if Match.objects.filter(id=case.match_id, voided=True).exists():
            return False
        playing.void(case.match_id)
    except snapshots.DAMAGED_LOG as error:
        detail = "The match cannot be voided: its snapshot and its log are both damaged."
        raise problems.conflict("damaged", detail) from error
    ending.settle(case.match_id)
    Act.objects.create(
        kind=VOIDED,
        player_id=about,
        match_id=case.match_id,
        case=case,
        reason=reason,
        **staff.signature,
    )
    return True
