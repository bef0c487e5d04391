"""A player's recovery code. Signing in with one is in `signing_in`."""

from collections.abc import Sequence
from typing import Annotated, TypedDict

from drf_spectacular.utils import extend_schema
from rest_framework.request import Request

from api.shared.answers import Created, Ok
from api.shared.endpoint import Endpoint, routes
from finalcard.common import clock
from finalcard.engine.declaring import Time
from finalcard.players import recovery
from finalcard.players.models import RecoveryCode
from finalcard.players.rights import Right


class MadeRecoveryCode(TypedDict):
    recovery_code: Annotated[str, "It is shown only this once, and signs in once."]


class HeldRecoveryCode(TypedDict):
    created_at: Annotated[Time | None, "Null if you have none."]


class MyRecoveryCode(Endpoint):
    rights = {"GET": Right.ACCOUNT, "POST": Right.ACCOUNT}

    @extend_schema("get_recovery_code")
    def get(self, request: Request) -> Ok[HeldRecoveryCode]:
        """Whether you have a recovery code. The code itself is not kept."""
        held = RecoveryCode.objects.filter(player_id=self.caller.id).first()
        return Ok({"created_at": clock.stamp(held.created_at) if held else None})

    @extend_schema("create_recovery_code", request=None)
    def post(self, request: Request) -> Created[MadeRecoveryCode]:
        """Makes a code that `POST /tokens` takes in place of a password. It replaces the last."""
        return Created({"recovery_code": recovery.make(self.caller)})

    def _meaning(self, without: Sequence[str] = ()) -> bytes:
        """No other token gets the answer again, or revoking that one would not lock it out."""
        return self.caller.fingerprint.encode()


urlpatterns = routes(("me/recovery-code", MyRecoveryCode))
