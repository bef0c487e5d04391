"""One app with thousands of slow matches, which it follows on one stream and by webhook."""

import asyncio
import math
import time
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import asynccontextmanager
from itertools import cycle
from typing import Any, NamedTuple

import orjson
from aiohttp import web

from finalcard.engine.commands import Command
from finalcard.engine.setup import Setup
from finalcard.integrations import registry
from finalcard.players.models import App
from finalcard.stack.ports import free_port
from lab.bench.client import Client, bearer, drive, new_key
from lab.bench.figures import Figure, ms, percentile, spread
from lab.bench.rig import Rig
from lab.bench.scripts import commands

MATCHES, PEOPLE, MOVES_A_SECOND = 2000, 1000, 100
OPTIONS = {"target_score": 5000, "turn_hours": 24}
AIM = 1.0
PATIENCE = 60  # after which a message counts as lost
AT_ONCE = 16  # while setting up

Turn = tuple[str, int]  # a match and its `turn_id`


class Table(NamedTuple):
    id: str
    refs: list[str]
    script: Iterator[Command]
    one_at_a_time: asyncio.Lock


class Run(NamedTuple):
    due: dict[Turn, float]  # when the move that led to each turn was due to be sent
    latencies: list[float]
    cpu_per_move: float


class Host:
    """Sends its people's moves at a steady rate, whether or not the service keeps up."""

    def __init__(self, rig: Rig, client: Client, key: str) -> None:
        self.rig, self.client, self.key = rig, client, key
        self.tables: Iterator[Table] = iter(())
        self.rate = rig.sized(MOVES_A_SECOND, 10)
        self.streamed: dict[Turn, float] = {}
        self.delivered: dict[Turn, float] = {}

    async def send(self, method: str, path: str, body: Any, ref: str = "") -> Any:
        headers = bearer(self.key) | new_key() | ({"Finalcard-Player": ref} if ref else {})
        session = self.client.session(self.key)
        async with session.request(method, path, headers=headers, json=body) as response:
            return orjson.loads(await response.read())

    async def seat(self, people: int, matches: int) -> None:
        setup = Setup.of("final_card", [None] * 2, OPTIONS)
        room = asyncio.Semaphore(AT_ONCE)

        async def send(*request: Any) -> Any:
            async with room:
                return await self.send(*request)

        async def deal(number: int) -> Table:
            refs, seed = [str((number + seat) % people) for seat in (0, 1)], number.to_bytes(32)
            seats = [{"player": ref} for ref in refs]
            asked = {"seats": seats, "options": OPTIONS, "seed": seed.hex()}
            view = await send("POST", "app/matches", asked | {"metadata": {"table": number}})
            return Table(view["id"], refs, commands(seed, setup), asyncio.Lock())

        await asyncio.gather(*(send("PUT", f"app/players/{ref}", {}) for ref in range(people)))
        self.tables = cycle(await asyncio.gather(*map(deal, range(matches))))

    async def play(self, seconds: float, heard: tuple[dict[Turn, float], ...] = ()) -> Run:
        """Ends once every turn is in each of `heard`, so that the CPU includes telling of them."""
        due, latencies = dict[Turn, float](), list[float]()

        async def move(table: Table, at: float) -> None:
            async with table.one_at_a_time:
                command = next(table.script)
                body = command.as_data() | {"turn_id": command.turn_id}
                path, ref = f"matches/{table.id}/commands", table.refs[command.seat]
                view = (await self.send("POST", path, body, ref))["view"]
            due[table.id, view["turn_id"]] = at
            latencies.append(time.perf_counter() - at)

        before, began = self.rig.cpu(), time.perf_counter()
        async with asyncio.TaskGroup() as group:
            for number in range(round(seconds * self.rate)):
                at = began + number / self.rate
                await asyncio.sleep(at - time.perf_counter())
                group.create_task(move(next(self.tables), at))
        await _until(lambda: all(due.keys() <= each.keys() for each in heard))
        return Run(due, latencies, sum(self.rig.cpu_since(before).values()) / len(due))

    async def listen(self) -> None:
        async for data in self.client.stream("/app/stream", self.key):
            _note(self.streamed, data)

    @asynccontextmanager
    async def receiving(self) -> AsyncIterator[str]:
        async def receive(request: web.BaseRequest) -> web.Response:
            _note(self.delivered, orjson.loads(await request.read())["data"])
            return web.Response(status=204)

        runner, port = web.ServerRunner(web.Server(receive, access_log=None)), free_port()
        await runner.setup()
        try:
            await web.TCPSite(runner, "127.0.0.1", port).start()
            yield f"http://127.0.0.1:{port}/"
        finally:
            await runner.cleanup()


def one_app(rig: Rig) -> Iterator[Figure]:
    app, key = registry.create_app("Benchmark")
    matches, seconds = rig.sized(MATCHES), rig.repeats(30, 3)

    async def run(client: Client) -> tuple[Host, float, list[Run]]:
        host = Host(rig, client, key)
        await host.seat(rig.sized(PEOPLE, 2), matches)
        await host.play(matches / host.rate)  # to warm up: one move at each table
        runs = [await host.play(seconds / 2)]
        async with asyncio.TaskGroup() as group, host.receiving() as url:
            began, listening = time.perf_counter(), group.create_task(host.listen())
            await _until(lambda: len(host.streamed) >= matches)
            opening = max(host.streamed.values()) - began
            runs.append(await host.play(seconds / 2, (host.streamed,)))
            await App.objects.filter(pk=app.pk).aupdate(webhook_url=url)
            await host.play(1, (host.delivered,))  # until the webhooks' worker has started
            runs.append(await host.play(seconds, (host.streamed, host.delivered)))
            listening.cancel()
        return host, opening, runs

    host, opening, (unheard, streamed, both) = drive(rig.stack.url, run)
    load = f"One app, {matches:,} running matches, {host.rate} moves/s"
    for name, heard in (("its `turn` message", host.streamed), ("its webhook", host.delivered)):
        waits = [heard.get(turn, math.inf) - due for turn, due in both.due.items()]
        yield Figure(
            f"{load}: from sending a move to {name}",
            f"{spread(waits)}; {waits.count(math.inf)} of {len(waits):,} lost",
            f"{spread(both.latencies)} to the move's own answer",
            f"p99 under {ms(AIM)}, and none lost",
            percentile(waits, 0.99) < AIM and math.inf not in waits,
        )
    yield Figure(
        f"{load}: server CPU for each move",
        f"{ms(streamed.cpu_per_move)} with the stream, {ms(both.cpu_per_move)} with the webhook"
        f" too; the stream took {ms(opening)} to open and tell every waiting turn",
        f"{ms(unheard.cpu_per_move)} with neither",
    )


def _note(heard: dict[Turn, float], data: dict[str, Any]) -> None:
    if "turn_id" in data:
        heard.setdefault((data["match"], data["turn_id"]), time.perf_counter())


async def _until(is_done: Callable[[], bool]) -> None:
    limit = time.monotonic() + PATIENCE
    while not is_done() and time.monotonic() < limit:
        await asyncio.sleep(0.05)
