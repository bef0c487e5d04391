"""The standings and the leaderboard at the desk, with their flags, and the form to dismiss one."""

from collections.abc import Sequence
from datetime import timedelta
from typing import Any, TypeVar
from uuid import UUID

from django import forms
from django.contrib import messages
from django.db.models import Model, QuerySet
from django.http import HttpRequest, HttpResponse

from desk.cheating import dismissals, findings
from desk.models import Act
from desk.shared import paging
from desk.shared.forms import Day, Reason
from desk.shared.freshness import Subject
from desk.shared.pages import attempt, page, sent, staff_of
from finalcard.common import keyset, problems
from finalcard.daily import days, origins, standings
from finalcard.daily.models import Attempt
from finalcard.engine.options import RULESETS
from finalcard.players import ranks, sanctions
from finalcard.players.models import Player
from finalcard.records import leaderboard
from finalcard.records.models import ALL, Tally

M = TypeVar("M", bound=Model)


class DayForm(forms.Form):
    day = Day()
    programs = forms.BooleanField(required=False)

    def clean_day(self) -> Any:
        asked = self.cleaned_data["day"] or days.today()
        if asked > days.today() or asked.year < 2000:
            raise forms.ValidationError("There is no Daily Match on that day.")
        return asked


class BoardForm(forms.Form):
    by = forms.ChoiceField(choices=[(by, by.title()) for by in leaderboard.ORDERS])
    period = forms.ChoiceField(choices=[(ALL, "All time"), (leaderboard.WEEK, "This week")])
    ruleset = forms.ChoiceField(
        label="Rule set",
        choices=[(ALL, "All"), *((name, each.title) for name, each in RULESETS.items())],
    )
    programs = forms.BooleanField(required=False)


class DismissalForm(forms.Form):
    attempt = forms.UUIDField(required=False)
    reason = Reason()


def dismiss_flags(request: HttpRequest, found: findings.OfPlayer) -> bool:
    """Whether the player's page posted a dismissal, and it was done."""
    player = found.player.id

    def dismiss(attempt: UUID | None, **terms: Any) -> Act:
        flagged = {each.attempt.pk for each in found.attempts}
        if not (matches := flagged & {attempt} if attempt else found.flagged_wins):
            raise problems.conflict("stale", "Nothing was done. That is no longer flagged.")
        return dismissals.dismiss(player, matches, staff_of(request), attempt=attempt, **terms)

    done = attempt(request, Subject(player=player), DismissalForm(sent(request, "flag")), dismiss)
    if done:
        messages.success(request, "The flags now show as dismissed.")
    return bool(done)


def day(request: HttpRequest) -> HttpResponse:
    form = DayForm(request.GET.dict() | {"day": request.GET.get("day") or days.today().isoformat()})
    context: dict[str, Any] = {"form": form}
    if form.is_valid():
        asked, staff = form.cleaned_data["day"], staff_of(request)
        ranking = standings.of_day(asked, of_programs=form.cleaned_data["programs"])
        rows, following = _ranked(request, ranking, standings.ORDER)
        attempts = Attempt.objects.select_related("match", "player").prefetch_related(
            "match__seats"
        )
        by_match = attempts.in_bulk([standing.match_id for _rank, standing in rows])
        context |= {
            "day": asked,
            "day_before": asked - timedelta(days=1),
            "is_sealed": not days.has_ended(asked),
            "has_addresses": asked >= origins.first_day_kept(),
            "lines": [
                (rank, standing, findings.of_attempt(by_match[standing.match_id], staff))
                for rank, standing in rows
            ],
            "next": following,
        }
    return page(request, "standings", "Standings", context, "cheating/standings.html")


def leaders(request: HttpRequest) -> HttpResponse:
    form = BoardForm({"by": "wins", "period": ALL, "ruleset": ALL, **request.GET.dict()})
    context: dict[str, Any] = {"form": form}
    if form.is_valid():
        by, period, ruleset = map(form.cleaned_data.__getitem__, ("by", "period", "ruleset"))
        order = leaderboard.ORDERS[by]
        board = leaderboard.board(period, ruleset, form.cleaned_data["programs"])
        listed, following = _ranked(request, board, order)
        demo = _demo_lines(period, ruleset).order_by(*order)[: paging.PAGE_SIZE]
        rows = [*listed, *((None, tally) for tally in ([] if following else demo))]
        found = findings.of_players([tally.player for _rank, tally in rows])
        context |= {
            "lines": [(*row, each) for row, each in zip(rows, found, strict=True)],
            "next": following,
        }
    return page(request, "leaderboard", "Leaderboard", context, "cheating/leaderboard.html")


def _demo_lines(period: str, ruleset: str) -> QuerySet[Tally]:
    """No public board lists them, but they are what `demo` gives a newcomer to look at."""
    stored = leaderboard.week_of(days.today()) if period == leaderboard.WEEK else ALL
    accounts = Player.objects.filter(demo=True, user__isnull=False)
    lines = Tally.objects.filter(player__in=accounts, period=stored, ruleset=ruleset)
    return sanctions.in_good_standing(lines).select_related("player__user")


def _ranked(
    request: HttpRequest, ranking: QuerySet[M], order: Sequence[str]
) -> tuple[list[tuple[int, M]], str | None]:
    """A page with its ranks, and the cursor of the next: its measures, and then an id."""
    after = _cursor(request.GET.get("from", ""), len(order))
    rows, last = keyset.page(ranking, order, after, paging.PAGE_SIZE)
    places = ranks.ranks_of(ranking, order[0].lstrip("-"), rows, is_first=after is None)
    return list(zip(places, rows, strict=True)), "_".join(map(str, last)) if last else None


def _cursor(text: str, length: int) -> list[Any] | None:
    *measures, row = text.split("_")
    try:
        return [*map(int, measures), UUID(row)] if len(measures) + 1 == length else None
    except ValueError:
        return None
