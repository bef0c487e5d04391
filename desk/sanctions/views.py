"""The form for acting on a player, and the log of acts."""

from contextlib import suppress
from functools import partial
from typing import Any
from uuid import UUID

from django.contrib import messages
from django.http import HttpRequest, HttpResponse

from desk import log
from desk.models import BANNED, NAME_RESET, Case
from desk.sanctions import acts, bans, names
from desk.sanctions.forms import ActForm, LiftForm
from desk.shared.freshness import Subject
from desk.shared.pages import LISTED_BESIDE, attempt, newest_first, page, sent, staff_of
from finalcard.players import holds, sanctions
from finalcard.players.models import Player


def act_on(request: HttpRequest, player: Player, case: Case | None = None) -> dict[str, Any] | None:
    """What `acting.html` needs, or None once the act that was posted is done."""
    staff, standing = staff_of(request), log.standing_on(player.id)
    form = ActForm(sent(request, "act"), standing)
    subject = Subject.of(case) if case else Subject(player=player.id)
    if done := attempt(request, subject, form, partial(acts.act, player.id, staff, case=case)):
        messages.success(request, f"{player.name}: {done.words}.")
        return None
    return acts_on(player.id) | {
        "player": player,
        "sanctions": list(sanctions.in_force().filter(player=player)),
        "act_form": form,
        "own_page": staff.conflict_with(player.id),
        "ban_costs": bans.cost(player),
        "lifting": bans.on_lifting(player) if BANNED in standing else [],
        "former_name": names.last_reset(player) if NAME_RESET in standing else None,
    }


def act_on_erased(request: HttpRequest, player_id: UUID) -> dict[str, Any] | None:
    """What `erased.html` needs, or None once their ban has been lifted."""
    form = LiftForm(sent(request, "lift"))
    lift = partial(acts.lift_after_erasure, player_id, staff_of(request))
    if attempt(request, Subject(player=player_id), form, lift):
        messages.success(request, "The ban is lifted, and the username is free.")
        return None
    hold = holds.in_force().filter(player_id=player_id).first()
    return acts_on(player_id) | {"hold": hold, "form": form}


def acts_on(player_id: UUID) -> dict[str, Any]:
    """What `acts.html` needs."""
    latest = list(log.of_player(player_id)[: LISTED_BESIDE + 1])
    return {"acts": latest[:LISTED_BESIDE], "more_acts": latest[LISTED_BESIDE:]}


def whole_log(request: HttpRequest) -> HttpResponse:
    rows = log.everything()
    with suppress(ValueError):
        rows = log.of_player(UUID(request.GET.get("player", "")))
    found, following = newest_first(request, rows)
    people = Player.objects.in_bulk([act.player_id for act in found])
    listed = [(act, people.get(act.player_id)) for act in found]
    return page(request, "log", "Log of acts", {"acts": listed, "next": following})
