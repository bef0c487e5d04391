"""The viewer's addresses, each with the script that draws it."""

from django.urls import path, re_path

from replays.views import not_found, page

urlpatterns = [
    path("", page, {"script": "open-file"}),
    path("compare", page, {"script": "compare/main"}),
    path("compare/", page, {"script": "compare/main"}),
    path("retry", page, {"script": "retry/main"}),
    path("retry/", page, {"script": "retry/main"}),
    path("<uuid:id>/retry", page, {"script": "retry/main"}),
    path("<uuid:id>/retry/", page, {"script": "retry/main"}),
    path("<uuid:id>/proof", page, {"script": "proof/main"}),
    path("<uuid:id>/proof/", page, {"script": "proof/main"}),
    path("<uuid:id>", page, {"script": "open-match"}),
    path("<uuid:id>/", page, {"script": "open-match"}),
    re_path(r"", not_found),
]
