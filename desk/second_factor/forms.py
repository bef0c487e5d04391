"""Signing in: the password, and the code."""

from typing import Any

from django import forms
from django.contrib.admin.forms import AdminAuthenticationForm

from desk.second_factor import KNOWN_BROWSER
from finalcard.common import addresses, limits
from finalcard.common.problems import Problem
from finalcard.players import accounts


class CodeForm(forms.Form):
    code = forms.CharField(
        max_length=40,
        widget=forms.TextInput({"autocomplete": "one-time-code", "autofocus": True}),
        error_messages={"required": "Type the code."},
    )


class ThrottledSignIn(AdminAuthenticationForm):
    """The API's own check and counts, so that the admin is no second place to guess a password."""

    def clean(self) -> dict[str, Any]:
        username, password = map(self.cleaned_data.get, ("username", "password"))
        if not (username and password):
            return self.cleaned_data
        try:
            limits.spend(limits.SIGN_INS, addresses.origin(getattr(self.request, "META", {})))
            mark = getattr(self.request, "COOKIES", {}).get(KNOWN_BROWSER, "")
            self.user_cache = accounts.authenticate(username, password, mark)
        except Problem as limited:
            wait = f"{limited.detail} Try again in {limited.retry_after} seconds."
            raise forms.ValidationError(wait, "throttled") from None
        if self.user_cache is None:
            raise self.get_invalid_login_error()
        self.confirm_login_allowed(self.user_cache)
        return self.cleaned_data
