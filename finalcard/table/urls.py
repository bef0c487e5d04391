"""The table is one page. Its screens are addressed by the fragment, which the server never sees."""

from django.conf import settings
from django.templatetags.static import static
from django.urls import path, re_path
from django.views.generic import RedirectView, TemplateView

from finalcard.common.pages import strict_page
from finalcard.table.consent_page import consent_page
from finalcard.table.day_page import day_page

_table = TemplateView.as_view(
    template_name="table/index.html", extra_context={"idle_seconds": settings.IDLE_SECONDS}
)
urlpatterns = [
    path("", strict_page(_table), name="table"),
    re_path(r"^daily(?:/(?P<date>[\w-]+))?/?$", day_page),
    re_path(r"^players/[^/]+/?$", strict_page(_table)),
    path("oauth/authorize", consent_page, name="authorize"),
    # Browsers ask for this on pages that name no icon, such as the admin's.
    path("favicon.ico", RedirectView.as_view(url=static("shared/favicon.svg"))),
]
