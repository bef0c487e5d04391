"""A player's side of the desk: raising a dispute, and what they may read of one."""

from typing import Annotated, NotRequired, TypedDict
from uuid import UUID, uuid4

from django.db import transaction
from django.db.models import QuerySet

from desk.cases import opening, transcripts
from desk.models import DISPUTE, OUTCOMES, STATUSES, Dispute, Ruling
from finalcard.common import clock, limits, problems
from finalcard.engine.declaring import OneOf, Time
from finalcard.matches import access, snapshots, stored
from finalcard.matches.models import Match
from finalcard.matches.receipts import Receipt, SignedReceipt
from finalcard.players import sanctions
from finalcard.players.models import MUTE


@transaction.atomic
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
    id = uuid4()  # a case takes the id of the dispute that opens it
    dispute = Dispute.objects.create(
        id=id,
        case=opening.open_or_join(DISPUTE, {"match_id": match_id, "seq": seq, "seat": seat}, id=id),
        match_id=match_id,
        seat=seat,
        player_id=player,
        reason=reason,
        receipt=receipt.as_data() if receipt else None,
        by_muted=sanctions.in_force().filter(player_id=player, kind=MUTE).exists(),
    )
    transcripts.keep_for_match(match_id)
    return dispute


def of_match(match_id: UUID, player: UUID) -> QuerySet[Dispute]:
    """Raises 403 unless `player` has a seat in the match."""
    access.seats_to_play(snapshots.load(match_id), player, None)
    return _with_rulings().filter(match_id=match_id)


def raised_by(player: UUID) -> QuerySet[Dispute]:
    return _with_rulings().filter(player_id=player)


def one(dispute_id: UUID, player: UUID) -> Dispute:
    found = _with_rulings().filter(id=dispute_id).first()
    if found is None or found.match_id is None:
        raise problems.not_found("dispute")
    return of_match(found.match_id, player).get(id=dispute_id)


Reason = Annotated[str | None, "Null until the match is open, if it tells a secret."]


class ShownRuling(TypedDict):
    outcome: Annotated[str, OneOf(OUTCOMES)]
    reason: Reason
    at: Time


class ShownDispute(TypedDict):
    id: UUID
    match: UUID
    seq: int
    seat: Annotated[int, "The seat that raised it."]
    mine: bool
    reason: Annotated[
        str | None,
        "Null once its author is erased. To other players, it is also null until the match is"
        " open, while its author is muted or banned, and if they were muted as they wrote it.",
    ]
    receipt: NotRequired[Annotated[SignedReceipt, "If it came with one."]]
    status: Annotated[
        str,
        OneOf(STATUSES),
        "`open`, or the latest ruling's outcome. `voided` stays until a `reinstate`.",
    ]
    match_voided: Annotated[bool, "Whether it is void now."]
    created_at: Time
    rulings: Annotated[list[ShownRuling], "Oldest first."]


def shown(dispute: Dispute, player: UUID) -> ShownDispute:
    """Free text can name hidden cards, so some of it waits until the match is open."""
    case, match = dispute.case, dispute.match
    assert match and case.seq is not None and dispute.seat is not None
    opened = stored.is_open(match.status, match.sealed_until)
    mine = dispute.player_id == player
    may_read = mine or (opened and not _is_silenced(dispute))
    told: ShownDispute = {
        "id": dispute.id,
        "match": match.id,
        "seq": case.seq,
        "seat": dispute.seat,
        "mine": mine,
        "reason": dispute.reason if dispute.reason and may_read else None,
        "status": case.status,
        "match_voided": match.voided,
        "created_at": clock.stamp(dispute.created_at),
        "rulings": [shown_ruling(ruling, match) for ruling in case.rulings.all()],
    }
    return {**told, "receipt": dispute.receipt} if dispute.receipt else told


def shown_ruling(ruling: Ruling, match: Match | None) -> ShownRuling:
    held_back = ruling.waits_for_batch or (
        match and ruling.confidential and not stored.is_open(match.status, match.sealed_until)
    )
    return {
        "outcome": ruling.outcome,
        "reason": None if held_back else ruling.reason,
        "at": clock.stamp(ruling.created_at),
    }


def _is_silenced(dispute: Dispute) -> bool:
    return dispute.by_muted or sanctions.in_force().filter(player=dispute.player_id).exists()


def _with_rulings() -> QuerySet[Dispute]:
    disputes = Dispute.objects.filter(case__kind=DISPUTE)
    return disputes.select_related("case", "match").prefetch_related("case__rulings")
