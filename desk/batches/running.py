"""Beginning a batch, and the job that rules on its matches one at a time."""

from collections.abc import Sequence
from uuid import UUID

from django.core.exceptions import PermissionDenied
from django.db import transaction

from desk import log
from desk.apps import PERMISSION
from desk.cases import rulings, transcripts
from desk.models import BATCH_BEGUN, MATCH, REINSTATE, VOIDED, Act, Batch, Case
from desk.shared.clearance import Staff
from desk.shared.freshness import Subject
from finalcard.common import problems
from finalcard.common.problems import Problem
from finalcard.jobs import queue
from finalcard.jobs.running import Run
from finalcard.matches import settling
from finalcard.matches.models import Match

JOB = "batch of rulings"
MOST_AT_ONCE = 200


@transaction.atomic
def begin(
    subject: Subject,
    matches: Sequence[UUID],
    staff: Staff,
    *,
    reason: str,
    confidential: bool = False,
    undoes: Batch | None = None,
    seen: str | None = None,
) -> Batch:
    """Voids those of the subject's `matches`, or reinstates them if it `undoes` another batch."""
    player = undoes.player_id if undoes else subject.player
    assert player
    if conflict := staff.conflict_with(player):
        raise PermissionDenied(conflict)
    subject.hold(seen)
    if not matches:
        raise problems.conflict("nothing_left", "None of these matches can be changed.")
    batch = Batch.objects.create(
        outcome=REINSTATE if undoes else VOIDED,
        player_id=player,
        matches=list(map(str, matches)),
        undoes=undoes,
        reason=reason,
        confidential=confidential,
        **staff.signature,
    )
    batch.acts.create(kind=BATCH_BEGUN, player_id=player, reason=reason, **staff.signature)
    queue.enqueue(JOB, batch.id)
    return batch


def work_through(run: Run) -> None:
    while take_next(run.key):
        run.give_way()


def obstacle(match: Match, staff: Staff, undoes: Batch | None = None) -> str | None:
    """Why a batch will leave that match as it is."""
    if conflict := staff.conflict_in_picking(match):
        return conflict
    if not undoes:
        return "It is void already." if match.voided else None
    if not (void := log.standing_void(match.id)):
        return "It is not void."
    if void.batch_id != undoes.id:
        return "It was voided by another ruling."
    return settling.CUT_SHORT if settling.was_ended_by_a_void(match) else None


@transaction.atomic
def take_next(batch_id: str) -> bool:
    """A match and the progress share a transaction, so that none is skipped or repeated."""
    batch = Batch.objects.select_for_update(no_key=True).get(id=batch_id)
    if batch.is_finished:
        return False
    match_id = batch.matches[batch.done]
    try:
        _rule(batch, UUID(match_id))
    except Problem as problem:
        if problem.status >= 500:
            raise
        batch.skipped[match_id] = problem.detail
    batch.done += 1
    batch.save(update_fields=["done", "skipped"])
    return True


@transaction.atomic
def _rule(batch: Batch, match_id: UUID) -> None:
    Subject(matches=[match_id]).hold(None)
    staff, match = Staff(batch.staff), Match.objects.prefetch_related("seats").get(id=match_id)
    since = Act.objects.filter(match=match, id__gt=batch.acts.earliest("id").id)
    if not (batch.staff.is_staff and batch.staff.has_perm(PERMISSION)):  # nor if deactivated
        raise problems.conflict("not_staff", "Whoever began the batch no longer works the desk.")
    if why := obstacle(match, staff, batch.undoes):
        raise problems.conflict("obstacle", why)
    if since.exists():
        raise problems.conflict("stale", "Staff acted on it after the batch was begun.")
    void = log.standing_void(match_id) if batch.undoes else None
    # A case of its own, so that a report which nobody has read stays in the queue.
    case = (void and void.case) or Case.objects.create(kind=MATCH, match=match, status=VOIDED)
    transcripts.keep_for_match(match_id)
    rulings.rule(
        case.id, staff, batch.outcome, batch.reason, confidential=batch.confidential, batch=batch
    )
