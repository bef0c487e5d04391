"""Django's `createsuperuser`, with the same rule for usernames as signing up has."""

from copy import copy
from typing import Any

from django.contrib.auth.management.commands import createsuperuser
from django.core.validators import MaxLengthValidator

from finalcard.players import usernames


class Command(createsuperuser.Command):
    username_field: Any

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.username_field = field = copy(self.username_field)
        field.validators = [MaxLengthValidator(field.max_length), usernames.validate]
