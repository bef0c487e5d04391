"""The desk's pages about players: finding one, acting on them, and voiding their matches."""

from contextlib import suppress
from typing import Any
from uuid import UUID

from django.contrib import messages
from django.db.models import Q
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.template.defaultfilters import pluralize

from desk.cases import queue
from desk.cheating import findings
from desk.matches import scores, voiding
from desk.models import Act, Case, Dispute
from desk.sanctions import acts
from desk.shared import paging, search
from desk.shared.forms import ActForm, PlayerSearchForm, VoidForm
from desk.shared.pages import LISTED_BESIDE, cursor_of, newest_by_id, page, staff_of
from finalcard.common.problems import Problem
from finalcard.matches.forgetting import ERASED_NAME
from finalcard.matches.models import Seat
from finalcard.players import sanctions
from finalcard.players.models import App, Player
from finalcard.records.models import Record

SEATS_READ_FOR_NAMES = 2000


def players(request: HttpRequest) -> HttpResponse:
    form = PlayerSearchForm(request.GET)
    text = form.cleaned_data["q"] if form.is_valid() else ""
    if text:
        rows = Player.objects.filter(id__in=search.players(text))
    else:
        rows = Player.objects.filter(id__in=sanctions.in_force().values("player_id"))
    rows = rows.exclude(id__in=App.objects.values("pk")).select_related("user", "app")
    found, following = paging.page(rows, paging.NEWEST_FIRST, cursor_of(request))
    held = list(sanctions.in_force().filter(player__in=found))
    listed = [(one, [each for each in held if each.player_id == one.id]) for one in found]
    context = {"form": form, "text": text, "players": listed, "next": following}
    return page(request, "players", "Players", context | {"names": search.names_beginning(text)})


def player(request: HttpRequest, id: UUID) -> HttpResponse:
    if App.objects.filter(pk=id).exists():  # it is stopped by revoking its keys, not by a ban
        return redirect("admin:players_app_change", id)
    found = Player.objects.select_related("user", "app").filter(id=id).first()
    context: dict[str, Any] = {"player_id": id, "acts": _latest_acts(id)}
    if found is None:
        if not context["acts"]:
            raise Http404
        return page(request, "erased", ERASED_NAME, context)
    if (acting := act_on(request, found)) is None:
        return redirect(request.path)
    matches, following = search.find_played_by(id, cursor_of(request))
    context |= {
        "record": Record.objects.filter(player=found).first() or Record(),
        "names": _other_names(found),
        "matches": scores.beside(matches),
        "next": following,
        "matters": _matters(found),
        "reports_made": found.reports.count(),
        "cheating": findings.of_player(found, staff_of(request)),
    }
    return page(request, "player", found.name, context | acting)


def act_on(request: HttpRequest, player: Player, case: Case | None = None) -> dict[str, Any] | None:
    """What `acting.html` needs, or None once the act that was posted is done."""
    staff, held = staff_of(request), list(sanctions.in_force().filter(player=player))
    form = ActForm(request.POST if "acts_seen" in request.POST else None, held)
    if form.is_valid():
        try:
            done = acts.act(player.id, staff, case=case, **form.cleaned_data)
        except Problem as problem:
            form.add_error(None, problem.detail)
        else:
            messages.success(request, f"{player.name}: {done.words}.")
            return None
    return {
        "player": player,
        "sanctions": held,
        "act_form": form,
        "acts_seen": acts.on(player.id).count(),
        "acts": _latest_acts(player.id),
        "own_page": staff.conflict_with(player.id),
    }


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


def log(request: HttpRequest) -> HttpResponse:
    rows = Act.objects.all()
    with suppress(ValueError):
        rows = acts.on(UUID(request.GET.get("player", "")))
    found, following = newest_by_id(request, rows.select_related("match"))
    people = Player.objects.in_bulk([act.player_id for act in found])
    listed = [(act, people.get(act.player_id)) for act in found]
    return page(request, "log", "Log of acts", {"acts": listed, "next": following})


def _latest_acts(player_id: UUID) -> list[Act]:
    return list(acts.on(player_id).select_related("match").order_by("-id")[:LISTED_BESIDE])


def _other_names(player: Player) -> list[str]:
    seats = Seat.objects.filter(player=player).order_by("-created_at")[:SEATS_READ_FOR_NAMES]
    reset = player.former_names.values_list("name", flat=True)
    names = dict.fromkeys([*reset, *seats.values_list("name", flat=True)])
    return [name for name in names if name != player.name][:LISTED_BESIDE]


def _matters(player: Player) -> list[tuple[Case | Dispute, str]]:
    """Those about them, and those about their matches."""
    theirs = Q(match__in=Seat.objects.filter(player=player).values("match_id"))
    found = [
        matter
        for rows in (
            Case.objects.filter(player=player),
            Case.objects.filter(theirs),
            Dispute.objects.filter(theirs).prefetch_related("match__seats"),
        )
        for matter in rows.order_by("-created_at")[:LISTED_BESIDE]
    ]
    found.sort(key=lambda matter: matter.created_at, reverse=True)
    return [(matter, queue.title_of(matter)) for matter in found[:LISTED_BESIDE]]
