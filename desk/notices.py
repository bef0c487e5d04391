"""How players hear back: of rulings that concern them, and of what staff have done to them."""

from collections.abc import Iterable
from typing import Annotated, TypedDict
from uuid import UUID

from django.db.models import QuerySet

from desk import log
from desk.cases import appeals, disputes
from desk.models import (
    ACTS_ON_PLAYERS,
    APPEAL,
    DISPUTE,
    OUTCOMES,
    REINSTATE,
    VOIDED,
    Act,
    Notice,
    Report,
    Ruling,
)
from finalcard.common import clock, db
from finalcard.engine.declaring import OneOf, Time

REPORT, MATCH, YOU = "report", "match", "you"
SUBJECTS = (DISPUTE, REPORT, MATCH, YOU, APPEAL)


def of_rulings(rulings: list[Ruling]) -> None:
    """They are one decision, so each player hears once, of their own case if they brought one.

    A match's other players hear only if it changes the result.
    """
    first = rulings[0]
    told: dict[UUID | None, tuple[Ruling, Report | None]] = {}
    if first.outcome in (VOIDED, REINSTATE) and first.case.match:
        told = {seat.player_id: (first, None) for seat in first.case.match.seats.all()}
    for ruling in rulings:
        told |= {one.player_id: (ruling, one) for one in ruling.case.reports.order_by("created_at")}
    Notice.objects.bulk_create(
        Notice(player_id=player, outcome=ruling.case.status, ruling=ruling, report=report)
        for player in _not_erased(told)
        for ruling, report in [told[player]]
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
        str,
        OneOf(SUBJECTS),
        "Your dispute, report or appeal, a match of yours, or you.",
    ]
    outcome: Annotated[str, OneOf((*OUTCOMES, *ACTS_ON_PLAYERS))]
    match: UUID | None
    dispute: UUID | None
    report: UUID | None
    appeal: UUID | None
    can_appeal: Annotated[bool, "It still stands, and you have no open appeal against it."]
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
        "appeal": None,
        "can_appeal": appeals.can_appeal(notice.player_id, act),
        "until": clock.stamp(act.until) if act.until else None,
    }


def _of_ruling(notice: Notice) -> RulingNotice:
    ruling, report = notice.ruling, notice.report
    assert ruling
    match = report.match if report else ruling.case.match
    kind = ruling.case.kind if ruling.case.kind in (DISPUTE, APPEAL) else REPORT
    void = None
    if notice.outcome == VOIDED and match and match.seats.filter(player=notice.player_id).exists():
        void = log.standing_void(match.id)
    return {
        **disputes.shown_ruling(ruling, match),
        "id": notice.id,
        "new": notice.is_new,
        "outcome": notice.outcome,
        "about": kind if report else MATCH,
        "match": match.id if match else None,
        "dispute": (report or ruling.case).id if kind == DISPUTE else None,
        "report": notice.report_id if kind == REPORT else None,
        "appeal": notice.report_id if kind == APPEAL else None,
        "can_appeal": bool(void and appeals.can_appeal(notice.player_id, void)),
        "until": None,
    }


def _not_erased(players: Iterable[UUID | None]) -> list[UUID]:
    """Waits for any erasure of them that is under way, and puts off a later one."""
    sql = "SELECT id FROM players_player WHERE id = ANY(%(ids)s::uuid[]) FOR KEY SHARE"
    return [row[0] for row in db.query(sql, {"ids": list(players)})]
