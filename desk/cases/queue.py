"""The queue: open cases, grouped by the player or the match that they concern."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any, NamedTuple
from uuid import UUID

from django.db.models import Count, OuterRef, QuerySet, Subquery, prefetch_related_objects
from django.db.models.functions import Coalesce

from desk.cases import readers
from desk.models import (
    APPEAL,
    DISPUTE,
    MATCH,
    MESSAGE,
    OPEN,
    PLAYER,
    Act,
    Case,
    KeptLine,
    Report,
)
from desk.shared import paging
from desk.shared.clearance import OWN_PLAYER, Staff
from desk.shared.paging import Cursor
from finalcard.common import db

ERASED = "Its author has been erased."
WEIGHTS = {MESSAGE: 3, APPEAL: 3, PLAYER: 2, DISPUTE: 1, MATCH: 1}
SHOWN_IN_A_GROUP = 5

# Each person counts once for a subject, with the weight of the gravest thing that they brought.
_SUBJECTS = """
    WITH voices AS (
        SELECT coalesce(c.player_id, c.match_id, c.id) AS subject,
            max(weight) AS weight, min(c.created_at) AS since
        FROM desk_case c
        JOIN unnest(%(kinds)s::text[], %(weights)s::int[]) AS weights (kind, weight) USING (kind)
        LEFT JOIN desk_report report ON report.case_id = c.id
        WHERE status = 'open'
        GROUP BY 1, report.player_id
    )
    SELECT subject FROM voices
    WHERE subject = coalesce(%(about)s::uuid, subject)
    GROUP BY 1
    ORDER BY CASE WHEN %(by_urgency)s::bool THEN sum(weight) END DESC, min(since), subject
    LIMIT %(limit)s::int OFFSET %(offset)s::int
"""


class Filter(NamedTuple):
    kind: str = ""
    about: UUID | None = None  # a player or a match
    by_urgency: bool = True


class Entry(NamedTuple):
    case: Case
    words: str  # what was said of it, or else why that cannot be shown
    tally: str
    readers: list[str]


class Group(NamedTuple):
    subject: UUID
    entries: list[Entry]
    more: int  # cases that are not among them


def counts() -> dict[str, int]:
    """Of open cases, by kind, and under "" for all."""
    counted = dict(Case.objects.filter(status=OPEN).values_list("kind").annotate(Count("id")))
    return {kind: counted.get(kind, 0) for kind in WEIGHTS} | {"": sum(counted.values())}


def groups(wanted: Filter, staff: Staff, page: int = 1) -> tuple[list[Group], bool]:
    """A page of them, and whether there is another."""
    weights = {kind: weight for kind, weight in WEIGHTS.items() if wanted.kind in ("", kind)}
    size = paging.PAGE_SIZE
    asked = {"kinds": list(weights), "weights": list(weights.values()), **wanted._asdict()}
    ranked = db.query(_SUBJECTS, asked | {"limit": size + 1, "offset": (page - 1) * size})
    subjects = [subject for (subject,) in ranked[:size]]
    waiting = _counted(wanted.kind).filter(status=OPEN, subject__in=subjects)
    cases = defaultdict(list)
    for case in sorted(waiting, key=_place):
        cases[case.subject].append(case)
    most = size if wanted.about else SHOWN_IN_A_GROUP
    entry_of = _entries([case for some in cases.values() for case in some[:most]], staff)
    found = [
        Group(id, [entry_of[case] for case in some[:most]], len(some[most:]))
        for id in subjects
        if (some := cases[id])  # or it has been ruled on this instant
    ]
    return found, len(ranked) > size


def ruled_on(
    status: str, wanted: Filter, cursor: Cursor | None, staff: Staff
) -> tuple[list[Entry], Cursor | None]:
    cases = _counted(wanted.kind).filter(status=status)
    cases = cases.filter(subject=wanted.about) if wanted.about else cases
    shown, following = paging.page(cases, paging.NEWEST_FIRST, cursor)
    return list(_entries(shown, staff).values()), following


def after(done: Case, wanted: Filter, staff: Staff) -> Case | None:
    """The next on the same subject, or else the first that no colleague is already working on."""
    for narrowed in (wanted._replace(about=subject_of(done)), wanted):
        for group in groups(narrowed, staff)[0]:
            is_taken = any(entry.readers for entry in group.entries)
            for entry in group.entries:
                if entry.readers or (is_taken and narrowed is wanted):
                    continue
                if not staff.conflict_over(entry.case):
                    return entry.case
    return None


def subject_of(case: Case) -> UUID:
    return case.player_id or case.match_id or case.id


def words_of(report: Report, staff: Staff) -> str:
    """A reason can name hidden cards, and whoever is reported must not learn who reported them."""
    if staff.player_id and report.case.player_id == staff.player_id:
        return OWN_PLAYER
    if report.match and (clearance := staff.clearance(report.match)).is_barred:
        return str(clearance.conflict)
    return report.reason or ERASED


def _counted(kind: str) -> QuerySet[Any]:
    reports = Report.objects.filter(case=OuterRef("id")).values("case")
    said = KeptLine.objects.filter(room=OuterRef("room"), seq=OuterRef("seq"))
    opened = Act.objects.filter(case=OuterRef("id")).order_by("id")
    cases = Case.objects.filter(kind=kind) if kind else Case.objects.all()
    return cases.select_related("against").annotate(
        subject=Coalesce("player_id", "match_id", "id"),
        times=Subquery(reports.annotate(count=Count("id")).values("count")),
        people=Subquery(reports.annotate(count=Count("player", distinct=True)).values("count")),
        said=Subquery(said.values("text")),
        opened_for=Subquery(opened.values("reason")[:1]),
    )


def _place(case: Any) -> tuple[int, Any]:
    return -WEIGHTS[case.kind] * (case.people or 1), case.created_at


def _entries(cases: Iterable[Any], staff: Staff) -> dict[Case, Entry]:
    prefetch_related_objects(cases := list(cases), "match__seats", "player")
    firsts = Report.objects.filter(case__in=cases).order_by("case", "created_at").distinct("case")
    firsts = firsts.select_related("case").prefetch_related("match__seats")
    first_of = {report.case_id: report for report in firsts}
    reading = readers.other_than(staff.user)
    return {
        case: Entry(case, _gist(case, first_of.get(case.id), staff), _tally(case), reading[case.id])
        for case in cases
    }


def _gist(case: Any, first: Report | None, staff: Staff) -> str:
    if case.match and (clearance := staff.clearance(case.match)).is_barred:
        return str(clearance.conflict)
    if case.kind == MESSAGE:
        return f"“{case.said}”" if case.said else ERASED
    if first:
        return words_of(first, staff)
    return case.opened_for if case.status == OPEN and case.opened_for else ""


def _tally(case: Any) -> str:
    if not case.times:
        return "opened by staff"
    if case.kind in (DISPUTE, APPEAL):
        return f"raised {case.times} times" if case.times > 1 else ""
    return f"{case.people} reporters" if case.people > 1 else "1 reporter"
