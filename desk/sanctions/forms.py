"""Acting on a player."""

from collections.abc import Iterable
from datetime import timedelta
from typing import Any

from django import forms

from desk.models import BANNED, MUTED, NAME_RESET, NAME_RESTORED, UNBANNED, UNDONE_BY, UNMUTED
from desk.shared.forms import Reason

SPANS = {
    "1 hour": timedelta(hours=1),
    "1 day": timedelta(days=1),
    "7 days": timedelta(days=7),
    "30 days": timedelta(days=30),
    "1 year": timedelta(days=365),
    "For good": None,
}


UNDOINGS = {UNBANNED: "Lift the ban", UNMUTED: "Lift the mute", NAME_RESTORED: "Restore the name"}


class LiftForm(forms.Form):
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
    shorten = forms.BooleanField(required=False)
    hide_username = forms.BooleanField(required=False, initial=True)
    reason = Reason()
    name_seen = forms.CharField(required=False, strip=False)

    def __init__(self, data: Any, standing: Iterable[str]) -> None:
        """`standing` has the kinds of act that can be undone."""
        super().__init__(data, auto_id=False)  # a ruling's form may be on the same page
        kind: Any = self.fields["kind"]
        kind.choices += [(UNDONE_BY[done], UNDOINGS[UNDONE_BY[done]]) for done in standing]

    def clean_lasting(self) -> timedelta | None:
        return SPANS[self.cleaned_data["lasting"]]
