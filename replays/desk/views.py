"""The desk's pages. `admin` has already required the permission."""

from typing import Any
from uuid import UUID

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect

from finalcard.common import keyset
from finalcard.common.problems import Problem
from finalcard.matches import signing
from finalcard.matches.models import Match
from replays.desk import auditing, paging, rulings, search
from replays.desk.clearance import Staff
from replays.desk.evidence import Evidence
from replays.desk.forms import RulingForm, SearchForm
from replays.desk.models import OPEN, STATUSES, Dispute, Look
from replays.desk.pages import cursor_of, number, page, staff_of

LISTED_BESIDE_A_MATCH = 50


def queue(request: HttpRequest) -> HttpResponse:
    status = given if (given := request.GET.get("status")) in STATUSES else OPEN
    rows = Dispute.objects.filter(status=status).prefetch_related("match__seats")
    order = paging.OLDEST_FIRST if status == OPEN else paging.NEWEST_FIRST
    disputes, following = paging.page(rows, order, cursor_of(request))
    staff = staff_of(request)
    listed = [(one, _raiser(one), staff.clearance(one.match)) for one in disputes]
    context = {"disputes": listed, "next": following, "status": status, "statuses": STATUSES}
    return page(request, "queue", "Disputes", context)


def matches(request: HttpRequest) -> HttpResponse:
    form = SearchForm(request.GET)
    context: dict[str, Any] = {"form": form}
    if form.is_valid():
        text = form.cleaned_data["q"]
        context |= search.find(text, form.cleaned_data["day"], cursor_of(request))._asdict()
        context["names"] = search.names_beginning(text)
    return page(request, "matches", "Matches", context)


def looks(request: HttpRequest) -> HttpResponse:
    before = number(request.GET.get("from", ""))
    after = [before] if before else None
    found, last = keyset.page(Look.objects.all(), ["-id"], after, paging.PAGE_SIZE)
    context = {"looks": found, "next": last and last[0]}
    return page(request, "looks", "Looks at secrets", context)


def match(request: HttpRequest, id: UUID) -> HttpResponse:
    found = get_object_or_404(Match.objects.prefetch_related("seats"), id=id)
    context = _case(request, staff_of(request), found, None)
    context["disputes"] = found.disputes.order_by("-created_at")[:LISTED_BESIDE_A_MATCH]
    context["looks"] = found.looks.order_by("-id")[:LISTED_BESIDE_A_MATCH]
    return page(request, "match", f"Match {str(id)[:8]}", context)


def dispute(request: HttpRequest, id: UUID) -> HttpResponse:
    found = get_object_or_404(Dispute.objects.prefetch_related("match__seats"), id=id)
    staff, is_ruling = staff_of(request), "rulings_seen" in request.POST
    form = RulingForm(request.POST if is_ruling else None)
    if form.is_valid():
        try:
            ruling = rulings.rule(id, staff, **form.cleaned_data)
        except Problem as problem:
            form.add_error(None, problem.detail)
        else:
            messages.success(request, f"Your ruling is recorded: {ruling.outcome}.")
            return redirect(request.path)
    context = _case(request, staff, found.match, found)
    form.initial["confidential"] = staff.has_looked(found.match)
    raiser = _raiser(found)
    context |= {"dispute": found, "raiser": raiser, "rulings": found.rulings.all(), "form": form}
    return page(request, "dispute", f"{raiser} disputes event {found.seq}", context)


def _case(
    request: HttpRequest, staff: Staff, match: Match, dispute: Dispute | None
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
    }


def _raiser(dispute: Dispute) -> str:
    names = (seat.name for seat in dispute.match.seats.all() if seat.number == dispute.seat)
    return next(names, "") or f"Seat {dispute.seat}"
