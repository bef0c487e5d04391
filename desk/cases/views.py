"""The page of a case."""

from functools import partial
from typing import Any
from uuid import UUID

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils.html import format_html
from django.views.decorators.http import require_POST

from desk import log
from desk.cases import choices, queue, readers, receipts, rulings, transcripts
from desk.cases.forms import RulingForm
from desk.cases.queue_views import go_on
from desk.matches.views import evidence_of
from desk.models import (
    APPEAL,
    CASE_OPENED,
    OPEN,
    UNDONE_BY,
    UPHELD,
    VOIDED,
    Case,
    Dispute,
    in_words,
)
from desk.sanctions import acts
from desk.sanctions.views import act_on, acts_on
from desk.shared.clearance import Staff
from desk.shared.freshness import Subject
from desk.shared.pages import LISTED_BESIDE, attempt, page, sent, staff_of
from finalcard.players import sanctions

MOST_REPORTS_SHOWN = 500


def dispute(request: HttpRequest, id: UUID) -> HttpResponse:
    """A player knows only their dispute's id."""
    return redirect(get_object_or_404(Dispute, id=id).case)


def case(request: HttpRequest, id: UUID) -> HttpResponse:
    staff, subject = staff_of(request), Subject.of(get_object_or_404(Case, id=id))
    seen = subject.version()
    found = Case.objects.select_related("player__user", "match", "against__case").get(id=id)
    was_open = found.status == OPEN
    form = RulingForm(sent(request, "ruling"), choices.open_on(found))
    if outcome := attempt(request, subject, form, partial(_rule, found, staff)):
        told = 'Your ruling is recorded: {}. <a href="{}">See that case</a>'
        messages.success(request, format_html(told, outcome, found.get_absolute_url()))
        return go_on(request, found, was_open=was_open)
    context: dict[str, Any] | None = {}
    if found.player:
        context = (
            acts_on(found.player.id) if found.against else act_on(request, found.player, found)
        )
    if context is None:
        return go_on(request, found, was_open=was_open)
    readers.note(staff.user, id)
    context |= {
        "case": found,
        "player": found.player,
        "seen": seen,
        "form": form,
        "rulings": found.rulings.all(),
        "conflict": staff.conflict_over(found),
        "company": _company(staff, id),
        "cases": _related(found),
        "sanctions": sanctions.in_force().filter(player=found.player) if found.player else [],
        "claims": _claims(found, staff) if found.against else None,
        "goes_on": was_open and "queue" in request.GET,
    }
    source = (found.against and found.against.case) or found  # where the evidence is
    if source.kind != APPEAL:
        context["grounds"] = _claims(source, staff)
    if found.match:
        context |= evidence_of(request, staff, found.match, source)
        context["void"] = log.standing_void(found.match.id)
        form.initial["confidential"] = staff.has_looked(found.match)  # this look included
    elif source.room and source.seq:
        chat = transcripts.around(source.room, source.seq)
        context |= {"shows_chat": True, "chat": chat, "reported_seq": source.seq}
    return page(request, "case", str(found), context)


@require_POST
def reading(request: HttpRequest, id: UUID) -> HttpResponse:
    """A case's page asks this while it is open, and shows the answer."""
    staff, subject = staff_of(request), Subject.of(get_object_or_404(Case, id=id))
    readers.note(staff.user, id)
    news = subject.news_since(request.POST.get("seen", ""))
    return JsonResponse({"words": f"{news} Reload it." if news else _company(staff, id)})


def _rule(case: Case, staff: Staff, outcome: str, reason: str, **rest: Any) -> str:
    """Returns what was done, in words. Upholding an appeal undoes the act, if that still stands."""
    act, player = case.against, case.player_id
    if outcome == UPHELD and act and player and act.kind != VOIDED and log.stands(act):
        undone = acts.act(player, staff, UNDONE_BY[act.kind], reason, case=case, seen=rest["seen"])
        return f"upheld, and the {undone.words}"
    rulings.rule(case.id, staff, outcome, reason, **rest)
    stays = case.match and case.match.voided and outcome != UNDONE_BY[VOIDED]
    return f"{outcome}, and the match stays void" if stays else in_words(outcome)


def _claims(case: Case, staff: Staff) -> dict[str, Any]:
    """What `reports.html` needs. A long list shows its newest, which nobody may have read yet."""
    reports = case.reports.select_related("player").prefetch_related("match__seats")
    reports = reports.order_by("-created_at")
    shown = list(reports[:MOST_REPORTS_SHOWN])[::-1]
    return {
        "case": case,
        "reports": [(one, queue.words_of(one, staff), receipts.finding(one)) for one in shown],
        "earlier": reports.count() - len(shown),
        "openings": case.acts.filter(kind=CASE_OPENED).order_by("id")[:LISTED_BESIDE],
    }


def _related(case: Case) -> list[Case]:
    """The other open cases on its subject. An appeal's evidence may also be in closed ones."""
    if not (about := case.player or case.match):
        return []
    others = about.cases.all() if case.against else about.cases.filter(status=OPEN)
    others = others.exclude(id=case.id).select_related("against")
    return list(others.order_by("-created_at")[:LISTED_BESIDE])


def _company(staff: Staff, case_id: UUID) -> str:
    names = readers.other_than(staff.user).get(case_id)
    return f"This case is also open on the screen of {' and '.join(names)}." if names else ""
