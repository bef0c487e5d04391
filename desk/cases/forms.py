"""Opening a case, and ruling on one."""

from typing import Any

from django import forms

from desk.models import DISMISSED, UPHELD, VOIDED
from desk.shared.forms import Reason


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
