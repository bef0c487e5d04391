"""Fibres share statements, and one's failure is not another's."""

import asyncio
from functools import partial

import pytest

from finalcard.common import broker, counts, db, fibres, outages
from finalcard.common.batching import Batch, together
from tests.serving.test_queueing import run


def on_the_loop(jobs):
    async def run_all():
        await asyncio.gather(*map(fibres.run, jobs))

    run(run_all)


@pytest.fixture(params=[on_the_loop, together])
def divide(request):
    """`divide(numbers)` gives each fibre's result or error, and the groups that were run."""

    def run_for(numbers, error=None):
        groups, results = [], {}

        def divide_all(items):
            groups.append(items)
            if error:
                raise error
            return [12 // item for item in items]

        def job(number):
            try:
                results[number] = batch(number)
            except Exception as failure:
                results[number] = type(failure)

        batch = Batch(divide_all)
        request.param([partial(job, number) for number in numbers])
        return results, groups

    return run_for


def test_those_that_come_together_share_one_run(divide):
    assert divide([1, 2, 3]) == ({1: 12, 2: 6, 3: 4}, [[1, 2, 3]])


def test_a_bad_item_fails_alone(divide):
    assert divide([1, 0, 3])[0] == {1: 12, 0: ZeroDivisionError, 3: 4}


def test_an_outage_is_not_waited_for_once_for_each(divide):
    results, groups = divide([1, 2], db.trouble(outages.UNREACHABLE))

    assert (set(results.values()), groups) == ({db.DATABASE_AWAY[0]}, [[1, 2]])


def test_what_fibres_count_holds_across_processes_after_a_flush(api):
    totals = []

    def count():
        totals.append(counts.add("rate:shared", 1, 60).total)

    broker.attempt(("SET", "rate:shared", 10, "EX", 60))  # another process
    together([count, count])
    counts.flush()
    together([count])
    counts.flush()

    assert (totals, counts.add("rate:shared", 0, 60).total) == ([1, 2, 13], 13)
