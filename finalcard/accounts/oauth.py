"""OAuth 2's code flow with PKCE, through oauthlib, for public clients that do not register."""

import logging
import re
from datetime import timedelta
from types import SimpleNamespace
from typing import Any, NamedTuple
from urllib.parse import parse_qsl, urlencode

from django.db import transaction
from oauthlib.common import Request, add_params_to_uri
from oauthlib.oauth2 import AuthorizationCodeGrant, BearerToken, RequestValidator
from oauthlib.oauth2.rfc6749 import errors

from finalcard.accounts import redirects
from finalcard.accounts.models import AuthorizationCode
from finalcard.common import clock, problems
from finalcard.common.problems import Problem
from finalcard.players import accounts, profiles, rights, tokens
from finalcard.players.tokens import Caller

CODE_LASTS, CODE_KEPT_FOR = timedelta(minutes=2), timedelta(days=1)
MAX_CLIENT_ID_LENGTH, MAX_QUERY_LENGTH = 100, 8000

logging.getLogger("oauthlib").setLevel(logging.WARNING)  # below that, it logs each code

# oauthlib makes each parameter an attribute, such as `client` or `scopes`, so it gets no others.
_PARAMETERS = (
    *("client_id", "redirect_uri", "response_type", "scope", "state"),
    *("code_challenge", "code_challenge_method", "grant_type", "code", "code_verifier"),
)
_FORMS = {
    "response_type": ("code", "The response_type must be code."),
    "client_id": (
        f"[ -~]{{1,{MAX_CLIENT_ID_LENGTH}}}",
        f"The client_id must be a name of 1 to {MAX_CLIENT_ID_LENGTH} ASCII characters.",
    ),
    "code_challenge": (r"[\w-]{43}", "The code_challenge must be 43 characters of base64url."),
    "code_challenge_method": ("S256", "The code_challenge_method must be S256."),
}


class Asked(NamedTuple):
    """A sound authorization request."""

    client_id: str
    redirect_uri: str
    scope: str
    state: str | None

    @property
    def destination(self) -> redirects.Destination:
        return redirects.destination_of(self.redirect_uri)


def read(query: str) -> Asked:
    """Raises a 400. Nobody has vouched for the redirect, so no error is sent on to it."""
    if len(query) > MAX_QUERY_LENGTH:
        raise _unsound(f"The query may have {MAX_QUERY_LENGTH:,} characters at most.")
    request = _request(query)
    for name, (form, rule) in _FORMS.items():
        if not re.fullmatch(form, getattr(request, name) or "", re.ASCII):
            raise _unsound(rule)
    try:
        redirects.destination_of(request.redirect_uri or "")
        scopes, _rest = _grant.validate_authorization_request(request)
    except ValueError as error:
        raise _unsound(str(error)) from None
    except errors.InvalidScopeError:
        raise _unsound("The scope must be read or play.") from None
    except errors.OAuth2Error as error:
        raise _unsound(error.description) from None
    return Asked(request.client_id, request.redirect_uri, _widest(scopes), request.state)


def denial(asked: Asked, issuer: str) -> str:
    """The address that tells the client of a no."""
    refused = errors.AccessDeniedError(state=asked.state).in_uri(asked.redirect_uri)
    return add_params_to_uri(refused, [("iss", issuer)])


@transaction.atomic
def allow(caller: Caller, query: str, issuer: str) -> str:
    """The address that gives the client its code."""
    read(query)
    accounts.lock_for_new_token(caller)  # so that it is the person who hears if there is no room
    request = _request(query)
    request.user = caller
    headers, _body, _status = _grant.create_authorization_response(request, _Tokens())
    return add_params_to_uri(headers["Location"], [("iss", issuer)])


@transaction.atomic
def exchange(form: str, client_id: str | None) -> tuple[int, str]:
    """The status and the JSON of the answer. `client_id` is for a form that names none."""
    request = _request(form)
    request.client_id = request.client_id or client_id
    try:
        _headers, body, status = _grant.create_token_response(request, _Tokens())
    except Problem as problem:
        return 400, errors.InvalidGrantError(problem.detail).json
    return status or 400, body


def forget_old() -> None:
    AuthorizationCode.objects.filter(created_at__lte=clock.now() - CODE_KEPT_FOR).delete()


def _request(encoded: str) -> Any:
    return Request("", body=urlencode([p for p in parse_qsl(encoded) if p[0] in _PARAMETERS]))


def _unsound(reason: str) -> Problem:
    return problems.invalid("query", reason)


