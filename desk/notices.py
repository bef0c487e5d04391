"""How players hear back: of rulings that concern them, and of what staff have done to them."""

from typing import Any
from uuid import UUID

from django.db.models import QuerySet

from desk.cases import disputes
from desk.models import VOIDED, Act, Case, Dispute, Notice, Ruling
from finalcard.common import clock

DISPUTE, REPORT, MATCH, YOU = SUBJECTS = ("dispute", "report", "match", "you")


def of_ruling(ruling: Ruling, matter: Case | Dispute, *, has_voided: bool) -> None:
    """Whoever brought the matter hears of every ruling; the match's other players, of its void."""
    told: dict[UUID | None, Notice] = {}
    if has_voided and matter.match:
        told = {seat.player_id: Notice(outcome=VOIDED) for seat in matter.match.seats.all()}
    if isinstance(matter, Dispute):
        told[matter.player_id] = Notice(outcome=matter.status)
    else:
        for report in matter.reports.order_by("created_at").only("player", "case"):
            told[report.player_id] = Notice(outcome=matter.status, report=report)
    told.pop(None, None)
    for player, notice in told.items():
        notice.player_id, notice.ruling = player, ruling  # type: ignore[assignment]
    Notice.objects.bulk_create(told.values())


def of_act(act: Act) -> None:
    assert act.player_id
    Notice.objects.create(player_id=act.player_id, outcome=act.kind, act=act)


def sent_to(player: UUID, only_new: bool = False) -> QuerySet[Notice]:
    notices = Notice.objects.filter(player_id=player).select_related(
        "act", "report__match", "ruling__dispute__match", "ruling__case__match"
    )
    return notices.filter(is_new=True) if only_new else notices


def mark_read(player: UUID, through: int) -> None:
    Notice.objects.filter(player_id=player, id__lte=through, is_new=True).update(is_new=False)


def shown(notice: Notice) -> dict[str, Any]:
    common = {"id": notice.id, "new": notice.is_new, "outcome": notice.outcome}
    unset = dict.fromkeys(("match", "dispute", "report", "until"))
    return unset | (_act(notice.act) if notice.act else _ruling(notice)) | common


def _act(act: Act) -> dict[str, Any]:
    at, until = clock.stamp(act.created_at), act.until and clock.stamp(act.until)
    return {"about": YOU, "reason": act.reason, "at": at, "until": until}


def _ruling(notice: Notice) -> dict[str, Any]:
    ruling, report = notice.ruling, notice.report
    assert ruling
    matter = ruling.dispute or ruling.case
    assert matter
    match = report.match if report else matter.match
    raised = ruling.dispute and ruling.dispute.player_id == notice.player_id
    return disputes.shown_ruling(ruling, match) | {
        "about": REPORT if report else DISPUTE if raised else MATCH,
        "match": match and match.id,
        "dispute": ruling.dispute_id,
        "report": notice.report_id,
    }
