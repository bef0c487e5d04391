"""Routes whose POST counts towards a rate of its own, which a repeat must not use up."""

from collections.abc import Callable
from typing import Any

from django.http import HttpRequest, HttpResponse

from api.endpoint import Endpoint
from finalcard.players import idempotency


class RationedEndpoint(Endpoint):
    def _post_once(
        self, post: Callable[..., HttpResponse], key: str, request: HttpRequest, **kwargs: Any
    ) -> HttpResponse:
        """Rates are counted in the broker, where rolling a repeat back would not undo them."""

        def post_unless_repeated(request: HttpRequest, **kwargs: Any) -> HttpResponse:
            idempotency.require_unused(self.caller.id, key)
            return post(request, **kwargs)

        return super()._post_once(post_unless_repeated, key, request, **kwargs)
