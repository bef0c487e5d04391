"""The desk's pages about matches: finding one, its evidence, and voiding several."""

from typing import Any
from uuid import UUID

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.template.defaultfilters import pluralize

from desk.cases import opening, transcripts
from desk.cases.forms import NewCaseForm
from desk.cheating import findings
from desk.matches import auditing, scores, voiding
from desk.matches.evidence import Evidence
from desk.matches.forms import VoidForm
from desk.models import Case, Look
from desk.shared import search
from desk.shared.clearance import Staff
from desk.shared.forms import SearchForm
from desk.shared.pages import LISTED_BESIDE, cursor_of, newest_by_id, number, page, staff_of
from finalcard.matches import signing
from finalcard.matches.models import Match
from finalcard.players.models import Player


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
    cases = found.cases.order_by("-created_at")[:LISTED_BESIDE]
    context = evidence_of(request, staff, found, has_case=bool(cases))
    context |= {"form": form, "cases": cases}
    context["looks"] = found.looks.order_by("-id")[:LISTED_BESIDE]
    return page(request, "match", f"Match {str(id)[:8]}", context)


def void(request: HttpRequest, id: UUID) -> HttpResponse:
    found, staff = get_object_or_404(Player, id=id), staff_of(request)
    back = redirect("admin:desk_auditedplayer_change", id)
    form = VoidForm(request.POST)
    is_confirmed = form.is_valid()
    chosen = voiding.choose(found, form.cleaned_data.get("match", []), staff)
    if not chosen:
        messages.error(request, f"Tick 1 to {voiding.MOST_AT_ONCE} of their matches to void.")
        return back
    if is_confirmed and "confirmed" in request.POST:
        outcomes = list(voiding.void_each(found, chosen, staff, form.cleaned_data["reason"]))
        if done := sum(not obstacle for _match, obstacle in outcomes):
            messages.success(request, f"Voided {done} match{pluralize(done, 'es')}.")
        for match, obstacle in outcomes:
            if obstacle:
                messages.error(request, f"Match {str(match.id)[:8]} was left as it is. {obstacle}")
        return back
    context = {
        "player": found,
        "chosen": chosen,
        "count": sum(not each.obstacle for each in chosen),
        "changes": voiding.changes(chosen),
        "form": form if "confirmed" in request.POST else VoidForm(),
    }
    return page(request, "void", f"Void matches of {found.name}", context)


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
