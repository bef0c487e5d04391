"""The viewer's pages. They are shells: whatever they show, they read from the public API."""

from collections.abc import Callable

from django.http import HttpResponse
from django.urls import path
from django.views.generic import TemplateView

from finalcard.common.pages import strict_page


def _page(script: str) -> Callable[..., HttpResponse]:
    context = {"script": f"replays/{script}.js"}
    return strict_page(
        TemplateView.as_view(template_name="replays/page.html", extra_context=context)
    )


urlpatterns = [
    path("", _page("open-file"), name="replay-file"),
    path("compare", _page("compare/main"), name="replay-compare"),
    path("compare/", _page("compare/main")),
    path("<uuid:id>", _page("open-match"), name="replay"),
    path("<uuid:id>/", _page("open-match")),
]
