"""/api/schema and /api/docs."""

import threading
from functools import cache

import orjson
from django.http import HttpRequest, HttpResponse
from django.urls import re_path
from django.views.decorators.http import require_safe
from drf_spectacular.generators import SchemaGenerator
from drf_spectacular.renderers import OpenApiJsonRenderer, OpenApiYamlRenderer
from drf_spectacular.settings import patched_settings
from drf_spectacular.views import SpectacularSwaggerSplitView

from api.schema import openness

_generating = threading.Lock()  # the library's settings are the whole process's


@cache
def _document(as_yaml: bool, exact: bool) -> bytes:
    if as_yaml:
        return OpenApiYamlRenderer().render(orjson.loads(_document(False, exact)))
    with _generating, patched_settings(openness.EXACT if exact else None):
        schema = SchemaGenerator().get_schema(public=True)
    return OpenApiJsonRenderer().render(schema, renderer_context={})


@require_safe
def document(request: HttpRequest) -> HttpResponse:
    """JSON, or YAML with `?format=yaml`. With `?exact=true`, its enums and unions are closed."""
    as_yaml, exact = request.GET.get("format") == "yaml", request.GET.get("exact") == "true"
    return HttpResponse(_document(as_yaml, exact), f"application/{'yaml' if as_yaml else 'json'}")


_docs = SpectacularSwaggerSplitView.as_view(url_name="schema", template_name="api/docs.html")
urlpatterns = [
    re_path(r"^api/schema/?$", document, name="schema"),
    re_path(r"^api/docs/?$", _docs),
]
