"""`worker`: one Celery worker process."""

import gc
import logging
import os
import sys
import threading
import warnings
from argparse import ArgumentParser
from typing import Any

from celery.exceptions import SecurityWarning
from celery.signals import setup_logging
from celery.worker.consumer import Consumer
from celery.worker.state import maybe_shutdown
from django.core.management.base import BaseCommand
from kombu import Connection

from finalcard.celery import LIVE_QUEUES, app
from finalcard.common import outages
from finalcard.jobs import kinds, leases, tasks

logger = logging.getLogger(__name__)

RECONNECT_SECONDS = 0.5


@setup_logging.connect
def keep_our_logging(**_details: Any) -> None:
    """Celery leaves logging alone if anything answers this signal."""


class PromptConsumer(Consumer):
    """Celery's own pauses between attempts grow to 30 s, and no setting changes them."""

    def ensure_connected(self, conn: Connection) -> Connection:
        def warn(error: Exception, _pause: float) -> None:
            logger.warning("The broker is away", extra={"cause": type(error).__name__})

        return conn.ensure_connection(
            warn,
            interval_start=RECONNECT_SECONDS,
            interval_max=RECONNECT_SECONDS,
            callback=maybe_shutdown,
        )


class Command(BaseCommand):
    help = "Computes bots' moves, until interrupted. Run more of them for more cores."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        kind = parser.add_mutually_exclusive_group()
        kind.add_argument(
            "--webhooks",
            action="store_true",
            help="send apps' webhooks instead; --reviews starts one of these when an app needs it",
        )
        kind.add_argument(
            "--reviews",
            action="store_true",
            help="run background jobs instead (reviews, the ledger and tidying), at a low priority",
        )

    def handle(self, *args: Any, **options: Any) -> None:
        # A move is a millisecond of pure Python, so a pool would cost more than it does. Tasks run
        # as they are fetched, which is why prefetching needs no limit.
        queues, pool, threads = list(LIVE_QUEUES), "solo", 1
        outages.deadlines = outages.FOR_BOTS
        lanes = []
        if options["webhooks"]:
            lanes, outages.deadlines = [kinds.OUTBOUND], outages.FOR_REQUESTS
        elif options["reviews"]:
            lanes, outages.deadlines = [kinds.SHORT, kinds.LONG], outages.FOR_JOBS
            threading.Thread(target=tasks.keep_outbound_worker, daemon=True).start()
        if lanes:
            kinds.declared()
            threading.Thread(target=leases.keep_renewing, daemon=True).start()
            # The spare thread turns away the tasks that find their lane full.
            queues, pool = [lane.queue for lane in lanes], "threads"
            threads = sum(lane.places for lane in lanes) + 1
        if options["reviews"]:
            os.nice(10)  # after those threads, since on Linux each has its own priority
        # The warning is about running pickles as root, and this worker accepts only JSON.
        warnings.filterwarnings("ignore", category=SecurityWarning)
        app.loader.import_default_modules()
        gc.freeze()
        worker = app.Worker(
            hostname=f"worker-{os.getpid()}",
            queues=queues,
            consumer_cls=PromptConsumer,
            pool_cls=pool,
            concurrency=threads,
            prefetch_multiplier=0,
            quiet=True,
            redirect_stdouts=False,
            without_gossip=True,
            without_mingle=True,
            without_heartbeat=True,
        )
        worker.start()  # It logs a crash, and returns.
        sys.exit(worker.exitcode)
