"""Opening a case, and ruling on one."""

from typing import Any

from django import forms

from desk.cases.choices import Choice
from desk.shared.forms import Reason


class RulingForm(forms.Form):
    outcome = forms.ChoiceField(
        widget=forms.RadioSelect,
        error_messages={
            "required": "Choose a ruling.",
            "invalid_choice": "That ruling is not open to you. Choose again.",
        },
    )
    reason = Reason()
    confidential = forms.BooleanField(required=False)

    def __init__(self, data: Any, choices: list[Choice]) -> None:
        super().__init__(data)
        outcome: Any = self.fields["outcome"]
        outcome.choices = [(choice.outcome, choice.label) for choice in choices]
        self.choices = list(zip(self["outcome"], choices, strict=True))


class NewCaseForm(forms.Form):
    reason = Reason()
