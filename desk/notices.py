"""How players hear back: of rulings that concern them, and of what staff have done to them."""

from collections.abc import Iterable
from typing import Any
from uuid import UUID

from django.db.models import QuerySet

from desk.cases import disputes
from desk.models import DISPUTE, Act, Notice, Report, Ruling
from finalcard.common import clock, db

REPORT, MATCH, YOU = "report", "match", "you"
SUBJECTS = (DISPUTE, REPORT, MATCH, YOU)


def of_ruling(ruling: Ruling, *, has_voided: bool) -> None:
    """Whoever brought the case hears of every ruling; the match's other players, of its void."""
    case = ruling.case
    told: dict[UUID | None, Report | None] = {}
    if has_voided and case.match:
        told = {seat.player_id: None for seat in case.match.seats.all()}
    told |= {report.player_id: report for report in case.reports.order_by("created_at")}
    Notice.objects.bulk_create(
        Notice(player_id=player, outcome=case.status, ruling=ruling, report=told[player])
        for player in _not_erased(told)
    )


def of_act(act: Act) -> None:
    assert act.player_id
    Notice.objects.create(player_id=act.player_id, outcome=act.kind, act=act)


def sent_to(player: UUID, only_new: bool = False) -> QuerySet[Notice]:
    notices = Notice.objects.filter(player_id=player).select_related(
        "act", "report__match", "ruling__case__match"
    )
    return notices.filter(is_new=True) if only_new else notices


def mark_read(player: UUID, through: int) -> None:
    Notice.objects.filter(player_id=player, id__lte=through, is_new=True).update(is_new=False)


def shown(notice: Notice) -> dict[str, Any]:
    common = {"id": notice.id, "new": notice.is_new, "outcome": notice.outcome}
    unset = dict.fromkeys(("match", "dispute", "report", "until"))
    return unset | (_act(notice.act) if notice.act else _ruling(notice)) | common


def _not_erased(players: Iterable[UUID | None]) -> list[UUID]:
    """Waits for any erasure of them that is under way, and puts off a later one."""
    sql = "SELECT id FROM players_player WHERE id = ANY(%(ids)s::uuid[]) FOR KEY SHARE"
    return [row[0] for row in db.query(sql, {"ids": list(players)})]


def _act(act: Act) -> dict[str, Any]:
    at, until = clock.stamp(act.created_at), act.until and clock.stamp(act.until)
    return {"about": YOU, "reason": act.reason, "at": at, "until": until}


def _ruling(notice: Notice) -> dict[str, Any]:
    ruling, report = notice.ruling, notice.report
    assert ruling
    match = report.match if report else ruling.case.match
    shown = disputes.shown_ruling(ruling, match) | {"match": match and match.id}
    if ruling.case.kind == DISPUTE:
        dispute = report or ruling.case
        return shown | {"about": DISPUTE if report else MATCH, "dispute": dispute.id}
    return shown | {"about": REPORT if report else MATCH, "report": notice.report_id}
