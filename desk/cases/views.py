"""The desk's pages about the queue, matches and cases."""

from typing import Any
from uuid import UUID

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect

from desk.cases import opening, queue, receipts, rulings, transcripts
from desk.cheating import findings
from desk.matches import auditing, scores
from desk.matches.evidence import Evidence
from desk.models import CASE_OPENED, OPEN, STATUSES, VOIDED, Case, Dispute, Look
from desk.players import views as player_views
from desk.shared import search
from desk.shared.clearance import Staff
from desk.shared.forms import NewCaseForm, RulingForm, SearchForm
from desk.shared.pages import LISTED_BESIDE, cursor_of, newest_by_id, number, page, staff_of
from finalcard.common.problems import Problem
from finalcard.matches import signing
from finalcard.matches.models import Match


def waiting(request: HttpRequest) -> HttpResponse:
    status = given if (given := request.GET.get("status")) in STATUSES else OPEN
    entries, following = queue.page(status, cursor_of(request), staff_of(request))
    context = {"entries": entries, "next": following, "status": status, "statuses": STATUSES}
    return page(request, "queue", "Disputes and reports", context)


def matches(request: HttpRequest) -> HttpResponse:
    form = SearchForm(request.GET)
    context: dict[str, Any] = {"form": form}
    if form.is_valid():
        text = form.cleaned_data["q"]
        found, context["next"] = search.find(text, form.cleaned_data["day"], cursor_of(request))
        context |= {"matches": scores.beside(found), "names": search.names_beginning(text)}
    return page(request, "matches", "Matches", context)


def looks(request: HttpRequest) -> HttpResponse:
    found, following = newest_by_id(request, Look.objects.all())
    return page(request, "looks", "Looks at secrets", {"looks": found, "next": following})


def match(request: HttpRequest, id: UUID) -> HttpResponse:
    found, staff = (
        get_object_or_404(Match.objects.prefetch_related("seats"), id=id),
        staff_of(request),
    )
    form = NewCaseForm(request.POST if "open_case" in request.POST else None)
    if form.is_valid():
        opened = opening.open_as_staff(found, staff, form.cleaned_data["reason"])
        messages.success(request, "The case is open, and in the queue.")
        return redirect(opened)
    matters = [
        (matter, queue.title_of(matter))
        for rows in (found.cases, found.disputes)
        for matter in rows.order_by("-created_at")[:LISTED_BESIDE]
    ]
    context = _evidence(request, staff, found, has_case=bool(matters))
    context |= {"form": form, "matters": matters}
    context["looks"] = found.looks.order_by("-id")[:LISTED_BESIDE]
    return page(request, "match", f"Match {str(id)[:8]}", context)


def dispute(request: HttpRequest, id: UUID) -> HttpResponse:
    found = get_object_or_404(Dispute.objects.prefetch_related("match__seats"), id=id)
    staff = staff_of(request)
    if (form := _rule_on(request, staff, found)) is None:
        return redirect(request.path)
    context = _evidence(request, staff, found.match, found) | _ruling(staff, found, form)
    alike = found.match.disputes.filter(seq=found.seq, seat=found.seat, status=found.status)
    claims = [found, *alike.exclude(id=id).order_by("created_at")[:LISTED_BESIDE]]
    with_receipts = [(claim, receipts.finding(claim)) for claim in claims]
    context |= {"dispute": found, "raiser": queue.raiser(found), "claims": with_receipts}
    return page(request, "dispute", queue.title_of(found), context)


def case(request: HttpRequest, id: UUID) -> HttpResponse:
    found = get_object_or_404(Case.objects.select_related("player__user", "match"), id=id)
    staff = staff_of(request)
    form = _rule_on(request, staff, found)
    acting = player_views.act_on(request, found.player, found) if found.player else {}
    if form is None or acting is None:
        return redirect(request.path)
    reports = found.reports.select_related("player", "match").order_by("created_at")
    context = acting | {
        "case": found,
        "reports": [(one, queue.words_of(one, staff)) for one in reports[:LISTED_BESIDE]],
        "more_reports": max(0, reports.count() - LISTED_BESIDE),
        "openings": found.acts.filter(kind=CASE_OPENED).order_by("id")[:LISTED_BESIDE],
    }
    if found.match:
        context |= _evidence(request, staff, found.match)
    elif found.room and found.seq:
        context["chat"] = transcripts.around(found.room, found.seq)
    name = "match_case" if found.match else "player_case"
    return page(request, name, queue.title_of(found), context | _ruling(staff, found, form))


def _rule_on(request: HttpRequest, staff: Staff, matter: Case | Dispute) -> RulingForm | None:
    """The form to show, or None once the ruling that was posted is recorded."""
    posted = request.POST if "rulings_seen" in request.POST else None
    form = RulingForm(posted, can_void=matter.match_id is not None)
    if form.is_valid():
        try:
            ruling = rulings.rule(matter.id, staff, **form.cleaned_data)
        except Problem as problem:
            form.add_error(None, problem.detail)
        else:
            stays = matter.match and matter.match.voided and ruling.outcome != VOIDED
            outcome = "the match stays void" if stays else ruling.outcome
            messages.success(request, f"Your ruling is recorded: {outcome}.")
            return None
    return form


def _ruling(staff: Staff, matter: Case | Dispute, form: RulingForm) -> dict[str, Any]:
    """For `ruling.html`. Call it after this request's look has been logged."""
    form.initial["confidential"] = bool(matter.match and staff.has_looked(matter.match))
    return {"form": form, "rulings": matter.rulings.all(), "conflict": staff.conflict_over(matter)}


def _evidence(
    request: HttpRequest,
    staff: Staff,
    match: Match,
    dispute: Dispute | None = None,
    *,
    has_case: bool = True,
) -> dict[str, Any]:
    """The verification and the evidence, as far as `staff` may see them."""
    clearance = staff.clearance(match)
    audit = auditing.audit(match.id, signing.keyring().public_keys)
    sound = len(audit.verdict.entries)
    asked = number(request.POST.get("at") or request.GET.get("at", ""))
    seq = asked or (dispute.seq if dispute else sound)
    if looking := "look" in request.POST:
        staff.look(match, min(seq, sound))
    secrets = looking or clearance.is_open
    evidence = None
    if sound and (secrets or not (clearance.is_barred or clearance.is_sealed)):
        seat = dispute.seat if dispute else None
        evidence = Evidence(match, audit.verdict, seq, seat, secrets=secrets)
    # Staff read a room's chat only once somebody has given them a reason to.
    shows_chat = not clearance.is_barred and (has_case or transcripts.is_kept(match.id))
    return {
        "match": match,
        "seats": match.seats.select_related("player__user").order_by("number"),
        "clearance": clearance,
        "audit": audit,
        "sound": sound,
        "asked": seq,
        "secrets": secrets,
        "looking": secrets and not clearance.is_open,
        "evidence": evidence,
        "cheating": findings.of_match(match, staff, secrets=secrets),
        "shows_chat": shows_chat and hasattr(match, "room_link"),
        "chat": transcripts.of_match(match.id) if shows_chat else None,
    }
