"""What staff type: a search, a ruling, and their password."""

from typing import Any

from django import forms
from django.contrib.admin.forms import AdminAuthenticationForm

from finalcard.common import addresses, limits
from finalcard.common.problems import Problem
from finalcard.players import accounts
from replays.desk.models import DISMISSED, MAX_REASON_LENGTH, UPHELD, VOIDED


class SearchForm(forms.Form):
    q = forms.CharField(label="Match id, player or room code", required=False, max_length=300)
    day = forms.DateField(
        label="Begun on (UTC)", required=False, widget=forms.DateInput({"type": "date"})
    )


class RulingForm(forms.Form):
    outcome = forms.ChoiceField(
        choices=[(DISMISSED, "Dismiss"), (UPHELD, "Uphold"), (VOIDED, "Void the match")],
        widget=forms.RadioSelect,
        error_messages={"required": "Choose a ruling."},
    )
    reason = forms.CharField(
        max_length=MAX_REASON_LENGTH,
        widget=forms.Textarea({"rows": 4}),
        error_messages={"required": "Give your reason."},
    )
    confidential = forms.BooleanField(required=False)
    rulings_seen = forms.IntegerField(min_value=0)


class ThrottledSignIn(AdminAuthenticationForm):
    """The API's own check and counts, so that the admin is no second place to guess a password."""

    def clean(self) -> dict[str, Any]:
        username, password = map(self.cleaned_data.get, ("username", "password"))
        if not (username and password):
            return self.cleaned_data
        try:
            limits.spend(limits.SIGN_INS, addresses.origin(getattr(self.request, "META", {})))
            self.user_cache = accounts.authenticate(username, password)
        except Problem as limited:
            wait = f"{limited.detail} Try again in {limited.retry_after} seconds."
            raise forms.ValidationError(wait, "throttled") from None
        if self.user_cache is None:
            raise self.get_invalid_login_error()
        self.confirm_login_allowed(self.user_cache)
        return self.cleaned_data
