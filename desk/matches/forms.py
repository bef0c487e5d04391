"""Choosing matches to void."""

from typing import Any
from uuid import UUID

from django import forms

from desk.matches import voiding
from desk.shared.forms import Reason


class MatchIds(forms.Field):
    widget = forms.MultipleHiddenInput

    def to_python(self, value: Any) -> list[UUID]:
        if len(given := set(value or ())) > voiding.MOST_AT_ONCE:
            raise forms.ValidationError("Too many matches.")
        return [forms.UUIDField().clean(each) for each in given]


class VoidForm(forms.Form):
    match = MatchIds()
    reason = Reason()
