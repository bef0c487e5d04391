"""Every address that the service answers."""

from django.contrib import admin
from django.urls import include, path

urlpatterns = [
    path("", include("api.urls")),
    path("replays/", include("replays.urls")),
    path("admin/second-factor/", include("replays.desk.urls")),
    path("admin/", admin.site.urls),
    path("", include("finalcard.table.urls")),
]

handler400 = "api.errors.bad_request"
handler404 = "api.errors.not_found"
handler500 = "api.errors.server_error"
