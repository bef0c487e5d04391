"""Two checks before a POST. A move needs neither, and is spared their statements."""

from collections.abc import Callable
from functools import partial
from typing import Any

from django.db import transaction
from django.http import HttpRequest, HttpResponse
from rest_framework.request import Request

from api.endpoint import Endpoint
from finalcard.players import idempotency, profiles


class GuardedEndpoint(Endpoint):
    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        super().initial(request, *args, **kwargs)
        if request.method == "POST" and hasattr(self, "post") and self.caller_or_none:
            self.post = partial(self._post_unless_erased, self.post)

    def _post_unless_erased(
        self, post: Callable[..., HttpResponse], request: HttpRequest, **kwargs: Any
    ) -> HttpResponse:
        """What it makes names the caller, so it comes wholly before their erasure or not at all."""
        with transaction.atomic():
            profiles.put_off_erasure(self.caller.id)
            return post(request, **kwargs)

    def _post_once(
        self, post: Callable[..., HttpResponse], key: str, request: HttpRequest, **kwargs: Any
    ) -> HttpResponse:
        """Rates are counted in the broker, where rolling a repeat back would not undo them."""

        def post_unless_repeated(request: HttpRequest, **kwargs: Any) -> HttpResponse:
            idempotency.require_unused(self.caller.id, key)
            return post(request, **kwargs)

        return super()._post_once(post_unless_repeated, key, request, **kwargs)
