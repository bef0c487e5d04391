"""What every page of the desk shares. `admin` has already required the permission."""

from typing import Any, cast

from django.contrib import admin
from django.contrib.auth.models import User
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from desk.shared import paging
from desk.shared.clearance import Staff
from desk.shared.paging import Cursor
from finalcard.common import keyset

LISTED_BESIDE = 50  # of a side list, such as a match's disputes


def page(
    request: HttpRequest, name: str, title: str, context: dict[str, Any], template: str = ""
) -> HttpResponse:
    shell = admin.site.each_context(request) | {"is_nav_sidebar_enabled": False}
    own = {"title": title, "page": name}
    return render(request, template or f"desk/{name}.html", shell | own | context)


def staff_of(request: HttpRequest) -> Staff:
    return Staff(cast(User, request.user))


def cursor_of(request: HttpRequest) -> Cursor | None:
    return Cursor.read(request.GET.get("from", ""))


def newest_by_id(request: HttpRequest, rows: QuerySet[Any]) -> tuple[list[Any], int | None]:
    """A page of a log, and where the next goes on from."""
    before = number(request.GET.get("from", ""))
    found, last = keyset.page(rows, ["-id"], [before] if before else None, paging.PAGE_SIZE)
    return found, last[0] if last else None


def number(text: str) -> int | None:
    return int(text) if text.isdecimal() and len(text) < 16 else None
