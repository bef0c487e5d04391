"""Staff's second factor: an authenticator app, with recovery codes. django-otp checks both."""

import re
from collections.abc import Callable
from datetime import timedelta
from typing import Any, cast

import django_otp
from django.conf import settings
from django.contrib.auth.models import User
from django.contrib.auth.views import redirect_to_login
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from django.utils.deprecation import MiddlewareMixin
from django_otp.models import Device
from django_otp.plugins.otp_static.models import StaticDevice, StaticToken
from django_otp.plugins.otp_totp.models import TOTPDevice

from finalcard.common import problems
from finalcard.players import accounts

RECOVERY_CODES = 10
KNOWN_BROWSER, KNOWN_FOR = "known_browser", timedelta(days=365)  # a cookie
_PROXY_HEADER = re.compile(r"forwarded|-ip$|^via$", re.IGNORECASE)


class Gate(MiddlewareMixin):
    """Stands before every page of the admin, the desk's or not."""

    def process_view(
        self, request: HttpRequest, _view: Callable[..., Any], *_arguments: Any
    ) -> HttpResponse | None:
        route = request.resolver_match
        if not route or route.app_name != "admin" or route.url_name in ("login", "logout"):
            return None
        user = cast(User, request.user)
        if user.is_staff and not is_passed(user) and (is_required(request) or app_of(user)):
            return redirect_to_login(request.get_full_path(), "second_factor")
        return None

    def process_response(self, request: HttpRequest, response: HttpResponse) -> HttpResponse:
        """Staff have no recovery code, so this is their way past a stranger's wrong passwords."""
        route, user = request.resolver_match, cast(User, request.user)
        if route and route.app_name == "admin" and user.is_staff:
            mark = accounts.browser_mark(user)
            if request.COOKIES.get(KNOWN_BROWSER) != mark:
                response.set_cookie(
                    KNOWN_BROWSER,
                    mark,
                    KNOWN_FOR,
                    path=reverse("admin:index"),
                    secure=settings.HTTPS,
                    httponly=True,
                    samesite="Lax",
                )
        return response


def is_required(request: HttpRequest) -> bool:
    """A proxy can put the service in public, and still ask it for `localhost`."""
    by_proxy = request.META["SERVER_PROTOCOL"] == "HTTP/1.0" or any(  # as a bare nginx speaks
        _PROXY_HEADER.search(name) for name in request.headers
    )
    return settings.REQUIRE_2FA or (by_proxy and settings.REQUIRE_2FA_BY_PROXY)


def is_passed(user: Any) -> bool:
    return user.is_verified()


def app_of(user: User) -> TOTPDevice | None:
    return TOTPDevice.objects.filter(user=user, confirmed=True).first()


def recovery_codes_left(user: User) -> int:
    return StaticToken.objects.filter(device__user=user).count()


def check(user: User, typed: str) -> Device:
    """The app or the recovery codes, whichever `typed` is a code of."""
    code = _tidied(typed)
    from_app = code.isdecimal() and len(code) == 6
    return _verified(user, app_of(user) if from_app else _recovery_of(user), code)


def offer_app(user: User, offered: int | None) -> TOTPDevice:
    """The one `offered` to this session, or a new one: no other session may have seen its key."""
    waiting = TOTPDevice.objects.filter(user=user, confirmed=False)
    if found := waiting.filter(id=offered).first():
        return found
    waiting.delete()
    return TOTPDevice.objects.create(user=user, name="Authenticator app", confirmed=False)


def confirm_app(user: User, app: TOTPDevice, typed: str) -> TOTPDevice:
    """It replaces any that they had."""
    app = _verified(user, app, _tidied(typed))
    with transaction.atomic():
        TOTPDevice.objects.filter(user=user).exclude(id=app.id).delete()
        app.confirmed = True
        app.save()
    return app


@transaction.atomic
def new_recovery_codes(user: User) -> list[str]:
    """A new device, so that any session which an old code let in is asked for a code again."""
    StaticDevice.objects.filter(user=user).delete()
    device = StaticDevice.objects.create(user=user, name="Recovery codes")
    codes = [StaticToken.random_token() for _ in range(RECOVERY_CODES)]
    StaticToken.objects.bulk_create(StaticToken(device=device, token=code) for code in codes)
    return codes


@transaction.atomic
def remove(user: User) -> None:
    for kind in (TOTPDevice, StaticDevice):
        kind.objects.filter(user=user).delete()


def _recovery_of(user: User) -> StaticDevice | None:
    return StaticDevice.objects.filter(user=user).first()


def _verified(user: User, device: Device | None, code: str) -> Device:
    if device and not device.verify_is_allowed()[0]:
        wait = "That was not checked, since the last code was wrong. Wait a little, then try again."
        raise problems.forbidden(wait)
    if verified := device and django_otp.verify_token(user, device.persistent_id, code):
        return verified
    raise problems.forbidden("That code is wrong, or has been used.")


def _tidied(typed: str) -> str:
    return "".join(typed.split()).lower()
