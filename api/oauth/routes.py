"""Sign in with Final Card: what a client calls, and what the consent page does."""

from base64 import b64decode
from contextlib import suppress
from typing import Annotated, TypedDict
from urllib.parse import unquote_plus

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.urls import path, reverse
from django.views.decorators.http import require_safe
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request

from api.shared.answers import JSON, Created, Ok
from api.shared.endpoint import Endpoint, routes
from api.shared.fields import Body, Text
from finalcard.accounts import oauth, redirects
from finalcard.common import limits
from finalcard.players import rights
from finalcard.players.rights import Right


class AuthorizationQuery(Body):
    query = Text(help_text="The query with which the client opened `/oauth/authorize`.")


class AuthorizationRequest(TypedDict):
    client_id: Annotated[str, "What the client calls itself. Nobody has checked it."]
    scope: Annotated[str, "`read` or `play`."]
    destination: Annotated[str, "The host or the scheme that would get the token."]
    destination_kind: redirects.Kind
    redirect_uri: str
    deny_url: Annotated[str, "Where to go if the person says no."]


class Consent(TypedDict):
    url: Annotated[str, "Where to go now. It holds the code."]


def issuer(request: HttpRequest) -> str:
    return request.build_absolute_uri("/").removesuffix("/")


@require_safe
def metadata(request: HttpRequest) -> HttpResponse:
    """RFC 8414."""
    here = issuer(request)
    return JsonResponse(
        {
            "issuer": here,
            "authorization_endpoint": here + reverse("authorize"),
            "token_endpoint": f"{here}/api/v1/oauth/token",
            "scopes_supported": rights.CHOSEN_SCOPES,
            "response_types_supported": ["code"],
            "response_modes_supported": ["query"],
            "grant_types_supported": ["authorization_code"],
            "token_endpoint_auth_methods_supported": ["none"],
            "code_challenge_methods_supported": ["S256"],
            "authorization_response_iss_parameter_supported": True,
        }
    )


class Requests(Endpoint):
    open_methods = ("POST",)
    rights = {"POST": Right.READ}

    @extend_schema("read_authorization_request", request=AuthorizationQuery)
    def post(self, request: Request) -> Ok[AuthorizationRequest]:
        """For the consent page: what a client asks for. A client never calls this."""
        asked = oauth.read(self.body(AuthorizationQuery)["query"])
        return Ok(
            {
                "client_id": asked.client_id,
                "scope": asked.scope,
                "destination": asked.destination.name,
                "destination_kind": asked.destination.kind,
                "redirect_uri": asked.redirect_uri,
                "deny_url": oauth.denial(asked, issuer(request)),
            }
        )


class Consents(Endpoint):
    rights = {"POST": Right.ACCOUNT}

    @extend_schema("give_consent", request=AuthorizationQuery)
    def post(self, request: Request) -> Created[Consent]:
        """For the consent page: the person says yes. A client never calls this."""
        query = self.body(AuthorizationQuery)["query"]
        limits.spend(limits.CONSENTS, self.caller.id)
        return Created({"url": oauth.allow(self.caller, query, issuer(request))})


class TokenEndpoint(Endpoint):
    """It takes a form and refuses as RFC 6749 says, so the metadata describes it, not OpenAPI."""

    authentication_classes = ()
    open_methods = ("POST",)

    @extend_schema(exclude=True)
    def post(self, request: Request) -> HttpResponse:
        status, body = oauth.exchange(self.raw_body.decode(errors="replace"), _basic_user(request))
        return HttpResponse(body, JSON, status, headers={"Pragma": "no-cache"})


def _basic_user(request: Request) -> str | None:
    """Some libraries name the client this way even when it has no secret."""
    scheme, _, encoded = request.headers.get("Authorization", "").partition(" ")
    with suppress(ValueError):
        if scheme.lower() == "basic":
            return unquote_plus(b64decode(encoded).decode().rpartition(":")[0])
    return None


urlpatterns = [
    path(".well-known/oauth-authorization-server", metadata),
    *routes(
        ("oauth/requests", Requests), ("oauth/consents", Consents), ("oauth/token", TokenEndpoint)
    ),
]
