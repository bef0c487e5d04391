"""How players hear back: of rulings that concern them, and of what staff have done to them."""

from collections.abc import Iterable
from typing import Annotated, TypedDict
from uuid import UUID

from django.db.models import QuerySet

from desk.cases import disputes
from desk.models import ACTS_ON_PLAYERS, DISPUTE, OUTCOMES, Act, Notice, Report, Ruling
from finalcard.common import clock, db
from finalcard.engine.declaring import OneOf, Time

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


class RulingNotice(TypedDict):
    id: int
    new: Annotated[bool, "You have not marked it as read."]
    about: Annotated[
        str, OneOf(SUBJECTS), "Your dispute, your report, a match of yours that was voided, or you."
    ]
    outcome: Annotated[str, OneOf((*OUTCOMES, *ACTS_ON_PLAYERS))]
    match: UUID | None
    dispute: UUID | None
    report: UUID | None
    until: Annotated[Time | None, "When a ban or mute ends, if it does."]
    reason: disputes.Reason
    at: Time


def shown(notice: Notice) -> RulingNotice:
    return _of_act(notice, notice.act) if notice.act else _of_ruling(notice)


def _of_act(notice: Notice, act: Act) -> RulingNotice:
    return {
        "id": notice.id,
        "new": notice.is_new,
        "outcome": notice.outcome,
        "about": YOU,
        "reason": act.reason,
        "at": clock.stamp(act.created_at),
        "match": None,
        "dispute": None,
        "report": None,
        "until": clock.stamp(act.until) if act.until else None,
    }


def _of_ruling(notice: Notice) -> RulingNotice:
    ruling, report = notice.ruling, notice.report
    assert ruling
    match = report.match if report else ruling.case.match
    is_dispute = ruling.case.kind == DISPUTE
    return {
        **disputes.shown_ruling(ruling, match),
        "id": notice.id,
        "new": notice.is_new,
        "outcome": notice.outcome,
        "about": (DISPUTE if is_dispute else REPORT) if report else MATCH,
        "match": match.id if match else None,
        "dispute": (report or ruling.case).id if is_dispute else None,
        "report": None if is_dispute else notice.report_id,
        "until": None,
    }


def _not_erased(players: Iterable[UUID | None]) -> list[UUID]:
    """Waits for any erasure of them that is under way, and puts off a later one."""
    sql = "SELECT id FROM players_player WHERE id = ANY(%(ids)s::uuid[]) FOR KEY SHARE"
    return [row[0] for row in db.query(sql, {"ids": list(players)})]
