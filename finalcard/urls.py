"""Every address that the service answers."""

from django.contrib import admin
from django.urls import include, path

urlpatterns = [
    path("", include("api.urls")),
    path("replays/", include("replays.urls")),
    path("admin/second-factor/", include("desk.urls")),
    path("admin/", admin.site.urls),
    path("", include("finalcard.table.urls")),
]

handler400 = "api.shared.errors.bad_request"
handler404 = "api.shared.errors.not_found"
handler500 = "api.shared.errors.server_error"
