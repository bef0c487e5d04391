"""Appealing against a ban, a mute, a reset name or a void, and what the player reads of it."""

from typing import Annotated, TypedDict
from uuid import UUID, uuid4

from django.db import transaction
from django.db.models import QuerySet

from desk import log
from desk.cases import disputes, opening
from desk.models import APPEAL, OPEN, STATUSES, UNDONE_BY, Act, Report
from finalcard.common import clock, limits, problems
from finalcard.engine.declaring import OneOf, Time
from finalcard.matches import access, snapshots
from finalcard.players import profiles


@transaction.atomic
def appeal(
    player: UUID, reason: str, match: UUID | None = None, against: str | None = None
) -> Report:
    """With neither `match` nor `against`, it is against the gravest act that has no open appeal."""
    if match:
        access.seats_to_play(snapshots.load(match), player, None)
        acts = list(filter(None, [log.standing_void(match)]))
    else:
        acts = [act for kind, act in log.standing_on(player).items() if against in (None, kind)]
    if not acts:
        raise problems.conflict("nothing_to_appeal", "No such decision stands against you.")
    id, name = uuid4(), profiles.load(player).name
    for act in acts:
        subject = {"against": act, "player_id": player}
        case = opening.open_or_join(APPEAL, subject, id=id, name=name, match_id=match)
        if case.id == id:
            limits.spend(limits.APPEALS, player)
            return case.reports.create(id=id, player_id=player, reason=reason, match_id=match)
    raise problems.conflict("already_appealed", "Your appeal is waiting for an admin.")


def made_by(player: UUID) -> QuerySet[Report]:
    appeals = Report.objects.filter(player_id=player, case__kind=APPEAL)
    return appeals.select_related("case__against", "match").prefetch_related("case__rulings")


def can_appeal(player: UUID, act: Act) -> bool:
    return log.stands(act) and not act.appeals.filter(player_id=player, status=OPEN).exists()


class ShownAppeal(TypedDict):
    id: UUID
    against: Annotated[str, OneOf(tuple(UNDONE_BY)), "As the `outcome` that told you of it."]
    stands: Annotated[bool, "It has not been undone or replaced, and has not run out."]
    match: Annotated[UUID | None, "The one that was voided."]
    reason: str
    status: Annotated[str, OneOf(STATUSES), "`open`, or the latest ruling's outcome."]
    created_at: Time
    rulings: Annotated[list[disputes.ShownRuling], "Oldest first."]


def shown(appeal: Report) -> ShownAppeal:
    case = appeal.case
    assert case.against
    return {
        "id": appeal.id,
        "against": case.against.kind,
        "stands": log.stands(case.against),
        "match": appeal.match_id,
        "reason": appeal.reason,
        "status": case.status,
        "created_at": clock.stamp(appeal.created_at),
        "rulings": [disputes.shown_ruling(ruling, appeal.match) for ruling in case.rulings.all()],
    }
