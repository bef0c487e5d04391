"""/api/schema and /api/docs."""

from functools import cache

import orjson
from django.http import HttpRequest, HttpResponse
from django.urls import re_path
from django.views.decorators.http import require_safe
from drf_spectacular.generators import SchemaGenerator
from drf_spectacular.renderers import OpenApiJsonRenderer, OpenApiYamlRenderer
from drf_spectacular.views import SpectacularSwaggerSplitView


@cache
def _document(as_yaml: bool) -> bytes:
    if as_yaml:
        return OpenApiYamlRenderer().render(orjson.loads(_document(False)))
    schema = SchemaGenerator().get_schema(public=True)
    return OpenApiJsonRenderer().render(schema, renderer_context={})


@require_safe
def document(request: HttpRequest) -> HttpResponse:
    """JSON, which every YAML reader also reads; or YAML proper with `?format=yaml`."""
    as_yaml = request.GET.get("format") == "yaml"
    return HttpResponse(_document(as_yaml), "application/yaml" if as_yaml else "application/json")


urlpatterns = [
    re_path(r"^api/schema/?$", document, name="schema"),
    re_path(r"^api/docs/?$", SpectacularSwaggerSplitView.as_view(url_name="schema")),
]
