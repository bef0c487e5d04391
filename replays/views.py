"""The viewer's pages. They are shells: whatever they show, they read from the public API."""

from functools import cache
from pathlib import Path
from urllib.parse import quote
from uuid import UUID

from django.contrib.staticfiles import finders
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from finalcard.common import limits
from finalcard.common.pages import strict_page


@strict_page
@require_safe
def page(request: HttpRequest, script: str, id: UUID | None = None) -> HttpResponse:
    context = {"script": f"replays/{script}.js", "icon": _icon(), "most_bytes": limits.EXPORT_BYTES}
    return render(request, "replays/page.html", context)


@cache
def _icon() -> str:
    """Inline, since browsers ask for the icon again whenever stepping changes the address."""
    return f"data:image/svg+xml,{quote(Path(str(finders.find('shared/favicon.svg'))).read_bytes())}"
