"""Queueing, leasing and retrying, with kinds of job that are made up here. No worker runs."""

import time
from datetime import timedelta

import pytest
from django.db import transaction

from finalcard.celery import app
from finalcard.common import broker, clock
from finalcard.jobs import dispatching, kinds, leases, queue, running, tasks
from finalcard.jobs.models import Job
from finalcard.players.models import Player
from tests.support.jobs import due, run_jobs, run_next
from tests.support.matches import at_once

MINUTE = timedelta(minutes=1)


@pytest.fixture(autouse=True)
def declare(db, monkeypatch):
    """`declare(handler)` makes the kind "test", which is then the only one."""
    kinds.declared()
    monkeypatch.setattr(kinds, "_kinds", {})
    monkeypatch.setattr(kinds, "declared", lambda: kinds._kinds)
    return lambda handler, **options: kinds.job("test", kinds.LONG, **options)(handler)


@pytest.fixture
def frozen(time_machine):
    time_machine.move_to("2031-03-05T12:00:00Z", tick=False)
    return time_machine


def lapse():
    Job.objects.exclude(lease=None).update(leased_until=clock.now() - MINUTE)


def test_there_is_one_job_for_a_key_and_it_belongs_to_the_callers_transaction(declare, frozen):
    declare(lambda run: None)
    for at in (clock.now() + MINUTE, None, clock.now() + MINUTE):
        queue.enqueue("test", "kept", at)
    queue.enqueue("test", "later", clock.now() + MINUTE)
    with transaction.atomic():
        queue.enqueue("test", "undone")
        transaction.set_rollback(True)

    assert run_jobs() == ["kept"]
    frozen.shift(MINUTE)
    assert run_jobs() == ["later"] and not Job.objects.exists()
    with pytest.raises(LookupError, match="tset"):
        queue.enqueue("tset")


def test_a_job_that_is_enqueued_while_it_runs_runs_again_afterwards(declare):
    declare(lambda run: None)
    queue.enqueue("test", "a")
    job = leases.claim(kinds.LONG)

    queue.enqueue("test", "a")

    assert leases.claim(kinds.LONG) is None
    running.run(job)
    assert run_jobs() == ["a"]


def test_a_periodic_job_needs_no_enqueueing_and_outlasts_a_clock_put_back(declare, frozen):
    declare(lambda run: None, every=MINUTE)
    runs = []
    for seconds in (0, 59, 1, 30, -3600, 59, 1):
        frozen.shift(seconds)
        runs.append(len(run_jobs()))
    assert runs == [1, 0, 1, 0, 1, 0, 1]


@pytest.mark.parametrize(
    ("tries", "waits"), [(None, [2, 4, 8, 16, 32, 64, 128, 256, 300, 300]), (3, [2, 4])]
)
def test_a_job_that_fails_backs_off_and_holds_up_no_other(declare, frozen, tries, waits):
    declare(lambda run: None if run.key == "sound" else 1 / 0, tries=tries)
    queue.enqueue("test", "broken")
    waited = []
    for _ in range(10):
        queue.enqueue("test", "sound")
        assert sorted(run_jobs()) == ["broken", "sound"]
        if not queue.find("test", "broken"):
            break
        queue.enqueue("test", "broken")  # asking again does not cut the wait short
        waited.append((queue.find("test", "broken").due_at - clock.now()).total_seconds())
        frozen.shift(waited[-1])
    assert waited == waits


def test_long_jobs_take_turns_and_keep_their_progress_through_a_death(declare, monkeypatch):
    monkeypatch.setattr(running, "SLICE_SECONDS", 0)
    done = []

    @declare
    def count(run):
        for step in range(run.progress or 0, 3):
            done.append(f"{run.key}{step}")
            time.sleep(0.002)  # times are kept to the millisecond
            run.give_way(step + 1)

    queue.enqueue("test", "a", clock.now() - MINUTE)
    queue.enqueue("test", "b")
    assert [run_next() for _ in range(3)] == ["a", "b", "a"]
    assert queue.find("test", "a").progress == 2
    leases.claim(kinds.LONG)  # by a worker that dies
    assert run_jobs() == ["a"]
    lapse()
    assert run_jobs() == ["b"]
    assert done == ["a0", "b0", "a1", "a2", "b1", "b2"]


@pytest.mark.django_db(transaction=True)
def test_workers_at_once_run_each_job_once(declare):
    ran = []
    declare(lambda run: ran.append(int(run.key)))
    for number in range(20):
        queue.enqueue("test", number)

    at_once(*[run_jobs] * 4)

    assert sorted(ran) == list(range(20))


@pytest.mark.django_db(transaction=True)
@pytest.mark.parametrize("is_renewed", [True, False])
def test_a_worker_that_stalls_past_its_lease_can_change_nothing(declare, monkeypatch, is_renewed):
    taken = []

    @declare
    def stall(run):
        with transaction.atomic():
            Player.objects.create(name="before")
            at_once(lapse)
            now = time.monotonic
            monkeypatch.setattr(time, "monotonic", lambda: now() + 60)
            assert at_once(due) == [[]]  # its own process never starts it a second time
            if is_renewed:
                at_once(leases.renew)
            with monkeypatch.context() as another_process:
                another_process.setattr(leases, "_held", {})
                taken.extend(filter(None, at_once(lambda: leases.claim(kinds.LONG))))
        Player.objects.create(name="after")

    queue.enqueue("test")
    tasks.work(kinds.LONG.queue)

    assert Player.objects.count() == (2 if is_renewed else 0)
    assert len(taken) == (0 if is_renewed else 1)
    assert [job.lease for job in Job.objects.all()] == [job.lease for job in taken]


def test_tasks_do_not_multiply_while_no_worker_takes_them(servers, monkeypatch):
    kinds.job("test", kinds.OUTBOUND)(lambda run: None)
    valkey, dispatcher = broker.client(), dispatching.Dispatcher()
    monkeypatch.setattr(app, "send_task", lambda *_, queue, **__: valkey.rpush(queue, "a task"))
    monkeypatch.setattr(dispatching, "LOOK_SECONDS", 0)
    monkeypatch.setattr(dispatching, "REMIND_SECONDS", 0)
    queue.enqueue("test")
    for _ in range(5):
        leases.claim(kinds.OUTBOUND)
        lapse()
        dispatcher.dispatch()

    assert valkey.rpop(kinds.OUTBOUND.queue, 100) == [b"a task"]
    dispatcher.dispatch()  # that one was lost
    assert valkey.rpop(kinds.OUTBOUND.queue, 100) == [b"a task"]
