"""The queue's page, and going on from one case to the next."""

from contextlib import suppress
from typing import Any
from uuid import UUID

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.http import urlencode

from desk.cases import queue, readers
from desk.cases.queue import Filter
from desk.models import APPEAL, DISPUTE, MATCH, MESSAGE, OPEN, PLAYER, STATUSES, Case, in_words
from desk.shared.pages import cursor_of, number, page, staff_of

KINDS = {
    "": "All",
    MESSAGE: "Messages",
    PLAYER: "Players",
    APPEAL: "Appeals",
    DISPUTE: "Disputes",
    MATCH: "Matches",
}
MOST_PAGES = 10**6


def waiting(request: HttpRequest) -> HttpResponse:
    staff, wanted = staff_of(request), _filter(request.GET)
    status = given if (given := request.GET.get("status")) in STATUSES else OPEN
    readers.forget(staff.user)
    counts = queue.counts() if status == OPEN else {}
    context: dict[str, Any] = {
        "status": status,
        "statuses": {each: in_words(each) for each in STATUSES},
        "wanted": wanted,
        "kinds": [(kind, words, counts.get(kind)) for kind, words in KINDS.items()],
    }
    if status == OPEN:
        at = min(number(request.GET.get("from", "")) or 1, MOST_PAGES)
        context["groups"], has_more = queue.groups(wanted, staff, at)
        context |= {"next": has_more and at + 1, "way_back": _query(wanted)}
    else:
        context["entries"], context["next"] = queue.ruled_on(
            status, wanted, cursor_of(request), staff
        )
    return page(request, "queue", "Queue", context)


def go_on(request: HttpRequest, done: Case, *, was_open: bool) -> HttpResponse:
    """To the next case, if this one was reached from the queue and has now left it."""
    done.refresh_from_db()
    if not (way_back := request.GET.get("queue")) or not was_open or done.status == OPEN:
        return redirect(f"{request.path}?{urlencode({'queue': way_back})}" if way_back else done)
    wanted = _filter(QueryDict(way_back))
    if following := queue.after(done, wanted, staff_of(request)):
        messages.info(request, "This is the next case.")
        return redirect(f"{following.get_absolute_url()}?{urlencode({'queue': _query(wanted)})}")
    return redirect(f"{reverse('admin:desk_case_changelist')}?{_query(wanted)}")


def _filter(query: QueryDict) -> Filter:
    about = None
    with suppress(ValueError):
        about = UUID(query.get("about", ""))
    kind = query.get("kind", "")
    return Filter(kind if kind in KINDS else "", about, query.get("order") != "oldest")


def _query(wanted: Filter) -> str:
    order = "urgent" if wanted.by_urgency else "oldest"
    given = {"order": order, "kind": wanted.kind, "about": wanted.about}
    return urlencode({name: str(value) for name, value in given.items() if value})
