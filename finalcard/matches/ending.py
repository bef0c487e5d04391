"""Settling a match that has ended: every feature hears of it here, and never on a move's path."""

from dataclasses import replace
from uuid import UUID

from django.db import transaction

from finalcard import hooks
from finalcard.matches import snapshots, waking
from finalcard.matches.models import Match
from finalcard.matches.stored import StoredMatch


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
