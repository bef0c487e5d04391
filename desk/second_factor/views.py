"""The one page where staff give a code, set up an app, or change their second factor."""

from base64 import b32encode
from collections.abc import Callable
from datetime import timedelta
from functools import partial
from typing import Any, cast

import django_otp
import segno
from django.contrib import messages
from django.contrib.auth.models import User
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.http import url_has_allowed_host_and_scheme
from django.views.decorators.debug import sensitive_post_parameters
from django_otp.models import Device

from desk import second_factor
from desk.second_factor.forms import CodeForm
from desk.shared.pages import page
from finalcard.common import clock
from finalcard.common.problems import Problem

OFFERED, MAY_MOVE_UNTIL = "offered_app", "may_move_until"  # in the session
TIME_TO_MOVE = timedelta(minutes=10)


@sensitive_post_parameters("code")
def show(request: HttpRequest) -> HttpResponse:
    user = cast(User, request.user)
    if not second_factor.app_of(user):
        return _set_up(request, user)
    if not second_factor.is_passed(user):
        return _ask(request, user)
    if "move" in request.GET and _may_move(request):
        return _set_up(request, user)
    if "next" in request.GET and not request.POST:  # they gave their code in another tab
        return redirect(_onward(request))
    return _manage(request, user)


def _manage(request: HttpRequest, user: User) -> HttpResponse:
    """Each change takes a fresh code, so that a session left open cannot make it."""
    offered = ["move", "renew"] + ["remove"] * (not second_factor.is_required(request))
    change = next((each for each in offered if each in request.POST), None)
    form = CodeForm(request.POST if change else None)
    if _proof(form, partial(second_factor.check, user)):
        if change == "move":
            _allow_move(request)
            return redirect(f"{request.path}?move")
        if change == "renew":
            return _new_codes(request, user)
        second_factor.remove(user)
        messages.success(request, "Your second factor is off.")
        return redirect(request.path)
    left = second_factor.recovery_codes_left(user)
    return _page(request, "manage", form=form, left=left, may_move=_may_move(request))


def _ask(request: HttpRequest, user: User) -> HttpResponse:
    form = CodeForm(request.POST or None)
    if device := _proof(form, partial(second_factor.check, user)):
        _pass(request, device)
        if device != second_factor.app_of(user):  # that may have been their last recovery code
            _allow_move(request)
        return redirect(_onward(request))
    return _page(request, "ask", form=form, is_locked=True)


def _set_up(request: HttpRequest, user: User) -> HttpResponse:
    app = second_factor.offer_app(user, request.session.get(OFFERED))
    request.session[OFFERED] = app.id
    form = CodeForm(request.POST if "code" in request.POST else None)
    if _proof(form, partial(second_factor.confirm_app, user, app)):
        request.session.pop(MAY_MOVE_UNTIL, None)
        return _new_codes(request, user)
    return _page(
        request,
        "set_up",
        form=form,
        picture=segno.make_qr(app.config_url).svg_data_uri(scale=5, light="white"),
        key=b32encode(app.bin_key).decode(),
        is_locked=second_factor.is_required(request) and not second_factor.is_passed(user),
    )


def _proof(form: CodeForm, check: Callable[[str], Device]) -> Device | None:
    if form.is_valid():
        try:
            return check(form.cleaned_data["code"])
        except Problem as problem:
            form.add_error("code", problem.detail)
    return None


def _new_codes(request: HttpRequest, user: User) -> HttpResponse:
    codes = second_factor.new_recovery_codes(user)
    _pass(request, second_factor.app_of(user))  # an old code may have let this session in
    return _page(request, "codes", codes=codes)


def _allow_move(request: HttpRequest) -> None:
    request.session[MAY_MOVE_UNTIL] = clock.stamp(clock.now() + TIME_TO_MOVE)


def _may_move(request: HttpRequest) -> bool:
    return request.session.get(MAY_MOVE_UNTIL, "") > clock.stamp(clock.now())


def _pass(request: HttpRequest, device: Device | None) -> None:
    request.session.cycle_key()
    django_otp.login(request, device)


def _onward(request: HttpRequest) -> str:
    asked = request.GET.get("next", "")
    is_ours = asked.startswith("/") and url_has_allowed_host_and_scheme(asked, allowed_hosts=None)
    return asked if is_ours else reverse("admin:index")


def _page(request: HttpRequest, step: str, **context: Any) -> HttpResponse:
    context |= {
        "step": step,
        "onward": _onward(request),
        "is_required": second_factor.is_required(request),
    }
    return page(request, "second_factor", "Second factor", context)
