"""The queue, and the page of a case."""

from uuid import UUID

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect

from desk.cases import queue, receipts, rulings, transcripts
from desk.cases.forms import RulingForm
from desk.matches.views import evidence_of
from desk.models import CASE_OPENED, OPEN, STATUSES, VOIDED, Case, Dispute
from desk.sanctions.views import act_on
from desk.shared.clearance import Staff
from desk.shared.pages import LISTED_BESIDE, cursor_of, page, staff_of
from finalcard.common.problems import Problem


def waiting(request: HttpRequest) -> HttpResponse:
    status = given if (given := request.GET.get("status")) in STATUSES else OPEN
    entries, following = queue.page(status, cursor_of(request), staff_of(request))
    context = {"entries": entries, "next": following, "status": status, "statuses": STATUSES}
    return page(request, "queue", "Queue", context)


def dispute(request: HttpRequest, id: UUID) -> HttpResponse:
    """A player knows only their dispute's id."""
    return redirect(get_object_or_404(Dispute, id=id).case)


def case(request: HttpRequest, id: UUID) -> HttpResponse:
    found = get_object_or_404(Case.objects.select_related("player__user", "match"), id=id)
    staff = staff_of(request)
    form = _rule_on(request, staff, found)
    acting = act_on(request, found.player, found) if found.player else {}
    if form is None or acting is None:
        return redirect(request.path)
    reports = found.reports.select_related("player", "match").order_by("created_at")
    context = acting | {
        "case": found,
        "reports": [
            (one, queue.words_of(one, staff), receipts.finding(one))
            for one in reports[:LISTED_BESIDE]
        ],
        "more_reports": max(0, reports.count() - LISTED_BESIDE),
        "openings": found.acts.filter(kind=CASE_OPENED).order_by("id")[:LISTED_BESIDE],
        "form": form,
        "rulings": found.rulings.all(),
        "conflict": staff.conflict_over(found),
    }
    if found.match:
        context |= evidence_of(request, staff, found.match, found)
        form.initial["confidential"] = staff.has_looked(found.match)  # this look included
    elif found.room and found.seq:
        context |= {"shows_chat": True, "chat": transcripts.around(found.room, found.seq)}
    return page(request, "case", str(found), context)


def _rule_on(request: HttpRequest, staff: Staff, case: Case) -> RulingForm | None:
    """The form to show, or None once the ruling that was posted is recorded."""
    posted = request.POST if "rulings_seen" in request.POST else None
    form = RulingForm(posted, can_void=case.match_id is not None)
    if form.is_valid():
        try:
            ruling = rulings.rule(case.id, staff, **form.cleaned_data)
        except Problem as problem:
            form.add_error(None, problem.detail)
        else:
            stays = case.match and case.match.voided and ruling.outcome != VOIDED
            outcome = "the match stays void" if stays else ruling.outcome
            messages.success(request, f"Your ruling is recorded: {outcome}.")
            return None
    return form
