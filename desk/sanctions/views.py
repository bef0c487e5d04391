"""The form for acting on a player, and the log of acts."""

from contextlib import suppress
from typing import Any
from uuid import UUID

from django.contrib import messages
from django.http import HttpRequest, HttpResponse

from desk.models import Act, Case
from desk.sanctions import acts
from desk.sanctions.forms import ActForm
from desk.shared.pages import newest_by_id, page, staff_of
from finalcard.common.problems import Problem
from finalcard.players import sanctions
from finalcard.players.models import Player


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
        "acts": acts.latest_on(player.id),
        "own_page": staff.conflict_with(player.id),
    }


def log(request: HttpRequest) -> HttpResponse:
    rows = Act.objects.all()
    with suppress(ValueError):
        rows = acts.on(UUID(request.GET.get("player", "")))
    found, following = newest_by_id(request, rows.select_related("match"))
    people = Player.objects.in_bulk([act.player_id for act in found])
    listed = [(act, people.get(act.player_id)) for act in found]
    return page(request, "log", "Log of acts", {"acts": listed, "next": following})
