"""What every route shares: the steps of a request, and JSON in and out."""

import codecs
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from functools import cached_property, partial
from typing import Any
from uuid import UUID

import orjson
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.urls import URLPattern, path
from rest_framework.authentication import BaseAuthentication
from rest_framework.exceptions import MethodNotAllowed
from rest_framework.parsers import JSONParser
from rest_framework.renderers import JSONRenderer
from rest_framework.request import Request
from rest_framework.serializers import Serializer
from rest_framework.views import APIView

from api.shared import errors, fields
from api.shared.answers import JSON, NoContent
from api.shared.auth import BearerToken
from finalcard.common import addresses, clock, fibres, limits, problems, storage
from finalcard.common.problems import Problem
from finalcard.players import idempotency, profiles, rights, sanctions, tokens
from finalcard.players.idempotency import Claim, Moved, Reply
from finalcard.players.models import BAN
from finalcard.players.rights import Right
from finalcard.players.tokens import Caller
from finalcard.serving.lanes import ADMITTED, DEFERRED, Deferral, Lane, new_tables, on_thread
from finalcard.serving.queueing import Who


class Endpoint(APIView):
    authentication_classes: Sequence[type[BaseAuthentication]] = (BearerToken,)
    permission_classes = ()
    parser_classes = (JSONParser,)
    renderer_classes = (JSONRenderer,)
    open_methods: tuple[str, ...] = ()  # those that need no token
    open_to_banned: tuple[str, ...] = ()  # the ways out: signing out, appealing, and erasure
    lanes: Mapping[str, Lane] = {}  # by method; a thread unless it says otherwise
    rights: Mapping[str, Right] = {}  # by method; to read for a GET, and else to play
    keeps_answers = True  # for idempotency keys
    may_differ_in_repeats: tuple[str, ...] = ()  # fields of the body

    def dispatch(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        """Replaces DRF's steps: there is one format to negotiate, and our limits live in Valkey."""
        self.request, self.received_at = self.initialize_request(request), clock.now()
        try:
            response = self._take_steps(request, kwargs)
        except Exception as error:
            response = self.handle_exception(error)
        if response.status_code == 405 or request.method == "OPTIONS":
            response["Allow"] = ", ".join(self.allowed_methods)
        response.headers.setdefault("Cache-Control", "no-store")
        self.request.parser_context.clear()  # a cycle, which would wait for the collector
        return response

    def _take_steps(self, request: HttpRequest, address: dict[str, Any]) -> HttpResponse:
        method = "GET" if request.method == "HEAD" else str(request.method)
        if method == "OPTIONS":
            return NoContent()
        if method.lower() not in self.http_method_names or not hasattr(self, method.lower()):
            raise MethodNotAllowed(str(request.method))
        lane = self.lanes.get(method, Lane.THREAD)
        is_counted = ADMITTED in request.META  # the pool takes these steps a second time

        # 1. The limits, and the caller.
        limit = limits.body_limit(request.path)
        if int(request.META.get("CONTENT_LENGTH") or 0) > limit:
            raise Problem(413, "too_large", f"The body may be {limit:,} bytes at most.")
        if not is_counted:
            limits.spend(limits.ADDRESS_REQUESTS, self.origin)
        caller = self.caller_or_none if method in self.open_methods else self.caller
        if not is_counted:
            limits.spend(limits.REQUESTS, self.who.caller)
        if caller and method not in self.open_to_banned:
            caller.require_unbanned()
        if caller:
            usual = Right.READ if method == "GET" else Right.PLAY
            rights.require(caller.scope, self.rights.get(method, usual))
        self.initial(self.request)

        # 2. The erasure guard and the idempotency key, around the handler.
        work = partial(getattr(self, method.lower()), self.request, **address)
        if method == "POST" and caller:
            work = partial(self._move_once if lane is Lane.MOVE else self._post_once, work)

        # 3. The lane.
        if lane in (Lane.THREAD, Lane.NEW_TABLE):
            return on_thread(self.who, work, lane)
        if lane is Lane.MOVE:
            new_tables.note_move()
        if lane in (Lane.COSTLY, Lane.BULKY) and fibres.on_loop():
            request.META[DEFERRED] = Deferral(self.who, lane)
            return NoContent()  # the gateway sends the pool's answer in its place
        return work()

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        """For an endpoint's own checks, which must not block."""

    def _post_once(self, handle: Callable[[], HttpResponse]) -> HttpResponse:
        with transaction.atomic():
            # What it makes names the caller, so it comes wholly before their erasure or not at all.
            profiles.put_off_erasure(self.caller.id)
            if "POST" not in self.open_to_banned:
                sanctions.require_free(self.caller.id, BAN)  # a ban takes the same lock
            if not (claim := self.claim):
                return handle()
            idempotency.wait_for(claim)
            if first := idempotency.first_answer(claim):
                return self._repeat(first)
            storage.require_room(self.payer)
            response = handle()
            size = idempotency.keep(claim, Reply(response.status_code, response.content))
        storage.charge(self.payer, size)
        return response

    def _move_once(self, handle: Callable[[], HttpResponse]) -> HttpResponse:
        """The write itself checks the token and takes the key, so only a failure looks them up."""
        try:
            # Not the address's budget too: a neighbour must not be able to stop a running match.
            storage.require_room(storage.Payer(self.caller.id))
            return handle()
        except Problem:
            if found := BearerToken().authenticate(self.request):
                found[0].require_unbanned()
            if self.claim and (first := idempotency.first_answer(self.claim)):
                return self._repeat(first)
            raise

    def _repeat(self, first: Reply | Moved) -> HttpResponse:
        if isinstance(first, Moved):
            response = self.answer_again(first)
        else:
            response = HttpResponse(first.body, JSON, first.status) if first.body else NoContent()
        response["Idempotent-Replayed"] = "true"
        return response

    def answer_again(self, first: Moved) -> HttpResponse:
        """An endpoint in the moves' lane makes its first answer again from the log."""
        raise NotImplementedError

    def handle_exception(self, exc: Exception) -> Any:
        return errors.problem_response(errors.as_problem(exc))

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
        """Whose limits for an address apply: the address's, or those of an app in its place."""
        meta = self.request.META
        if tokens.APP_KEY_PREFIX in meta.get("HTTP_AUTHORIZATION", ""):
            with suppress(Problem):
                if (caller := self.caller_or_none) and caller.app:
                    return limits.origin_of(caller.app)
        return addresses.origin(meta)

    @cached_property
    def who(self) -> Who:
        return Who(str(self.payer.player or self.origin), self.origin)

    @property
    def payer(self) -> storage.Payer:
        return storage.Payer.of(self.player_id, self.origin)

    @cached_property
    def claim(self) -> Claim | None:
        request = self.request._request
        key = request.META.get("HTTP_IDEMPOTENCY_KEY")
        if key is None or not self.keeps_answers:
            return None
        address = f"{request.path.rstrip('/')}?{request.META.get('QUERY_STRING', '')}\n"
        claim = idempotency.claim(self.caller.id, key, address.encode() + self._meaning())
        if not self.may_differ_in_repeats:
            return claim
        fixed = address.encode() + self._meaning(without=self.may_differ_in_repeats)
        return claim._replace(request=fixed, in_full=claim.request)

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

    def _meaning(self, without: Sequence[str] = ()) -> bytes:
        """The body without its spacing and key order, which a retry need not keep."""
        if len(self.raw_body) > limits.BODY_BYTES:
            return self.raw_body
        try:
            return canonical(orjson.loads(self.raw_body or b"{}"), without)
        except (orjson.JSONDecodeError, orjson.JSONEncodeError):
            return self.raw_body


def canonical(body: Any, without: Sequence[str]) -> bytes:
    if without and isinstance(body, dict):
        body = {name: value for name, value in body.items() if name not in without}
    return orjson.dumps(body, option=orjson.OPT_SORT_KEYS)


def routes(*pairs: tuple[str, type[Endpoint]]) -> list[URLPattern]:
    """Each address under /api/v1, with and without a trailing slash."""
    views = [(address, endpoint.as_view()) for address, endpoint in pairs]
    return [path(f"api/v1/{address}{end}", view) for end in ("", "/") for address, view in views]
