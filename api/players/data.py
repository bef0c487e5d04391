"""All that is held about the caller, in one document."""

from typing import Annotated, Any, TypedDict, cast

from django.utils.decorators import method_decorator
from django.views.decorators.gzip import gzip_page
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request

from api.players.profile import Profile, profile_of
from api.shared.answers import Ok
from api.shared.endpoint import Endpoint, routes
from finalcard import hooks
from finalcard.common import clock
from finalcard.engine.declaring import Time, Url
from finalcard.players.rights import Right
from finalcard.serving.lanes import Lane


class PersonalData(TypedDict):
    """It also has a list for each kind of thing that is held, such as `tokens` and `seats`."""

    made_at: Time
    exports: Annotated[Url, "The logs of your matches, once they are open."]
    player: Profile


class MyData(Endpoint):
    open_to_banned = ("GET",)
    lanes = {"GET": Lane.BULKY}
    rights = {"GET": Right.PROFILE}

    @extend_schema("get_my_data")
    @method_decorator(gzip_page)
    def get(self, request: Request) -> Ok[PersonalData]:
        """All that is held about you, without other people's words or any match's secrets."""
        document: dict[str, Any] = {
            "made_at": clock.stamp(clock.now()),
            "exports": request.build_absolute_uri("/api/v1/me/exports"),
            "player": profile_of(self.caller.id),
        }
        for parts in hooks.run(hooks.DISCLOSING, self.caller.id):
            document |= parts
        return Ok(cast(PersonalData, document))


urlpatterns = routes(("me/data", MyData))
