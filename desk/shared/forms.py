"""What staff type on several pages: a reason, or a search."""

from django import forms

from desk.models import (
    MAX_REASON_LENGTH,
)


class Reason(forms.CharField):
    def __init__(self) -> None:
        super().__init__(
            max_length=MAX_REASON_LENGTH,
            widget=forms.Textarea({"rows": 4}),
            error_messages={"required": "Give your reason."},
        )


class Day(forms.DateField):
    def __init__(self) -> None:
        super().__init__(
            label="Day (UTC)",
            required=False,
            input_formats=["%Y-%m-%d"],  # Django alone reads 01/02/2026 as January, without a word
            widget=forms.DateInput({"type": "date"}),
            error_messages={"invalid": "Write the day as YYYY-MM-DD."},
        )


class PlayerSearchForm(forms.Form):
    q = forms.CharField(label="Name, username or id", required=False, max_length=300)


class SearchForm(forms.Form):
    q = forms.CharField(label="Match id, player or room code", required=False, max_length=300)
    day = Day()
