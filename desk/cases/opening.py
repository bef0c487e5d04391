"""Opening cases. There is one open case on a thing, however many people bring it up."""

from typing import Any
from uuid import UUID

from django.core.exceptions import PermissionDenied
from django.db import transaction

from desk.cases import transcripts
from desk.models import CASE_OPENED, MATCH, OPEN, Case
from desk.shared.clearance import Staff
from desk.shared.freshness import Subject
from finalcard.matches.models import Match


def open_or_join(kind: str, subject: dict[str, Any], **rest: Any) -> Case:
    """Locks it, so that a ruling comes before this transaction or knows of what it adds."""
    locked = Case.objects.select_for_update()
    return locked.get_or_create(kind=kind, status=OPEN, **subject, defaults=rest)[0]


def on_match(match_id: UUID) -> Case:
    case = open_or_join(MATCH, {"match_id": match_id})
    transcripts.keep_for_match(match_id)
    return case


@transaction.atomic
def open_as_staff(match: Match, staff: Staff, reason: str, seen: str | None = None) -> Case:
    if conflict := staff.conflict_in_picking(match):
        raise PermissionDenied(conflict)
    Subject(matches=[match.id]).hold(seen)
    case = on_match(match.id)
    case.acts.create(kind=CASE_OPENED, match=match, reason=reason, **staff.signature)
    return case
