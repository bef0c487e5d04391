"""`AsyncClient` and `AsyncApp`. What they share with `Client` is generated, and tested there."""

import asyncio
import inspect

import httpx
import pytest

from finalcard_client import App, AsyncApp, AsyncClient, Client
from finalcard_client.asynchronous.connection import AT_ONCE

ONE_ROUND = {"options": {"target_score": 0}, "bot_delay_ms": 0}


@pytest.mark.parametrize("pair", [(Client, AsyncClient), (App, AsyncApp)])
def test_both_kinds_have_the_same_calls(pair):
    def calls(kind):
        found = inspect.getmembers(kind, inspect.isroutine)
        return {
            name: list(inspect.signature(it).parameters) for name, it in found if name[0] != "_"
        }

    assert calls(pair[0]) == calls(pair[1]) != {}


def test_plain_and_async_bots_play_at_once_on_one_thread(live, run):
    async def thinking(view):
        await asyncio.sleep(0)
        return view["legal"][0]

    async def last_seen(me, match):
        return [message async for message in me.follow(match)][-1]["data"]

    async def play():
        async with await AsyncClient.guest(live.url, "Ada") as me:
            first = await me.create_match(**ONE_ROUND)
            ended, seen = await asyncio.gather(me.play(thinking, first), last_seen(me, first["id"]))
            second = await me.create_match(**ONE_ROUND)
            others = [view async for view in me.play_all(lambda view: view["legal"][0])]
            exported = {export["match"] async for export in me.exports()}
            assert ended["status"] == "finished" and seen["version"] == ended["version"]
            assert [view["id"] for view in others] == [second["id"]]
            assert exported == {first["id"], second["id"]}

    run(play())


def test_an_apps_requests_take_turns_but_a_long_poll_holds_no_place(run):
    under_way, counts = [], []

    async def answer(request):
        if "wait" in request.url.params:
            await asyncio.Event().wait()
        under_way.append(request)
        counts.append(len(under_way))
        await asyncio.sleep(0.001)
        return httpx.Response(200, json={"ref": under_way.pop().headers["Finalcard-Player"]})

    async def ask():
        http = httpx.AsyncClient(transport=httpx.MockTransport(answer))
        app = AsyncApp("http://service.test", "key", http=http)
        people = [app.player(str(ref)) for ref in range(100)]
        polls = [asyncio.create_task(person.events("m", wait=30)) for person in people]
        await asyncio.gather(*(person.view("m") for person in people))
        for poll in polls:
            poll.cancel()

    run(ask())

    assert (len(counts), max(counts)) == (100, AT_ONCE)


def test_matches_that_wait_to_start_leave_places_for_moves(run):
    async def answer(request):
        if request.method == "POST":
            await asyncio.Event().wait()
        return httpx.Response(200, json={"results": [], "next": None})

    async def ask():
        http = httpx.AsyncClient(transport=httpx.MockTransport(answer))
        app = AsyncApp("http://service.test", "key", http=http)
        starts = [asyncio.create_task(app.player(str(n)).create_match()) for n in range(100)]
        await asyncio.sleep(0.05)
        assert await asyncio.wait_for(app.player("ada").view("m"), 30)
        for start in starts:
            start.cancel()

    run(ask())
