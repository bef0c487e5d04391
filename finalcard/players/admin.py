"""Django's pages for users and groups. Usernames follow our rule, and only a superuser gives
anybody rights or touches staff: otherwise the right to change a user would be every right."""

from typing import Any

from django.contrib import admin
from django.contrib.admin.forms import AdminPasswordChangeForm
from django.contrib.auth.admin import GroupAdmin, UserAdmin
from django.contrib.auth.forms import AdminUserCreationForm, UserChangeForm
from django.contrib.auth.models import Group, User
from django.contrib.auth.views import PasswordChangeView
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponseBase
from django.urls import reverse

from finalcard.common.problems import Problem
from finalcard.players import accounts, usernames

RIGHTS = ("is_staff", "is_superuser", "groups", "user_permissions")


class OurUsernames:
    instance: User
    cleaned_data: dict[str, Any]

    def clean_username(self) -> str:
        username = self.cleaned_data["username"]
        if username != self.instance.username:  # an older account keeps what it has
            usernames.validate(username, owner=self.instance)
        return username

    def _get_validation_exclusions(self) -> set[str]:
        # The model's own rule refuses the vowel signs of many scripts.
        return super()._get_validation_exclusions() | {"username"}  # type: ignore[misc]


class NewUser(OurUsernames, AdminUserCreationForm):
    pass


class ChangedUser(OurUsernames, UserChangeForm):
    pass


class OwnPassword(AdminPasswordChangeForm):
    """The old password has the same check and count as signing in, or it could be guessed here."""

    def clean_old_password(self) -> str:
        typed = self.cleaned_data["old_password"]
        try:
            if accounts.authenticate(self.user.get_username(), typed) == self.user:
                return typed
        except Problem as limited:
            raise ValidationError(limited.detail, "throttled") from None
        raise ValidationError(self.error_messages["password_incorrect"], "password_incorrect")


class Users(UserAdmin):
    add_form, form = NewUser, ChangedUser

    def get_readonly_fields(self, request: HttpRequest, obj: User | None = None) -> tuple[str, ...]:
        return () if _is_superuser(request) else RIGHTS

    def has_change_permission(self, request: HttpRequest, obj: User | None = None) -> bool:
        return super().has_change_permission(request, obj) and _may_touch(request, obj)

    def has_delete_permission(self, request: HttpRequest, obj: User | None = None) -> bool:
        return super().has_delete_permission(request, obj) and _may_touch(request, obj)


class Groups(GroupAdmin):
    def has_change_permission(self, request: HttpRequest, obj: Group | None = None) -> bool:
        return _is_superuser(request)

    has_add_permission = has_delete_permission = has_change_permission


def _is_superuser(request: HttpRequest) -> bool:
    return isinstance(request.user, User) and request.user.is_superuser


def _may_touch(request: HttpRequest, user: User | None) -> bool:
    return _is_superuser(request) or not (user and (user.is_staff or user.is_superuser))


def _change_own_password(request: HttpRequest) -> HttpResponseBase:
    view = PasswordChangeView.as_view(
        form_class=OwnPassword,
        success_url=reverse("admin:password_change_done"),
        extra_context=admin.site.each_context(request),
    )
    return view(request)


admin.site.password_change = _change_own_password  # type: ignore[assignment]
admin.site.unregister([User, Group])
admin.site.register(User, Users)
admin.site.register(Group, Groups)
