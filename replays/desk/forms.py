"""What staff type: a search, a ruling, and their password."""

from typing import Any

from django import forms
from django.contrib.admin.forms import AdminAuthenticationForm

from finalcard.common import addresses, limits
from finalcard.common.names import skeleton
from finalcard.common.problems import Problem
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
    """Shares the API's counts, so that the admin is no second place to guess a password."""

    def clean(self) -> dict[str, Any]:
        origin = addresses.origin(self.request.META if self.request else {})
        account = skeleton(self.cleaned_data.get("username", ""))
        try:
            limits.spend(limits.SIGN_INS, origin)
            limits.require_unspent(limits.WRONG_PASSWORDS, account)
            try:
                return super().clean()
            except forms.ValidationError:
                limits.spend(limits.WRONG_PASSWORDS, account)
                raise
        except Problem as limited:
            wait = f"{limited.detail} Try again in {limited.retry_after} seconds."
            raise forms.ValidationError(wait, "throttled") from None
