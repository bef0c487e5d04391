"""Ruling on a case. A ruling is appended; a change of mind is another ruling."""

from uuid import UUID

from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.db.models import Q

from desk import alerts, notices
from desk.models import APPEAL, OPEN, REINSTATE, VOIDED, Batch, Case, Ruling
from desk.shared.clearance import Staff
from desk.shared.freshness import Subject
from finalcard.common import problems
from finalcard.matches import playing, settling, snapshots


@transaction.atomic
def rule(
    case_id: UUID,
    staff: Staff,
    outcome: str,
    reason: str,
    *,
    confidential: bool = False,
    batch: Batch | None = None,
    seen: str | None = None,
) -> Ruling:
    """A reinstatement is also a ruling on the case of the void, and on the appeals against it."""
    case = Case.objects.get(id=case_id)
    if conflict := staff.conflict_over(case):
        raise PermissionDenied(conflict)
    Subject.of(case).hold(seen)
    if outcome in (VOIDED, REINSTATE):
        _change_result(case, outcome)
    concerned = Q(id=case_id)
    if outcome == REINSTATE:
        concerned |= Q(match=case.match) & (Q(status=VOIDED) | Q(kind=APPEAL, status=OPEN))
    terms = {"reason": reason, "batch": batch, **staff.signature}
    made = {}
    for each in Case.objects.filter(concerned).order_by("created_at").select_for_update():
        if each.status != VOIDED or outcome == REINSTATE:
            each.status = outcome
            each.save(update_fields=["status"])
        made[each.id] = each.rulings.create(outcome=outcome, confidential=confidential, **terms)
        alerts.announce(made[each.id])
    about = batch.player_id if batch else case.player_id
    case.acts.create(kind=outcome, player_id=about, match=case.match, **terms)
    notices.of_rulings(list(made.values()))
    return made[case_id]


def _change_result(case: Case, outcome: str) -> None:
    """The records are corrected here, so that staff see it done."""
    if case.match_id is None:
        raise problems.invalid("outcome", "This case has no match.")
    try:
        if outcome == REINSTATE:
            settling.reinstate(case.match_id)
        elif settling.locked(case.match_id).voided:
            raise problems.conflict("void", "This match is void already.")
        else:
            playing.void(case.match_id)
            settling.settle(case.match_id)
    except snapshots.DAMAGED_LOG as error:
        raise problems.conflict("damaged", "The match's log is too damaged for that.") from error
