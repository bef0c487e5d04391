"""Which release this is, and who runs it."""

from importlib.metadata import version
from typing import Annotated, TypedDict

from django.conf import settings
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request

from api.shared.answers import Ok
from api.shared.endpoint import Endpoint, routes
from finalcard.engine.declaring import Url
from finalcard.serving.lanes import Lane

VERSION = version("finalcard")


class AboutService(TypedDict):
    """What the operator has not given is null."""

    version: str
    contact: Annotated[str | None, "An email address, a URL or plain words."]
    privacy_url: Url | None
    terms_url: Url | None


class About(Endpoint):
    open_methods = ("GET",)
    lanes = {"GET": Lane.LOOP}

    @extend_schema("get_about")
    def get(self, request: Request) -> Ok[AboutService]:
        """The release, and the operator's contact, privacy notice and terms."""
        return Ok(
            {
                "version": VERSION,
                "contact": settings.CONTACT or None,
                "privacy_url": settings.PRIVACY_URL or None,
                "terms_url": settings.TERMS_URL or None,
            }
        )


urlpatterns = routes(("about", About))
