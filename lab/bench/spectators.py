"""What an audience adds to the cost of a move."""

import asyncio
from collections.abc import Iterator
from contextlib import aclosing

from finalcard.matches import snapshots
from finalcard.players.tokens import create_guest
from lab.bench.client import Client, drive
from lab.bench.figures import Figure, ms
from lab.bench.moves import MATCHES, send, send_one
from lab.bench.rig import Rig
from lab.bench.scripts import Script, scripted

MOST = 0.05


def audience(rig: Rig) -> Iterator[Figure]:
    tokens = [create_guest()[1] for _ in range(rig.sized(400))]
    moves, each = rig.sized(60, 3), rig.sized(100, 10)
    rounds = []
    for _ in range(1 + rig.repeats(3)):
        watched = _cpu_per_move(rig, scripted(0, 0, moves), tokens)
        unwatched = _cpu_per_move(rig, scripted(0, 0, moves), [])
        # The yardstick is the `moves` part's move, which is cheaper than one that is made alone.
        move = send(rig, [scripted(n, 0, each) for n in range(MATCHES)], 0, each).cpu_per_move
        added = (watched - unwatched) / len(tokens)
        rounds.append((added / move, added, move))
    measured = sorted(rounds[1:])  # the first warms up
    share, added, move = measured[len(measured) // 2]
    yield Figure(
        f"CPU that each of {len(tokens)} spectators adds to a move",
        f"{added * 1000:.3f} ms",
        f"{ms(move)} a move",
        f"{share:.1%}, at most {MOST:.0%}",
        share <= MOST,
    )


def _cpu_per_move(rig: Rig, script: Script, tokens: list[str]) -> float:
    """Each move waits until everybody has seen the last, so that no two share a message."""
    version = snapshots.load(script.match).state.version
    path = f"/matches/{script.match}/stream?after={version}"

    async def watch(client: Client, token: str, shown: asyncio.Queue[int]) -> None:
        async with aclosing(client.stream(path, token)) as messages:
            async for message in messages:
                if "legal" in message:
                    shown.put_nowait(message["version"])

    async def all_see(shown: asyncio.Queue[int], version: int) -> None:
        async with asyncio.timeout(120):
            for _ in tokens:
                while await shown.get() < version:
                    pass

    async def run(client: Client) -> float:
        shown = asyncio.Queue[int]()
        async with asyncio.TaskGroup() as group:
            watching = [group.create_task(watch(client, token, shown)) for token in tokens]
            await all_see(shown, version)
            before = rig.cpu()
            for command in script.commands:
                answer = await send_one(client, script, command)
                await all_see(shown, answer["view"]["version"])
            spent = sum(rig.cpu_since(before).values())
            for spectator in watching:
                spectator.cancel()
        return spent / len(script.commands)

    return drive(rig.stack.url, run)
