"""A player's side of the desk: raising a dispute, and what they may read of one."""

from typing import Any
from uuid import UUID

from django.db.models import QuerySet

from desk.cases import transcripts
from desk.models import Dispute, Ruling
from finalcard.common import clock, limits, problems
from finalcard.matches import access, snapshots, stored
from finalcard.matches.models import Match
from finalcard.matches.receipts import Receipt


def raise_dispute(
    match_id: UUID,
    player: UUID,
    seq: int,
    reason: str,
    seat: int | None = None,
    receipt: Receipt | None = None,
) -> Dispute:
    match = snapshots.load(match_id)
    seat = access.seats_to_play(match, player, seat)[0]
    if seq > match.state.version:
        raise problems.invalid("seq", f"This match has events 1 to {match.state.version}.")
    if receipt and receipt.match != str(match_id):
        raise problems.invalid("receipt.match", "The receipt is for another match.")
    limits.spend(limits.DISPUTES, player)
    transcripts.keep_for_match(match_id)
    return Dispute.objects.create(
        match_id=match_id,
        seq=seq,
        seat=seat,
        player_id=player,
        reason=reason,
        receipt=receipt.as_data() if receipt else None,
    )


def of_match(match_id: UUID, player: UUID) -> QuerySet[Dispute]:
    """Raises 403 unless `player` has a seat in the match."""
    access.seats_to_play(snapshots.load(match_id), player, None)
    return _with_rulings().filter(match_id=match_id)


def raised_by(player: UUID) -> QuerySet[Dispute]:
    return _with_rulings().filter(player_id=player)


def one(dispute_id: UUID, player: UUID) -> Dispute:
    found = Dispute.objects.filter(id=dispute_id).first()
    if found is None:
        raise problems.not_found("dispute")
    return of_match(found.match_id, player).get(id=dispute_id)


def shown(dispute: Dispute, player: UUID) -> dict[str, Any]:
    """Free text can name hidden cards, so some of it waits until the match is open."""
    opened = stored.is_open(dispute.match.status, dispute.match.sealed_until)
    mine = dispute.player_id == player
    return {
        "id": dispute.id,
        "match": dispute.match_id,
        "seq": dispute.seq,
        "seat": dispute.seat,
        "mine": mine,
        "reason": dispute.reason if dispute.reason and (mine or opened) else None,
        **({"receipt": dispute.receipt} if dispute.receipt else {}),
        "status": dispute.status,
        "match_voided": dispute.match.voided,
        "created_at": clock.stamp(dispute.created_at),
        "rulings": [shown_ruling(ruling, dispute.match) for ruling in dispute.rulings.all()],
    }


def shown_ruling(ruling: Ruling, match: Match | None) -> dict[str, Any]:
    held_back = (
        match and ruling.confidential and not stored.is_open(match.status, match.sealed_until)
    )
    return {
        "outcome": ruling.outcome,
        "reason": None if held_back else ruling.reason,
        "at": clock.stamp(ruling.created_at),
    }


def _with_rulings() -> QuerySet[Dispute]:
    return Dispute.objects.select_related("match").prefetch_related("rulings")
