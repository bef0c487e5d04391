"""Settling a match that has ended: every feature hears of it here, and never on a move's path."""

from dataclasses import replace
from uuid import UUID

from django.db import transaction

from finalcard import hooks
from finalcard.common import problems
from finalcard.engine.state import ABANDONED
from finalcard.matches import snapshots, waking
from finalcard.matches.models import Match
from finalcard.matches.stored import StoredMatch

CUT_SHORT = "The void ended it while it was running, so it has no result to reinstate."


@transaction.atomic(savepoint=False)
def settle(match_id: UUID) -> None:
    """An ended match stays due until this commits, so a worker that dies loses nothing."""
    match = locked(match_id)
    if match.has_ended:
        hooks.run(hooks.SETTLING, match)
        waking.wake(match_id, None)


def locked(match_id: UUID) -> StoredMatch:
    match = snapshots.load(match_id, lock=True)
    # A void that held the lock before us is missing from the row that we waited with.
    return replace(match, voided=Match.objects.values_list("voided", flat=True).get(id=match_id))


def was_ended_by_a_void(match: Match) -> bool:
    """Such a match never had a result, so there is none to reinstate."""
    return match.status == ABANDONED and snapshots.load(match.id).state.ending == "voided"


@transaction.atomic
def reinstate(match_id: UUID) -> None:
    """Undoes the void of a match that had already ended, and settles it again."""
    locked(match_id)
    match = Match.objects.get(id=match_id)
    if not match.voided:
        raise problems.conflict("not_void", "This match is not void.")
    if was_ended_by_a_void(match):
        raise problems.conflict("cut_short", CUT_SHORT)
    match.voided, match.reinstatements = False, match.reinstatements + 1
    match.save(update_fields=["voided", "reinstatements"])
    settle(match_id)
