"""Django's pages for users, with the same rule for usernames as signing up has."""

from typing import Any

from django.contrib import admin
from django.contrib.auth.admin import UserAdmin
from django.contrib.auth.forms import AdminUserCreationForm, UserChangeForm
from django.contrib.auth.models import User

from finalcard.players import usernames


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


class Users(UserAdmin):
    add_form, form = NewUser, ChangedUser


admin.site.unregister(User)
admin.site.register(User, Users)
