"""What every page of the desk shares. `admin` has already required the permission."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

from django import forms
from django.contrib import admin, messages
from django.contrib.auth.models import User
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import render

from desk.shared import paging
from desk.shared.clearance import Staff
from desk.shared.freshness import Subject
from desk.shared.paging import Cursor
from finalcard.common import keyset
from finalcard.common.problems import Problem

LISTED_BESIDE = 50  # of a side list, such as a match's cases

Done = TypeVar("Done")


def page(
    request: HttpRequest, name: str, title: str, context: dict[str, Any], template: str = ""
) -> HttpResponse:
    shell = admin.site.each_context(request) | {"is_nav_sidebar_enabled": False}
    own = {"title": title, "page": name}
    return render(request, template or f"desk/{name}.html", shell | own | context)


def attempt(
    request: HttpRequest, subject: Subject, form: forms.Form, act: Callable[..., Done]
) -> Done | None:
    """Calls `act` with a form that was sent, and its `seen`. A refusal goes at the page's top."""
    if not form.is_bound:
        return None
    try:
        subject.require(seen := request.POST.get("seen", ""))  # it may explain the form's errors
        if form.is_valid():
            return act(**form.cleaned_data, seen=seen)
        refusal = " ".join(str(error) for errors in form.errors.values() for error in errors)
    except Problem as problem:
        refusal = problem.detail
    messages.error(request, refusal)
    return None


def sent(request: HttpRequest, form: str) -> QueryDict | None:
    """What was posted, if that form sent it. A page can have several."""
    return request.POST if request.POST.get("form") == form else None


def staff_of(request: HttpRequest) -> Staff:
    return Staff(cast(User, request.user))


def cursor_of(request: HttpRequest) -> Cursor | None:
    return Cursor.read(request.GET.get("from", ""))


def newest_first(request: HttpRequest, rows: QuerySet[Any]) -> tuple[list[Any], int | None]:
    """A page of a log, and the id that the next goes on from."""
    start = rows.filter(id=number(request.GET.get("from", ""))).values_list("created_at", "id")
    found, last = keyset.page(rows, paging.NEWEST_FIRST, start.first(), paging.PAGE_SIZE)
    return found, last[1] if last else None


def number(text: str) -> int | None:
    return int(text) if text.isdecimal() and len(text) < 16 else None
