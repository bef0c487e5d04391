"""The slow worker's queue, for tests that run no worker."""

import base64
import json

from finalcard import celery
from finalcard.common import broker
from replays import tasks


def slow_queue(monkeypatch):
    """Gives a function that empties the queue, and returns each task as a call to be made."""
    monkeypatch.setitem(celery.app.conf, "broker_write_url", celery._broker_url())
    monkeypatch.setattr(broker, "REST_SECONDS", 0)

    def taken():
        messages = map(json.loads, broker.client().rpop(celery.REVIEW_QUEUE, 100) or ())
        return [
            (getattr(tasks, each["headers"]["task"]), json.loads(base64.b64decode(each["body"]))[0])
            for each in messages
        ]

    taken()
    return taken
