"""Who is calling: a bearer token, or a ticket that stands for one on a single stream."""

from collections.abc import Callable
from datetime import timedelta
from typing import Annotated, Any, TypedDict
from urllib.parse import urlencode

from django.core import signing
from rest_framework.authentication import BaseAuthentication
from rest_framework.request import Request

from finalcard.common import problems
from finalcard.engine.declaring import Url
from finalcard.players import tokens
from finalcard.players.tokens import Caller

TICKET_LIFE = timedelta(hours=24)

Finder = Callable[[str, str | None], Caller | None]


class BearerToken(BaseAuthentication):
    def __init__(self, find: Finder = tokens.caller_with) -> None:
        self._find = find

    def authenticate(self, request: Request) -> tuple[Any, None] | None:
        header = request.META.get("HTTP_AUTHORIZATION")
        if not header:
            return None
        scheme, _, token = header.strip().partition(" ")
        if scheme.lower() != "bearer":
            raise problems.unauthenticated("Send the token as `Authorization: Bearer TOKEN`.")
        if caller := self._find(token.strip(), request.META.get("HTTP_FINALCARD_PLAYER")):
            return caller, None
        raise tokens.unknown()


class StreamTicket(BaseAuthentication):
    """`request.auth` is then the query that the ticket was made for, which the view must obey."""

    def authenticate(self, request: Request) -> tuple[Any, dict[str, Any]] | None:
        ticket = request.query_params.get("ticket")
        if ticket is None:
            return None
        try:
            claims = signing.loads(ticket, salt=_salt(request.path), max_age=TICKET_LIFE)
        except signing.BadSignature:
            raise problems.unauthenticated("This ticket has expired, or is not ours.") from None
        token_id, fingerprint, query = claims
        if (caller := tokens.caller_of(token_id)) and caller.fingerprint == fingerprint:
            return caller, query
        raise problems.unauthenticated("The token behind this ticket has been revoked.")


class Ticket(TypedDict):
    url: Annotated[Url, "A read-only stream address that needs no header."]


def ticket_url(request: Request, caller: Caller, stream_path: str, **query: Any) -> str:
    ticket = signing.dumps([caller.token_id, caller.fingerprint, query], salt=_salt(stream_path))
    return request.build_absolute_uri(f"{stream_path}?{urlencode({'ticket': ticket})}")


def _salt(path: str) -> str:
    return f"ticket:2:{path.rstrip('/')}"
