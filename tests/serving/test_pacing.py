"""New tables start one at a time, and rest only while moves are being made."""

import asyncio
from types import SimpleNamespace

import pytest

from finalcard.serving import pacing
from finalcard.serving.queueing import Who


@pytest.fixture
def clock(monkeypatch):
    """Only a rest or a table's work makes time pass."""
    now = SimpleNamespace(wall=100.0, cpu=0.0)
    real_sleep = asyncio.sleep

    async def sleep(seconds):
        now.wall += seconds
        await real_sleep(0)

    times = SimpleNamespace(monotonic=lambda: now.wall, process_time=lambda: now.cpu)
    monkeypatch.setattr(pacing, "time", times)
    monkeypatch.setattr(asyncio, "sleep", sleep)
    return now


@pytest.mark.parametrize(
    ("is_playing", "cost", "apart"),
    [
        (False, 0.012, 0.012),
        (True, 0.012, 0.012 / pacing.BUSIEST),
        (True, 0.1, pacing.LONGEST_TURN),
    ],
)
def test_tables_leave_time_for_moves(clock, is_playing, cost, apart):
    pacer = pacing.Pacer("a table", 60)

    async def start():
        began = clock.wall
        await asyncio.sleep(cost)
        clock.cpu += cost
        return began

    async def rush():
        return await asyncio.gather(*(pacer.run(Who(name, name), start) for name in "abc"))

    if is_playing:
        pacer.note_move()
    assert asyncio.run(rush()) == pytest.approx([100, 100 + apart, 100 + 2 * apart])


def test_a_table_that_is_stuck_does_not_stop_the_line():
    pacer, freed = pacing.Pacer("a table", 60), asyncio.Event()

    async def free():
        freed.set()

    async def rush():
        both = (pacer.run(Who("a", "a"), freed.wait), pacer.run(Who("b", "b"), free))
        return await asyncio.wait_for(asyncio.gather(*both), 30)

    assert asyncio.run(rush()) == [True, None]
