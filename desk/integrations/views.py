"""Making an app at the desk, and changing its keys and its webhook."""

from typing import Any
from urllib.parse import urlsplit
from uuid import UUID

from django import forms
from django.contrib import messages
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils.crypto import salted_hmac
from django.views.decorators.http import require_http_methods

from desk import log
from desk.models import APP_CHANGED, Act
from desk.shared.pages import LISTED_BESIDE, page, staff_of
from finalcard.common import clock
from finalcard.integrations import destinations, outbox, registry
from finalcard.matches.models import Delivery
from finalcard.players import accounts
from finalcard.players.models import App

RECENT_DELIVERIES = 20


class AppForm(forms.Form):
    name = forms.CharField(max_length=40)
    webhook = forms.CharField(max_length=destinations.MAX_URL_LENGTH, required=False)


@require_http_methods(["GET", "HEAD", "POST"])
@transaction.atomic
def apps(request: HttpRequest) -> HttpResponse:
    form = AppForm(request.POST or None)
    if form.is_valid():
        try:
            app, key = registry.create_app(form.cleaned_data["name"], form.cleaned_data["webhook"])
        except ValueError as error:
            form.add_error(None, str(error))
        else:
            _log(request, app, f"Made it, and a key. {_webhook_words(app.webhook_url)}")
            return _page(request, app, key=key, secret=app.webhook_secret)
    return page(request, "apps", "Apps", {"apps": App.objects.order_by("name"), "form": form})


@require_http_methods(["GET", "HEAD", "POST"])
@transaction.atomic
def app(request: HttpRequest, id: UUID) -> HttpResponse:
    found = get_object_or_404(App.objects.select_for_update(no_key=True), pk=id)
    if request.method != "POST":
        return _page(request, found)
    # A second tap, or a reload, must not replace a secret that has just been copied.
    if request.POST.get("seen") != _state(found):
        return _page(request, found, error="It has changed since you opened it. Nothing was done.")
    try:
        shown = _change(request, found)
    except ValueError as error:
        typed = request.POST.get("webhook", found.webhook_url)
        return _page(request, found, error=str(error), webhook=typed)
    return _page(request, found, **shown) if shown else redirect("admin:players_app_change", id)


def _change(request: HttpRequest, app: App) -> dict[str, str]:
    """Returns what is shown only this once."""
    sent, shown = request.POST, {}
    if "new_key" in sent:
        shown["key"], act = registry.issue_key(app), "Made a key."
    elif "new_secret" in sent:
        registry.replace_secret(app)
        shown["secret"], act = app.webhook_secret, "Made a webhook secret."
    elif "resume" in sent:
        outbox.resume(app.pk)
        act = "Resumed the webhook."
    elif "revoke" in sent:
        keys = [key.id for key in app.owner.tokens.all() if str(key.handle) == sent["revoke"]]
        if not keys:
            raise ValueError("It has no such key.")
        accounts.revoke_tokens(keys)
        act = "Revoked a key."
    else:
        if url := sent.get("webhook", "").strip():
            destinations.require_url(url)
        app.webhook_url, act = url, _webhook_words(url)
        app.save(update_fields=["webhook_url"])
        outbox.resume(app.pk)
    _log(request, app, act)
    messages.success(request, act)
    return shown


def _webhook_words(url: str) -> str:
    """Moderators read the log too, and the rest of an address can be a secret."""
    return f"Its webhook is now at {urlsplit(url).hostname}." if url else "It has no webhook now."


def _state(app: App) -> str:
    keys = app.owner.tokens.order_by("id").values_list("id", flat=True)
    return salted_hmac("app", repr((list(keys), app.webhook_url, app.webhook_secret))).hexdigest()


def _log(request: HttpRequest, app: App, act: str) -> None:
    Act.objects.create(
        kind=APP_CHANGED, player_id=app.pk, reason=act, **staff_of(request).signature
    )


def _page(request: HttpRequest, app: App, **shown: Any) -> HttpResponse:
    deliveries = Delivery.objects.filter(app_id=app.pk).order_by("-created_at", "-id")
    old_secrets_end = map(clock.parse, registry.old_secrets(app).values())
    context = {
        "app": app,
        "webhook": app.webhook_url,
        "status": outbox.status_of(app),
        "old_secret_until": max(old_secrets_end, default=None),
        "seen": _state(app),
        "keys": app.owner.tokens.order_by("id"),
        "players": app.players.count(),
        "deliveries": deliveries[:RECENT_DELIVERIES],
        "acts": log.everything().filter(player_id=app.pk, kind=APP_CHANGED)[:LISTED_BESIDE],
        **shown,
    }
    return page(request, "apps", app.name, context, "desk/app.html")
