"""The worker under strain: a backlog of bots, a match that the database refuses, no broker."""

import os
import signal
from contextlib import contextmanager
from uuid import UUID

import pytest
import redis
from kombu import Connection

from bots_worker import tasks, turns
from bots_worker.management.commands.worker import PromptConsumer
from bots_worker.scheduler import MOST_QUEUED, PULSE, Scheduler
from finalcard.celery import BOTS_QUEUE, PEOPLE_QUEUE
from finalcard.common import broker, db
from finalcard.matches.models import Snapshot
from tests.support.client import BOT, HUMAN, eventually, ok
from tests.support.matches import QUICK_DECK


@contextmanager
def paused(stack, part):
    os.kill(part.pid, signal.SIGSTOP)
    try:
        yield
    finally:
        os.kill(part.pid, signal.SIGCONT)
        stack.wait_until_healthy()


def first_bot_move(player, match):
    def moves():
        return [event for event in player.events(match) if event["data"].get("by") == "bot"]

    return eventually(moves)[0]["at"]


def test_a_table_with_a_person_goes_ahead_of_a_backlog_of_bots(live, live_api):
    ada = live_api.guest()
    own = ada.start(seats=[HUMAN, BOT], deck=[*QUICK_DECK, "crimson-9"])

    with paused(live, live.workers[0]), redis.Redis.from_url(live.servers.broker_url) as valkey:
        backlog = [ada.start(ruleset="ono", seats=[BOT] * 4) for _ in range(10)]
        eventually(lambda: valkey.llen(BOTS_QUEUE) >= len(backlog) - 1)
        ok(ada.command(own, "draw"))
        eventually(lambda: own["id"].encode() in b"".join(valkey.lrange(PEOPLE_QUEUE, 0, -1)))

    answered_at = first_bot_move(ada, own)
    ahead = [match for match in backlog if first_bot_move(ada, match) < answered_at]
    assert len(ahead) <= 1  # the worker may already have been handed one
    eventually(lambda: all(ada.view(match)["status"] == "finished" for match in backlog))


def test_a_match_that_the_database_refuses_holds_up_none_that_share_its_task(ada, monkeypatch):
    broken, sound = (ada.start(seats=[BOT] * 2) for _ in range(2))
    advance = turns.advance

    def time_out_on_one(match_id, version):
        if match_id == UUID(broken["id"]):
            raise db.DATABASE_AWAY[0]("canceling statement due to lock timeout")
        advance(match_id, version)

    monkeypatch.setattr(turns, "advance", time_out_on_one)

    tasks.advance([(match["id"], match["version"]) for match in (broken, sound)])

    assert Snapshot.objects.get(match_id=broken["id"]).failures == 1
    assert ada.view(sound)["version"] > sound["version"]


def test_the_pause_between_attempts_to_reach_the_broker_never_grows(tmp_path, monkeypatch):
    pauses = []

    def sleep(seconds):
        pauses.append(seconds)
        if len(pauses) == 20:
            raise KeyboardInterrupt

    monkeypatch.setattr("kombu.utils.functional.sleep", sleep)

    with Connection(f"redis+socket://{tmp_path}/none") as absent, pytest.raises(KeyboardInterrupt):
        PromptConsumer.ensure_connected(None, absent)

    assert set(pauses) == {0.5}


def test_a_pulse_that_finds_the_queue_full_takes_the_next_place(servers, monkeypatch):
    scheduler, sent = Scheduler(), []
    monkeypatch.setattr(scheduler, "_send", lambda task, queue: sent.append(task))
    broker.client().rpush(PEOPLE_QUEUE, *["a task"] * MOST_QUEUED)

    scheduler._send_pulse()
    assert PULSE not in sent
    broker.client().delete(PEOPLE_QUEUE)
    scheduler._send_pulse()
    assert PULSE in sent
