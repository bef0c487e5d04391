"""A browser's subscription to Web Push."""

from contextlib import suppress
from typing import Annotated, Any, TypedDict
from urllib.parse import urlsplit

from cryptography.hazmat.primitives.asymmetric import ec
from django.http.request import split_domain_port
from django.utils.http import urlsafe_base64_decode
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.exceptions import ValidationError
from rest_framework.request import Request

from api.shared.answers import Created, NoContent, Ok
from api.shared.endpoint import Endpoint, routes
from api.shared.fields import Body, Text
from finalcard.integrations import destinations
from finalcard.push import keys, subscriptions

AUTH_BYTES, POINT_BYTES = 16, 65


def _decoded(text: str, size: int) -> bytes:
    with suppress(ValueError):
        if len(found := urlsafe_base64_decode(text)) == size:
            return found
    raise ValidationError(f"It is {size} bytes in base64url.")


class PushKeys(Body):
    p256dh = Text(max_length=100)
    auth = Text(max_length=100)

    def validate_p256dh(self, text: str) -> bytes:
        point = _decoded(text, POINT_BYTES)
        try:
            ec.EllipticCurvePublicKey.from_encoded_point(ec.SECP256R1(), point)
        except ValueError:
            raise ValidationError("It is not a P-256 public key.") from None
        return point

    def validate_auth(self, text: str) -> bytes:
        return _decoded(text, AUTH_BYTES)


class NewPushSubscription(Body):
    """What a browser's `PushSubscription.toJSON()` gives."""

    endpoint = Text(max_length=destinations.MAX_URL_LENGTH)
    keys = PushKeys()
    expirationTime = serializers.FloatField(required=False, allow_null=True, help_text="Not used.")

    def validate_endpoint(self, text: str) -> str:
        try:
            destinations.require_url(text, "subscription")
            host = urlsplit(text).hostname or ""
        except ValueError as error:
            raise ValidationError(str(error)) from None
        if not text.isascii():
            raise ValidationError("A subscription's address is in ASCII.")
        with suppress(ValueError):  # a name is checked on connecting
            if not destinations.is_allowed(host):
                raise ValidationError("A subscription's address must be a public one.")
        return text


class OnePushSubscription(Body):
    endpoint = Text(max_length=destinations.MAX_URL_LENGTH, required=False)


class PushState(TypedDict):
    public_key: Annotated[str, "The `applicationServerKey` to subscribe with, in base64url."]
    subscribed: Annotated[bool, "A subscription that this token gave is being kept."]


class Push(Endpoint):
    open_to_banned = ("DELETE",)

    @extend_schema("get_push")
    def get(self, request: Request) -> Ok[PushState]:
        """The key that a browser needs in order to subscribe."""
        return Ok(self._state())

    @extend_schema("subscribe_to_push", request=NewPushSubscription)
    def post(self, request: Request) -> Created[PushState]:
        """Has that browser told of your turns and invitations, for as long as this token lasts.

        A browser is told for one player only: the last to send its subscription.
        """
        given: dict[str, Any] = self.body(NewPushSubscription)
        host, _port = split_domain_port(request.get_host())
        subscriptions.keep(self.caller, given["endpoint"], host=host, **given["keys"])
        return Created(self._state())

    @extend_schema("unsubscribe_from_push")
    def delete(self, request: Request) -> NoContent:
        """Drops the subscriptions that this token gave, or with `{"endpoint"}`, that one."""
        subscriptions.drop(self.caller, self.body(OnePushSubscription).get("endpoint"))
        return NoContent()

    def _state(self) -> PushState:
        subscribed = subscriptions.made_with(self.caller).exists()
        return {"public_key": keys.public_key(), "subscribed": subscribed}


urlpatterns = routes(("me/push", Push))
