"""Acting on a player."""

from collections.abc import Iterable
from datetime import timedelta
from typing import Any

from django import forms

from desk.models import BANNED, MUTED, NAME_RESET
from desk.sanctions import acts
from desk.shared.forms import Reason
from finalcard.players.models import Sanction

SPANS = {
    "1 hour": timedelta(hours=1),
    "1 day": timedelta(days=1),
    "7 days": timedelta(days=7),
    "30 days": timedelta(days=30),
    "1 year": timedelta(days=365),
    "For good": None,
}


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
