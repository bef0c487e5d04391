"""A few places, shared fairly."""

import asyncio
from concurrent.futures import ThreadPoolExecutor

import pytest

from finalcard.common.problems import Problem
from finalcard.serving import queueing
from finalcard.serving.queueing import FairQueue, Who


def served(callers, **limits):
    """The order in which `callers`, each "name@address", get a place. A refusal is its status."""
    queue = FairQueue("a test", **{"per_caller": 9, "per_address": 9, "wait_seconds": 60} | limits)
    order = []

    async def ask(caller):
        try:
            async with queue.place(Who(caller, caller.split("@")[1])):
                order.append(caller)
                await asyncio.sleep(0.01)
        except Problem as problem:
            order.append((problem.status, problem.retry_after))

    async def ask_all():
        await asyncio.gather(*map(ask, callers))

    run(ask_all)
    assert (queue._lines, queue._waiting, queue._free) == ({}, 0, limits["places"])
    return order


def run(work):
    with ThreadPoolExecutor(1) as thread:  # a browser test may have left a loop running in this one
        thread.submit(asyncio.run, work()).result()


def test_a_latecomer_goes_ahead_of_a_backlog():
    assert served(["a@1"] * 6 + ["b@1"], places=1).index("b@1") == 2


def test_many_callers_at_one_address_get_no_more_than_one_at_another():
    order = served([f"{n}@1" for n in range(6)] + ["b@2"] * 2, places=1)

    assert [caller[-1] for caller in order[:5]] == list("11212")


def test_one_caller_leaves_a_place_free():
    assert served(["a@1"] * 3 + ["b@1"], places=2, per_caller=1)[:2] == ["a@1", "b@1"]


def test_a_wait_has_a_deadline():
    assert served(["a@1"] * 2, places=1, wait_seconds=0) == ["a@1", (503, 1)]


@pytest.mark.parametrize("limit", ["_FOR_A_CALLER", "_FOR_AN_ADDRESS", ""])
def test_a_line_has_a_limit(monkeypatch, limit):
    monkeypatch.setattr(queueing, f"MOST_WAITING{limit}", 2)

    assert served(["a@1"] * 4, places=1) == ["a@1", (503, 1), "a@1", "a@1"]
