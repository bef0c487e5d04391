"""The desk's pages about matches: finding one, and its evidence."""

from functools import partial
from typing import Any
from uuid import UUID

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect

from desk import log
from desk.cases import opening, transcripts
from desk.cases.forms import NewCaseForm
from desk.cheating import findings
from desk.matches import auditing, scores
from desk.matches.evidence import Evidence
from desk.models import Case, Look
from desk.shared import search
from desk.shared.clearance import Staff
from desk.shared.forms import SearchForm
from desk.shared.freshness import Subject
from desk.shared.pages import (
    LISTED_BESIDE,
    attempt,
    cursor_of,
    newest_first,
    number,
    page,
    sent,
    staff_of,
)
from finalcard.matches import signing
from finalcard.matches.models import Match


def matches(request: HttpRequest) -> HttpResponse:
    form = SearchForm(request.GET)
    context: dict[str, Any] = {"form": form}
    if form.is_valid():
        text = form.cleaned_data["q"]
        found, context["next"] = search.find(text, form.cleaned_data["day"], cursor_of(request))
        context |= {"matches": scores.beside(found), "names": search.names_beginning(text)}
    return page(request, "matches", "Matches", context)


def looks(request: HttpRequest) -> HttpResponse:
    found, following = newest_first(request, Look.objects.all())
    return page(request, "looks", "Looks at secrets", {"looks": found, "next": following})


def match(request: HttpRequest, id: UUID) -> HttpResponse:
    staff, subject = staff_of(request), Subject(matches=[id])
    seen = subject.version()
    found = get_object_or_404(Match.objects.prefetch_related("seats"), id=id)
    form = NewCaseForm(sent(request, "case"))
    if opened := attempt(request, subject, form, partial(opening.open_as_staff, found, staff)):
        messages.success(request, "The case is open, and in the queue.")
        return redirect(opened)
    cases = found.cases.select_related("against").order_by("-created_at")[:LISTED_BESIDE]
    context = evidence_of(request, staff, found, has_case=bool(cases))
    context |= {"form": form, "cases": cases, "seen": seen, "void": log.standing_void(id)}
    context["cannot_open"] = staff.conflict_in_picking(found)
    context["looks"] = found.looks.order_by("-id")[:LISTED_BESIDE]
    return page(request, "match", f"Match {str(id)[:8]}", context)


def evidence_of(
    request: HttpRequest,
    staff: Staff,
    match: Match,
    case: Case | None = None,
    *,
    has_case: bool = True,
) -> dict[str, Any]:
    """The verification and the evidence, as far as `staff` may see them."""
    clearance = staff.clearance(match)
    audit = auditing.audit(match.id, signing.keyring().public_keys)
    sound = len(audit.verdict.entries)
    asked = number(request.POST.get("at") or request.GET.get("at", ""))
    seq = asked or (case and case.seq) or sound
    if looking := "look" in request.POST:
        staff.look(match, min(seq, sound))
    secrets = looking or clearance.is_open
    evidence = None
    if sound and (secrets or not (clearance.is_barred or clearance.is_sealed)):
        seat = case.seat if case else None
        evidence = Evidence(match, audit.verdict, seq, seat, secrets=secrets)
    # Staff read a room's chat only once somebody has given them a reason to.
    shows_chat = not clearance.is_barred and (has_case or transcripts.is_kept(match.id))
    return {
        "match": match,
        "seats": match.seats.select_related("player__user").order_by("number"),
        "scores": scores.beside([match])[0][1],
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
