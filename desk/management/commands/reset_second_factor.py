"""`reset_second_factor`: the way back in for staff who have lost their app and their codes."""

from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser

from desk import second_factor
from finalcard.players import usernames


class Command(BaseCommand):
    help = "Removes a user's authenticator app and recovery codes, so that they can set up anew."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("username")

    def handle(self, *args: Any, **options: Any) -> None:
        user = usernames.find(options["username"])
        if user is None:
            raise CommandError(f"There is no user called {options['username']}.")
        if not second_factor.app_of(user):
            raise CommandError(f"{user.username} has no second factor.")
        second_factor.remove(user)
        self.stdout.write(f"{user.username} can now sign in with their password, and set up anew.")
