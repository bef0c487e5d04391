"""The table is one page. Its screens are addressed by the fragment, which the server never sees."""

from django.conf import settings
from django.templatetags.static import static
from django.urls import URLPattern, path, re_path
from django.views.decorators.cache import cache_control
from django.views.generic import RedirectView, TemplateView

from finalcard.common.pages import strict_page
from finalcard.table.consent_page import consent_page
from finalcard.table.day_page import day_page

_table = TemplateView.as_view(
    template_name="table/index.html", extra_context={"idle_seconds": settings.IDLE_SECONDS}
)


def _file(name: str, content_type: str) -> URLPattern:
    view = TemplateView.as_view(template_name=f"table/{name}", content_type=content_type)
    return path(name, cache_control(no_cache=True)(view))


urlpatterns = [
    path("", strict_page(_table), name="table"),
    re_path(r"^daily(?:/(?P<date>[\w-]+))?/?$", day_page),
    re_path(r"^players/[^/]+/?$", strict_page(_table)),
    path("oauth/authorize", consent_page, name="authorize"),
    # At the root, since a service worker controls only the pages below its own address.
    _file("service-worker.js", "text/javascript"),
    _file("manifest.webmanifest", "application/manifest+json"),
    # Browsers ask for this on pages that name no icon, such as the admin's.
    path("favicon.ico", RedirectView.as_view(url=static("shared/favicon.svg"))),
]
