"""Puts the desk's pages in Django's admin, each behind a permission. Nothing here can be edited."""

from collections.abc import Callable
from typing import Any

from django.contrib import admin
from django.contrib.auth.decorators import permission_required
from django.http import HttpRequest, HttpResponse
from django.urls import URLPattern, path
from django_otp.plugins.otp_static.models import StaticDevice
from django_otp.plugins.otp_totp.models import TOTPDevice

from desk.apps import APPS_PERMISSION, PERMISSION
from desk.batches import views as batch_views
from desk.cases import queue_views
from desk.cases import views as case_views
from desk.integrations import views as app_views
from desk.matches import views as match_views
from desk.models import Act, AuditedMatch, AuditedPlayer, Batch, Case, Dispute, Look
from desk.players import views as player_views
from desk.sanctions import views as act_views
from desk.second_factor.forms import ThrottledSignIn
from finalcard.common.pages import strict_page
from finalcard.players.models import App

admin.site.site_header = admin.site.site_title = "Final Card admin"
admin.site.index_title = "Administration"
admin.site.login_form = ThrottledSignIn
# django-otp's own pages would show one member of staff the keys and codes of another.
admin.site.unregister([StaticDevice, TOTPDevice])


class DeskPages(admin.ModelAdmin):
    """Replaces the admin's own list and form, which would count every row and show every column."""

    pages: dict[str, Callable[..., HttpResponse]]
    permission = PERMISSION
    _ADDRESSES = {
        "changelist": "",
        "queue": "",
        "change": "<uuid:id>/",
        "void": "<uuid:id>/void/",
        "reading": "<uuid:id>/reading/",
    }

    def get_urls(self) -> list[URLPattern]:
        permitted = permission_required(self.permission, raise_exception=True)
        return [
            path(
                self._ADDRESSES[name],
                self.admin_site.admin_view(permitted(strict_page(view))),
                name=f"{self.opts.app_label}_{self.opts.model_name}_{name}",
            )
            for name, view in self.pages.items()
        ]

    def get_model_perms(self, request: HttpRequest) -> dict[str, bool]:
        """The admin's front page names only those that have a list."""
        return super().get_model_perms(request) if "changelist" in self.pages else {}

    def has_module_permission(self, request: HttpRequest) -> bool:
        return request.user.has_perm(self.permission)

    def has_view_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return self.has_module_permission(request)

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    has_add_permission = has_delete_permission = has_change_permission


@admin.register(Case)
class Cases(DeskPages):
    pages = {
        "changelist": queue_views.waiting,
        "change": case_views.case,
        "reading": case_views.reading,
    }


@admin.register(Dispute)
class Disputes(DeskPages):
    pages = {"queue": queue_views.waiting, "change": case_views.dispute}


@admin.register(AuditedPlayer)
class Players(DeskPages):
    pages = {
        "changelist": player_views.players,
        "change": player_views.player,
        "void": batch_views.void,
    }


@admin.register(Batch)
class Batches(DeskPages):
    pages = {"change": batch_views.batch}


@admin.register(Act)
class Acts(DeskPages):
    pages = {"changelist": act_views.whole_log}


@admin.register(AuditedMatch)
class Matches(DeskPages):
    pages = {"changelist": match_views.matches, "change": match_views.match}


@admin.register(Look)
class Looks(DeskPages):
    pages = {"changelist": match_views.looks}


@admin.register(App)
class Apps(DeskPages):
    permission = APPS_PERMISSION
    pages = {"changelist": app_views.apps, "change": app_views.app}
