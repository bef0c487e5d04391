"""The page that asks before a batch of voids, and the batch's own page, where it is undone."""

from functools import partial
from typing import Any
from uuid import UUID

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect

from desk.batches import preview, running
from desk.models import APPEAL, OPEN, VOIDED, Batch, Case, Look
from desk.shared.forms import Reason
from desk.shared.freshness import Subject
from desk.shared.pages import attempt, page, sent, staff_of
from finalcard.engine.state import PLAYING
from finalcard.jobs import queue
from finalcard.matches.models import Match
from finalcard.players.models import Player


class BatchForm(forms.Form):
    reason = Reason()
    confidential = forms.BooleanField(required=False)


def void(request: HttpRequest, id: UUID) -> HttpResponse:
    player, staff, ticked = get_object_or_404(Player, id=id), staff_of(request), _ticked(request)
    subject = Subject(player=id, matches=ticked)
    seen = subject.version()
    if not (chosen := preview.choose(player, ticked, staff)):
        messages.error(request, f"Tick 1 to {running.MOST_AT_ONCE} of their matches to void.")
        return redirect("admin:desk_auditedplayer_change", id)
    matches = [each.match for each in chosen if not each.obstacle]
    form = BatchForm(sent(request, "batch"))
    begin = partial(running.begin, subject, [match.id for match in matches], staff)
    if batch := attempt(request, subject, form, begin):
        return _begun(request, batch)
    secret = [match.id for match in matches if not staff.clearance(match).is_open]
    form.initial["confidential"] = Look.objects.filter(staff=staff.user, match__in=secret).exists()
    context = {
        "player": player,
        "ticked": ticked,
        "chosen": chosen,
        "count": len(matches),
        "running": sum(match.status == PLAYING for match in matches),
        "open_cases": sum(each.open_cases for each in chosen),
        "has_secrets": bool(secret),
        "changes": preview.changes(chosen),
        "form": form,
        "seen": seen,
    }
    return page(request, "void", f"Void matches of {player.name}", context)


def batch(request: HttpRequest, id: UUID) -> HttpResponse:
    found, staff = get_object_or_404(Batch, id=id), staff_of(request)
    ids, player = list(map(UUID, found.matches)), Player.objects.filter(id=found.player_id).first()
    subject = Subject(player=player.id if player else None, matches=ids)
    context: dict[str, Any] = {"batch": found, "player": player, "seen": subject.version()}
    undoings = list(found.undoings.order_by("created_at"))
    is_settled = all(each.is_finished for each in (found, *undoings))
    can_undo = found.outcome == VOIDED and is_settled and not staff.conflict_with(found.player_id)
    matches = Match.objects.prefetch_related("seats").in_bulk(ids)
    obstacles = {id: running.obstacle(matches[id], staff, found) for id in ids if can_undo}
    undoable = [id for id, obstacle in obstacles.items() if not obstacle]
    form = BatchForm(sent(request, "batch"))
    begin = partial(running.begin, subject, undoable, staff, undoes=found)
    if undoing := attempt(request, subject, form, begin):
        return _begun(request, undoing)
    job = queue.find(running.JOB, found.id)
    context |= {
        "rows": [
            (matches[id], place >= found.done, found.skipped.get(str(id)), obstacles.get(id))
            for place, id in enumerate(ids)
        ],
        "changed": found.done - len(found.skipped),
        "is_failing": bool(job and job.failures),
        "undoings": undoings,
        "count": len(undoable),
        "appeals": Case.objects.filter(kind=APPEAL, status=OPEN, match__in=undoable).count(),
        "has_secrets": found.may_tell_secret,
        "form": form,
    }
    return page(request, "batch", str(found).capitalize(), context)


def _ticked(request: HttpRequest) -> list[UUID]:
    """None at all, if they are too many or one is no id."""
    try:
        ticked = sorted(set(map(UUID, request.POST.getlist("match"))))
    except ValueError:
        return []
    return ticked if len(ticked) <= running.MOST_AT_ONCE else []


def _begun(request: HttpRequest, batch: Batch) -> HttpResponse:
    messages.success(request, f"The {batch} has begun.")
    return redirect(batch)
