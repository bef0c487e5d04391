"""The desk's pages about players: finding one, and all that is known of them."""

from typing import Any
from uuid import UUID

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect

from desk.cheating import findings
from desk.cheating.views import dismiss_flags
from desk.matches import scores
from desk.models import REPORT_KINDS, Case
from desk.sanctions.views import act_on, act_on_erased
from desk.shared import paging, search
from desk.shared.forms import PlayerSearchForm
from desk.shared.freshness import Subject
from desk.shared.pages import LISTED_BESIDE, cursor_of, page, staff_of
from finalcard.matches.forgetting import ERASED_NAME
from finalcard.matches.models import Seat
from finalcard.players import sanctions
from finalcard.players.models import App, Player
from finalcard.records.models import Record
from finalcard.tournaments.models import Tournament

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
    context: dict[str, Any] = {"player_id": id, "seen": Subject(player=id).version()}
    found = Player.objects.select_related("user", "app").filter(id=id).first()
    if found is None:
        if (erased := act_on_erased(request, id)) is None:
            return redirect(request.path)
        context |= erased
        if not context["acts"]:
            raise Http404
        return page(request, "erased", ERASED_NAME, context)
    if (acting := act_on(request, found)) is None:
        return redirect(request.path)
    evidence = findings.of_player(found, staff_of(request))
    if dismiss_flags(request, evidence):
        return redirect(request.path)
    matches, following = search.find_played_by(id, cursor_of(request))
    organised = Tournament.objects.filter(organiser=found, name_hidden=False)
    context |= {
        "record": Record.objects.filter(player=found).first() or Record(),
        "names": _other_names(found),
        "tournaments": organised.order_by("-created_at")[:LISTED_BESIDE],
        "matches": scores.beside(matches),
        "next": following,
        "cases": _cases(found),
        "reports_made": found.reports.filter(case__kind__in=REPORT_KINDS).count(),
        "cheating": evidence,
    }
    return page(request, "player", found.name, context | acting)


def _other_names(player: Player) -> list[str]:
    seats = Seat.objects.filter(player=player).order_by("-created_at")[:SEATS_READ_FOR_NAMES]
    reset = player.former_names.values_list("name", flat=True)
    names = dict.fromkeys([*reset, *seats.values_list("name", flat=True)])
    return [name for name in names if name != player.name][:LISTED_BESIDE]


def _cases(player: Player) -> list[Case]:
    """Those about them, and those about their matches."""
    theirs = Seat.objects.filter(player=player).values("match_id")
    ids = player.cases.values("id").union(Case.objects.filter(match__in=theirs).values("id"))
    cases = (
        Case.objects.filter(id__in=ids).select_related("against").prefetch_related("match__seats")
    )
    return list(cases.order_by("-created_at")[:LISTED_BESIDE])
