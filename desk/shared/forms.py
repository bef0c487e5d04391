"""What staff type: a search, a ruling, an act, and their password and code."""

from collections.abc import Iterable
from datetime import timedelta
from typing import Any
from uuid import UUID

from django import forms
from django.contrib.admin.forms import AdminAuthenticationForm

from desk.matches import voiding
from desk.models import (
    BANNED,
    DISMISSED,
    MAX_REASON_LENGTH,
    MUTED,
    NAME_RESET,
    UPHELD,
    VOIDED,
)
from desk.sanctions import acts
from finalcard.common import addresses, limits
from finalcard.common.problems import Problem
from finalcard.players import accounts
from finalcard.players.models import Sanction

SPANS = {
    "1 hour": timedelta(hours=1),
    "1 day": timedelta(days=1),
    "7 days": timedelta(days=7),
    "30 days": timedelta(days=30),
    "1 year": timedelta(days=365),
    "For good": None,
}


class Reason(forms.CharField):
    def __init__(self) -> None:
        super().__init__(
            max_length=MAX_REASON_LENGTH,
            widget=forms.Textarea({"rows": 4}),
            error_messages={"required": "Give your reason."},
        )


class PlayerSearchForm(forms.Form):
    q = forms.CharField(label="Name, username or id", required=False, max_length=300)


class SearchForm(forms.Form):
    q = forms.CharField(label="Match id, player or room code", required=False, max_length=300)
    day = forms.DateField(
        label="Day (UTC)", required=False, widget=forms.DateInput({"type": "date"})
    )


class RulingForm(forms.Form):
    outcome = forms.ChoiceField(
        choices=[(DISMISSED, "Dismiss"), (UPHELD, "Uphold"), (VOIDED, "Void the match")],
        widget=forms.RadioSelect,
        error_messages={"required": "Choose a ruling."},
    )
    reason = Reason()
    confidential = forms.BooleanField(required=False)
    rulings_seen = forms.IntegerField(min_value=0)

    def __init__(self, data: Any, *, can_void: bool) -> None:
        super().__init__(data)
        if not can_void:
            outcome: Any = self.fields["outcome"]
            outcome.choices = [choice for choice in outcome.choices if choice[0] != VOIDED]


class NewCaseForm(forms.Form):
    reason = Reason()


class ActForm(forms.Form):
    kind = forms.ChoiceField(
        choices=[(NAME_RESET, "Reset the name"), (MUTED, "Mute"), (BANNED, "Ban")],
        widget=forms.RadioSelect,
        error_messages={
            "required": "Choose what to do.",
            "invalid_choice": "That is no longer open to you. Choose again.",
        },
    )
    lasting = forms.ChoiceField(choices=[(span, span) for span in SPANS], initial="1 day")
    hide_username = forms.BooleanField(required=False, initial=True)
    reason = Reason()
    acts_seen = forms.IntegerField(min_value=0)

    def __init__(self, data: Any, in_force: Iterable[Sanction]) -> None:
        super().__init__(data, auto_id=False)  # a ruling's form may be on the same page
        held = {sanction.kind for sanction in in_force}
        kind: Any = self.fields["kind"]
        kind.choices += [(lift, f"Lift the {of}") for lift, of in acts.LIFTS.items() if of in held]

    def clean_lasting(self) -> timedelta | None:
        return SPANS[self.cleaned_data["lasting"]]


class MatchIds(forms.Field):
    widget = forms.MultipleHiddenInput

    def to_python(self, value: Any) -> list[UUID]:
        if len(given := set(value or ())) > voiding.MOST_AT_ONCE:
            raise forms.ValidationError("Too many matches.")
        return [forms.UUIDField().clean(each) for each in given]


class VoidForm(forms.Form):
    match = MatchIds()
    reason = Reason()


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
            self.user_cache = accounts.authenticate(username, password)
        except Problem as limited:
            wait = f"{limited.detail} Try again in {limited.retry_after} seconds."
            raise forms.ValidationError(wait, "throttled") from None
        if self.user_cache is None:
            raise self.get_invalid_login_error()
        self.confirm_login_allowed(self.user_cache)
        return self.cleaned_data
