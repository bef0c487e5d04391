"""Webhooks have a worker process to themselves, so that no review or bot is ever in their way.

The reviews' worker starts it once an app has a webhook. Operators need no new role for it, and a
service without webhooks pays nothing.
"""

import os
import subprocess
import sys
import threading
import time
from contextlib import suppress
from functools import partial

from django.db import connection

from finalcard.common import db
from finalcard.players.models import App
from finalcard.stack.process import die_with

APPS_AT_ONCE = 32
LOOK_SECONDS = 1


def keep_one_running() -> None:
    threading.Thread(target=_keep, name="courier", daemon=True).start()


def _keep() -> None:
    command = [sys.executable, "-P", "-m", "finalcard", "worker", "--webhooks"]
    while True:
        with suppress(OSError, *db.DATABASE_AWAY):
            db.drop_dead_connection()
            if App.objects.exclude(webhook_url="").exists():
                connection.close()
                subprocess.run(command, preexec_fn=partial(die_with, os.getpid()), check=False)
        time.sleep(LOOK_SECONDS)
