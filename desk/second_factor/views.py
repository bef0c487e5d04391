"""The one page where staff give a code, set up an app, or change their second factor."""

from base64 import b32encode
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
from finalcard.common.problems import Problem

OFFERED = "offered_app"  # in the session


@sensitive_post_parameters("code")
def show(request: HttpRequest) -> HttpResponse:
    user = cast(User, request.user)
    if not second_factor.app_of(user):
        return _set_up(request, user)
    if not second_factor.is_passed(user):
        return _ask(request, user)
    if "move" in request.GET:
        return _set_up(request, user)
    if "renew" in request.POST:
        return _page(request, "codes", codes=second_factor.new_recovery_codes(user))
    if "remove" in request.POST and not second_factor.is_required(request):
        second_factor.remove(user)
        messages.success(request, "Your second factor is off.")
        return redirect(request.path)
    if "next" in request.GET:  # as when they have given their code in another tab
        return redirect(_onward(request))
    return _page(request, "manage", left=second_factor.recovery_codes_left(user))


def _ask(request: HttpRequest, user: User) -> HttpResponse:
    form = CodeForm(request.POST or None)
    if form.is_valid():
        try:
            _pass(request, second_factor.check(user, form.cleaned_data["code"]))
        except Problem as problem:
            form.add_error("code", problem.detail)
        else:
            return redirect(_onward(request))
    return _page(request, "ask", form=form, is_locked=True)


def _set_up(request: HttpRequest, user: User) -> HttpResponse:
    app = second_factor.offer_app(user, request.session.get(OFFERED))
    request.session[OFFERED] = app.id
    form = CodeForm(request.POST if "code" in request.POST else None)
    if form.is_valid():
        try:
            _pass(request, second_factor.confirm_app(user, app, form.cleaned_data["code"]))
        except Problem as problem:
            form.add_error("code", problem.detail)
        else:
            return _page(request, "codes", codes=second_factor.new_recovery_codes(user))
    return _page(
        request,
        "set_up",
        form=form,
        picture=segno.make_qr(app.config_url).svg_data_uri(scale=5, light="white"),
        key=b32encode(app.bin_key).decode(),
        is_locked=second_factor.is_required(request) and not second_factor.is_passed(user),
    )


def _pass(request: HttpRequest, device: Device) -> None:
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
