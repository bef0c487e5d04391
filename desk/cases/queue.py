"""The queue of cases."""

from typing import NamedTuple

from desk.models import DISPUTE, MESSAGE, OPEN, Case, KeptLine, Report
from desk.shared import paging
from desk.shared.clearance import Staff
from desk.shared.paging import Cursor

ERASED = "Its author has been erased."


class Entry(NamedTuple):
    case: Case
    words: str  # what was said of it, or else why that cannot be shown
    tally: str


def page(status: str, cursor: Cursor | None, staff: Staff) -> tuple[list[Entry], Cursor | None]:
    order = paging.OLDEST_FIRST if status == OPEN else paging.NEWEST_FIRST
    cases = Case.objects.filter(status=status).prefetch_related("match__seats")
    shown, following = paging.page(cases, order, cursor)
    return [Entry(case, _gist(case, staff), _tally(case)) for case in shown], following


def words_of(report: Report, staff: Staff) -> str:
    """A reason can name hidden cards, and whoever is reported must not learn who reported them."""
    if conflict := staff.conflict_with(report.case.player_id):
        return conflict
    if report.match and (clearance := staff.clearance(report.match)).is_barred:
        return str(clearance.conflict)
    return report.reason or ERASED


def _gist(case: Case, staff: Staff) -> str:
    if case.match and (clearance := staff.clearance(case.match)).is_barred:
        return str(clearance.conflict)
    if case.kind == MESSAGE:
        said = KeptLine.objects.filter(room=case.room or 0, seq=case.seq or 0).first()
        return f"“{said.text}”" if said and said.text else ERASED
    if report := case.reports.order_by("created_at").first():
        return words_of(report, staff)
    act = case.acts.order_by("id").first()
    return act.reason if act and case.status == OPEN else ""


def _tally(case: Case) -> str:
    if case.kind == DISPUTE:
        repeats = case.reports.count()
        return f"raised {repeats} times" if repeats > 1 else ""
    count = case.reports.values("player_id").distinct().count()
    if not count:
        return "opened by staff"
    return "1 reporter" if count == 1 else f"{count} reporters"