def _widest(scopes: list[str]) -> str:
    return rights.PLAY if rights.PLAY in scopes else rights.READ


class _Validator(RequestValidator):
    """At the token endpoint, `request.stored` is the code's row."""

    def _yes(self, *_asked: Any, **_named: Any) -> bool:
        return True

    # `read` has checked these three.
    validate_client_id = validate_redirect_uri = validate_response_type = _yes
    is_pkce_required = _yes

    def validate_grant_type(
        self, client_id: str, grant_type: str, *_rest: Any, **_named: Any
    ) -> bool:
        return grant_type == "authorization_code"

    def get_default_scopes(self, *_asked: Any, **_named: Any) -> list[str]:
        return [rights.READ]

    def validate_scopes(
        self, client_id: str, scopes: list[str], *_rest: Any, **_named: Any
    ) -> bool:
        return set(scopes) <= set(rights.CHOSEN_SCOPES)

    def save_authorization_code(self, client_id: str, code: Any, request: Any) -> None:
        AuthorizationCode.objects.create(
            digest=tokens.digest_of(code["code"]),
            player_id=request.user.id,
            device_id=request.user.token_id,
            client_id=client_id,
            redirect_uri=request.redirect_uri,
            challenge=request.code_challenge,
            scope=" ".join(dict.fromkeys(request.scopes)),
            created_at=clock.now(),
        )

    def client_authentication_required(self, *_asked: Any, **_named: Any) -> bool:
        return False

    def authenticate_client_id(self, client_id: str, request: Any) -> bool:
        if not client_id:
            raise errors.InvalidRequestError("The client_id is missing.")
        request.client = SimpleNamespace(client_id=client_id)
        return True

    def validate_code(self, client_id: str, code: str, client: Any, request: Any) -> bool:
        kept = AuthorizationCode.objects.filter(digest=tokens.digest_of(code))
        profiles.lock_all(kept.values_list("player_id", flat=True))  # two uses take turns
        if not (stored := kept.first()) or stored.client_id != client_id:
            raise errors.InvalidGrantError("No such code was given to this client_id.")
        request.stored = stored
        return True

    def get_code_challenge(self, code: str, request: Any) -> str:
        if request.code_verifier and not re.fullmatch(r"[\w.~-]{43,128}", request.code_verifier):
            raise errors.InvalidGrantError("A code_verifier has 43 to 128 unreserved characters.")
        return request.stored.challenge

    def get_code_challenge_method(self, code: str, request: Any) -> str:
        return "S256"

    def get_default_redirect_uri(self, *_asked: Any, **_named: Any) -> str:
        return ""

    def confirm_redirect_uri(
        self, client_id: str, code: str, redirect_uri: str, client: Any, request: Any
    ) -> bool:
        if redirect_uri != request.stored.redirect_uri:
            raise errors.InvalidGrantError("The redirect_uri is not the one that got the code.")
        return True

    def save_token(self, token: Any, request: Any) -> None:
        request.stored.gave = tokens.stored(token["access_token"]).id

    def invalidate_authorization_code(self, client_id: str, code: str, request: Any) -> None:
        request.stored.save(update_fields=["gave"])


def _require_fresh(request: Any) -> None:
    """It comes last, so that a code seen in a browser's history is not enough to revoke with."""
    stored: AuthorizationCode = request.stored
    if stored.gave is not None:
        accounts.revoke_tokens([stored.gave])
        raise errors.InvalidGrantError("The code has been used, so its token is now revoked.")
    if abs(clock.now() - stored.created_at) > CODE_LASTS:
        raise errors.InvalidGrantError("The code has expired.")


class _Tokens(BearerToken):
    """Ordinary scoped tokens, which last until they are revoked."""

    def create_token(self, request: Any, *_rest: Any, **_named: Any) -> Any:
        stored: AuthorizationCode = request.stored
        if not (device := tokens.caller_of(stored.device_id)):
            raise tokens.unknown()
        if device.ban:  # the reason is for the person alone
            raise problems.forbidden("The player is banned.")
        # The destination comes first, since the client chose its name for itself.
        name = f"{redirects.destination_of(stored.redirect_uri).name} ({stored.client_id})"
        token, _held = accounts.make_token(device, name, _widest(stored.scope.split()))
        return {"access_token": token, "token_type": "Bearer", "scope": stored.scope}


_grant = AuthorizationCodeGrant(_Validator(), post_token=[_require_fresh], refresh_token=False)
