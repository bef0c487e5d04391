"""Puts this package's commands in Django's `help`. `finalcard.cli` runs them, before Django."""

from importlib import import_module
from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser

from finalcard.stack.folder import add_folder_argument


class ListedCommand(BaseCommand):
    requires_system_checks = []
    suppressed_base_arguments = {
        *("--version", "--verbosity", "--settings", "--pythonpath"),
        *("--traceback", "--no-color", "--force-color"),
    }

    @property
    def name(self) -> str:
        return type(self).__module__.rpartition(".")[2]

    def add_arguments(self, parser: CommandParser) -> None:
        command = import_module(f"finalcard.stack.{self.name}")
        parser.description = command.__doc__
        add_folder_argument(parser)
        command.add_arguments(parser)

    def handle(self, *args: Any, **options: Any) -> None:
        raise CommandError(f"Run this as `manage.py {self.name}` or `finalcard {self.name}`.")
