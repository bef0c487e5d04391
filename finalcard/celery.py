"""The Celery app. Tasks are only hints: Postgres knows what is due, so a lost one is sent again."""

import os
from typing import Any

from celery import Celery
from django.conf import settings

from finalcard.common.broker_url import BrokerUrl

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "finalcard.settings")
# They are some other program's, and Celery would put them before anything that is set here.
for _name in [name for name in os.environ if name.startswith("CELERY_")]:
    del os.environ[_name]

# Workers empty the queues in this order, so bot-only tables cannot starve tables with people.
PEOPLE_QUEUE, BOTS_QUEUE = LIVE_QUEUES = ("people", "bots")


def _broker() -> BrokerUrl:
    # Commands that use no broker have no URL, and may still load the tasks.
    return BrokerUrl(settings.BROKER_URL or "unix://")


def _broker_url() -> str:
    return _broker().for_celery


def _configuration() -> dict[str, Any]:
    return {
        "broker_url": _broker_url(),
        "broker_use_ssl": _broker().tls,
        "broker_connection_retry_on_startup": True,
        "broker_connection_max_retries": None,
        "broker_connection_timeout": 1,
        "broker_transport_options": {
            "queue_order_strategy": "priority",
            "priority_steps": [0],
            "socket_connect_timeout": 1,
            "socket_timeout": 5,
            # A worker drops a connection that has been silent for this long, and makes another.
            "health_check_interval": 5,
            # Otherwise each task is copied aside, to be sent again an hour after a worker's death.
            "ack_emulation": False,
            "max_retries": 0,  # for senders: the scheduler has a quicker retry of its own
            **_broker().transport_options,
        },
        "task_default_queue": PEOPLE_QUEUE,
        "task_ignore_result": True,
        "task_publish_retry": False,
        "worker_enable_remote_control": False,
        "worker_hijack_root_logger": False,
        "worker_cancel_long_running_tasks_on_connection_loss": False,
    }


app = Celery("finalcard", fixups=[])
app.add_defaults(_configuration)
app.autodiscover_tasks(["bots_worker", "finalcard.jobs"])
