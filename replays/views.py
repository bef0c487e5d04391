"""The viewer's pages. But for a link's preview, whatever they show they read from the API."""

from functools import cache
from pathlib import Path
from urllib.parse import quote
from uuid import UUID

from django.contrib.staticfiles import finders
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import render
from django.views.decorators.http import require_safe

from finalcard.common import limits
from finalcard.common.pages import strict_page
from replays import previews


@strict_page
@require_safe
def page(request: HttpRequest, script: str, id: UUID | None = None) -> HttpResponse:
    context = {"script": f"replays/{script}.js", "icon": _icon(), "most_bytes": limits.EXPORT_BYTES}
    preview = id and previews.of_link(request, id)
    response = render(request, "replays/page.html", {**context, "preview": preview})
    response["Cache-Control"] = "no-cache"  # its preview follows voids and erasures
    return response


def not_found(request: HttpRequest) -> HttpResponseBase:
    """For a link that was cut short or added to. The script opens what it can, or says why not."""
    response = page(request, "open-match")
    response.status_code = 404
    return response


@cache
def _icon() -> str:
    """Inline, since browsers ask for the icon again whenever stepping changes the address."""
    return f"data:image/svg+xml,{quote(Path(str(finders.find('shared/favicon.svg'))).read_bytes())}"
