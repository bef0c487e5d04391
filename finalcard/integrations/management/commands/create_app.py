"""`create_app`: makes an app, and prints what it needs."""

import json
from argparse import ArgumentParser
from typing import Any

from django.core.management.base import BaseCommand, CommandError

from finalcard.integrations import registry


class Command(BaseCommand):
    help = "Makes an app, a server that acts for many people. Its key is shown only this once."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("name")
        parser.add_argument("--webhook", default="", metavar="URL", help="where to send messages")

    def handle(self, *args: Any, **options: Any) -> None:
        try:
            app, key = registry.create_app(options["name"], options["webhook"])
        except ValueError as error:
            raise CommandError(error) from None
        made = {"id": str(app.pk), "key": key, "webhook_secret": app.webhook_secret}
        self.stdout.write(json.dumps(made))
