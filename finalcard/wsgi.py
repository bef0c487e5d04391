"""Django as WSGI, with a shorter way in for the API. Streams need `finalcard.asgi` around it."""

import os
from collections.abc import Callable, Iterable
from typing import Any

from django.conf import settings
from django.core.handlers.exception import convert_exception_to_response
from django.core.handlers.wsgi import WSGIHandler
from django.core.wsgi import get_wsgi_application
from django.utils.module_loading import import_string

from finalcard.common import request_ids

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "finalcard.settings")


class ApiHandler(WSGIHandler):
    """Runs `API_MIDDLEWARE` alone: sessions, CSRF and static files are for the pages."""

    def load_middleware(self, is_async: bool = False) -> None:
        self._view_middleware: list[Any] = []
        self._template_response_middleware: list[Any] = []
        self._exception_middleware: list[Any] = []
        chain = convert_exception_to_response(self._get_response)  # type: ignore[attr-defined]
        for name in reversed(settings.API_MIDDLEWARE):
            chain = convert_exception_to_response(import_string(name)(chain))
        self._middleware_chain = chain


# A probe often asks by IP address, so it must also skip the pages' check of the host name.
_WITHOUT_COOKIES = ("/api/v1/", "/healthz", "/metrics")

_pages = get_wsgi_application()
_api = ApiHandler()


def application(environ: dict[str, Any], start_response: Callable[..., Any]) -> Iterable[bytes]:
    handler = _api if environ["PATH_INFO"].startswith(_WITHOUT_COOKIES) else _pages
    if handler is _api:  # its bodies are JSON, and Django would decode the query by this charset
        environ.pop("CONTENT_TYPE", None)
    request_id = request_ids.of(environ)

    def start_with_id(status: str, headers: list[tuple[str, str]], *error: Any) -> Any:
        return start_response(status, [*headers, (request_ids.HEADER, request_id)], *error)

    earlier = request_ids.current.set(request_id)
    try:
        return handler(environ, start_with_id)
    finally:
        request_ids.current.reset(earlier)
