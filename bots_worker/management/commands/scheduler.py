"""`scheduler`: hands matches that are due to the workers."""

import gc
from contextlib import suppress
from typing import Any

from django.core.management.base import BaseCommand

from bots_worker.scheduler import Scheduler


class Command(BaseCommand):
    help = "Hands matches that are due to the workers, until interrupted."
    requires_system_checks = []

    def handle(self, *args: Any, **options: Any) -> None:
        gc.freeze()
        with suppress(KeyboardInterrupt):
            Scheduler().run()
