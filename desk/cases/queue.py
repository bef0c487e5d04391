"""The one queue, of disputes and cases."""

from typing import Any, NamedTuple

from django.db.models import Exists, OuterRef, Q

from desk.cases import rulings
from desk.models import MATCH, MESSAGE, OPEN, Case, Dispute, KeptLine, Report
from desk.shared import paging
from desk.shared.clearance import Staff
from desk.shared.paging import Cursor
from finalcard.common import keyset

ERASED = "Its author has been erased."


class Entry(NamedTuple):
    matter: Case | Dispute
    title: str
    words: str  # what was said of it, or else why that cannot be shown
    tally: str = ""


def page(status: str, cursor: Cursor | None, staff: Staff) -> tuple[list[Entry], Cursor | None]:
    order = paging.OLDEST_FIRST if status == OPEN else paging.NEWEST_FIRST
    earlier = Dispute.objects.filter(
        Q(created_at__lt=OuterRef("created_at"))
        | Q(created_at=OuterRef("created_at"), id__lt=OuterRef("id")),
        **{same: OuterRef(same) for same in ("match_id", "seq", "seat", "status")},
    )
    found: list[Any] = [
        matter
        for rows in (Dispute.objects.filter(~Exists(earlier)), Case.objects.all())
        for matter in keyset.beyond(
            rows.filter(status=status).prefetch_related("match__seats"),
            order,
            cursor,
            paging.PAGE_SIZE,
        )
    ]
    found.sort(key=lambda matter: (matter.created_at, matter.id), reverse=status != OPEN)
    shown, last = keyset.split(found, order, paging.PAGE_SIZE)
    return [_entry(matter, staff) for matter in shown], Cursor(*last) if last else None


def title_of(matter: Case | Dispute) -> str:
    if isinstance(matter, Dispute):
        return f"{raiser(matter)} disputes event {matter.seq}"
    if matter.kind == MATCH:
        return f"Case on match {str(matter.match_id)[:8]}"
    who = matter.name or "an erased player"
    return f"Reported message by {who}" if matter.kind == MESSAGE else f"Reported player: {who}"


def raiser(dispute: Dispute) -> str:
    names = (seat.name for seat in dispute.match.seats.all() if seat.number == dispute.seat)
    return next(names, "") or f"Seat {dispute.seat}"


def words_of(report: Report, staff: Staff) -> str:
    """A reason can name hidden cards, and whoever is reported must not learn who reported them."""
    if conflict := staff.conflict_with(report.case.player_id):
        return conflict
    if report.match and (clearance := staff.clearance(report.match)).is_barred:
        return str(clearance.conflict)
    return report.reason or ERASED


def _entry(matter: Case | Dispute, staff: Staff) -> Entry:
    if isinstance(matter, Dispute):
        repeats = rulings.open_alike(matter).count() if matter.status == OPEN else 1
        words, tally = matter.reason or ERASED, f"raised {repeats} times" if repeats > 1 else ""
    else:
        words, tally = _gist(matter, staff), _reporters(matter)
    if matter.match and (clearance := staff.clearance(matter.match)).is_barred:
        words = str(clearance.conflict)
    return Entry(matter, title_of(matter), words, tally)


def _gist(case: Case, staff: Staff) -> str:
    if case.kind == MESSAGE:
        said = KeptLine.objects.filter(room=case.room or 0, seq=case.seq or 0).first()
        return f"“{said.text}”" if said and said.text else ERASED
    if report := case.reports.order_by("created_at").first():
        return words_of(report, staff)
    act = case.acts.order_by("id").first()
    return act.reason if act and case.status == OPEN else ""


def _reporters(case: Case) -> str:
    count = case.reports.values("player_id").distinct().count()
    if not count:
        return "opened by staff"
    return "1 reporter" if count == 1 else f"{count} reporters"
