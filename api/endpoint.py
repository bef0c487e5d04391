"""What every route shares: the caller, limits, JSON in and out, idempotency and problems."""

import codecs
from collections.abc import Callable, Sequence
from functools import cached_property, partial
from typing import Any
from uuid import UUID

import orjson
from django.http import HttpRequest, HttpResponse
from django.urls import URLPattern, path
from rest_framework.authentication import BaseAuthentication
from rest_framework.parsers import JSONParser
from rest_framework.renderers import JSONRenderer
from rest_framework.request import Request
from rest_framework.serializers import Serializer
from rest_framework.views import APIView

from api import errors, fields
from api.auth import BearerToken
from finalcard.common import addresses, clock, limits, problems
from finalcard.common.problems import Problem
from finalcard.players import idempotency
from finalcard.players.idempotency import Reply
from finalcard.players.tokens import Caller

JSON = "application/json"


def answer(data: Any, status: int = 200) -> HttpResponse:
    """Times in `data` must already be stamps: see `clock.stamp`."""
    return HttpResponse(orjson.dumps(data), JSON, status)


def no_content() -> HttpResponse:
    response = HttpResponse(status=204)
    del response["Content-Type"]
    return response


class Endpoint(APIView):
    authentication_classes: Sequence[type[BaseAuthentication]] = (BearerToken,)
    permission_classes = ()
    parser_classes = (JSONParser,)
    renderer_classes = (JSONRenderer,)
    open_methods: tuple[str, ...] = ()  # those that need no token

    @property
    def caller_or_none(self) -> Caller | None:
        return self.request.user  # type: ignore[return-value]

    @property
    def caller(self) -> Caller:
        if caller := self.caller_or_none:
            return caller
        raise problems.unauthenticated("This needs a token. `POST /api/v1/guests` gives you one.")

    @property
    def player_id(self) -> UUID | None:
        return caller.id if (caller := self.caller_or_none) else None

    @cached_property
    def origin(self) -> str:
        return addresses.origin(self.request.META)

    @cached_property
    def raw_body(self) -> bytes:
        return self.request._request.read()

    def body(self, shape: type[fields.Body]) -> dict[str, Any]:
        """The body is JSON whatever its Content-Type says. An empty one is `{}`."""
        try:
            data = orjson.loads(self.raw_body.removeprefix(codecs.BOM_UTF8).strip() or b"{}")
        except orjson.JSONDecodeError as error:
            raise problems.invalid("body", f"It is not JSON: {error}.") from None
        if not isinstance(data, dict):
            raise problems.invalid("body", "It must be a JSON object.")
        return fields.read(shape, data)

    def query(self, shape: type[Serializer[Any]]) -> dict[str, Any]:
        given = self.request.query_params.dict()
        return fields.read(shape, {name: value for name, value in given.items() if value != ""})

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        """Replaces DRF's steps: there is one format to negotiate, and our limits live in Valkey."""
        self.received_at = clock.now()
        method = "GET" if request.method == "HEAD" else str(request.method)
        if method == "OPTIONS" or not hasattr(self, method.lower()):
            return
        limit = limits.body_limit(request.path)
        if int(request.META.get("CONTENT_LENGTH") or 0) > limit:
            raise Problem(413, "too_large", f"The body may be {limit:,} bytes at most.")
        limits.spend(limits.ADDRESS_REQUESTS, self.origin)
        caller = self.caller_or_none if method in self.open_methods else self.caller
        limits.spend(limits.REQUESTS, caller.id if caller else self.origin)
        key = request.META.get("HTTP_IDEMPOTENCY_KEY")
        if method == "POST" and caller and key is not None:
            self.post: Callable[..., HttpResponse] = partial(self._post_once, self.post, key)

    def options(self, request: HttpRequest, *args: Any, **kwargs: Any) -> Any:
        return no_content()

    def handle_exception(self, exc: Exception) -> Any:
        return errors.problem_response(errors.as_problem(exc))

    def finalize_response(self, request: Request, response: Any, *args: Any, **kwargs: Any) -> Any:
        if response.status_code == 405 or request.method == "OPTIONS":
            response["Allow"] = ", ".join(self.allowed_methods)
        response.headers.setdefault("Cache-Control", "no-store")
        self.__dict__.pop("post", None)  # a cycle, which would wait for the collector
        return response

    @property
    def default_response_headers(self) -> dict[str, str]:
        return {}

    def _post_once(
        self, post: Callable[..., HttpResponse], key: str, request: HttpRequest, **kwargs: Any
    ) -> HttpResponse:
        if not (0 < len(key) <= idempotency.MAX_KEY_LENGTH and key.isprintable()):
            reason = f"It is 1 to {idempotency.MAX_KEY_LENGTH} printable characters."
            raise problems.invalid("Idempotency-Key", reason)

        def act() -> Reply:
            response = post(request, **kwargs)
            return Reply(response.status_code, response.content)

        address = f"{request.path.rstrip('/')}?{request.META.get('QUERY_STRING', '')}\n"
        reply = idempotency.once(self.caller.id, key, address.encode() + self._meaning(), act)
        response = HttpResponse(reply.body, JSON, reply.status) if reply.body else no_content()
        if reply.repeated:
            response["Idempotent-Replayed"] = "true"
        return response

    def _meaning(self) -> bytes:
        """The body without its spacing and key order, which a retry need not keep."""
        if len(self.raw_body) > limits.BODY_BYTES:
            return self.raw_body
        try:
            return orjson.dumps(orjson.loads(self.raw_body or b"{}"), option=orjson.OPT_SORT_KEYS)
        except (orjson.JSONDecodeError, orjson.JSONEncodeError):
            return self.raw_body


def routes(*pairs: tuple[str, type[Endpoint]]) -> list[URLPattern]:
    """Each address under /api/v1, with and without a trailing slash."""
    views = [(address, endpoint.as_view()) for address, endpoint in pairs]
    return [path(f"api/v1/{address}{end}", view) for end in ("", "/") for address, view in views]
