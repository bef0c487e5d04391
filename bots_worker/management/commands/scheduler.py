"""`scheduler`: hands matches that are due to the workers."""

import gc
from contextlib import suppress
from typing import Any

from django.core.management.base import BaseCommand

from bots_worker.scheduler import Scheduler
from finalcard.common import outages


class Command(BaseCommand):
    help = "Hands matches that are due to the workers, until interrupted."
    requires_system_checks = []

    def handle(self, *args: Any, **options: Any) -> None:
        outages.deadlines = outages.FOR_REQUESTS
        gc.freeze()
        with suppress(KeyboardInterrupt):
            Scheduler().run()
