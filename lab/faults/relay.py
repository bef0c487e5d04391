"""Stands between the service and Postgres as a network would, and can fall silent as one does.

While it is silent it takes bytes and connections and passes nothing on. Afterwards the service's
ends are closed, as a keep-alive would find them, but Postgres is not told: its sessions linger,
with whatever they have locked, until the next silence.
"""

import asyncio
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import uvloop

from lab.faults.sidekick import DONE, Sidekick, sidekick

SILENCE, MEND = "silence", "mend"


@contextmanager
def relay(listen: Path, postgres: Path) -> Iterator[Sidekick]:
    """Both are Unix sockets: Postgres trusts whoever reaches it, so no port is opened."""
    with sidekick([sys.executable, "-m", __name__, str(listen), str(postgres)]) as running:
        yield running


class _Network:
    def __init__(self, postgres: str) -> None:
        self._postgres = postgres
        self._is_silent = False
        self._clients: set[asyncio.StreamWriter] = set()
        self._sessions: set[asyncio.StreamWriter] = set()
        self._cut: set[asyncio.StreamWriter] = set()

    def silence(self) -> None:
        for lingering in self._cut:
            lingering.close()
        self._is_silent, self._cut = True, self._clients | self._sessions

    def mend(self) -> None:
        self._is_silent = False
        for client in self._cut & self._clients:
            client.close()

    async def carry(self, asks: asyncio.StreamReader, client: asyncio.StreamWriter) -> None:
        self._clients.add(client)
        if self._is_silent:
            self._cut.add(client)
            return
        try:
            answers, session = await asyncio.open_unix_connection(self._postgres)
        except OSError:
            client.close()
        else:
            self._sessions.add(session)
            await asyncio.gather(self._pass_on(asks, session), self._pass_on(answers, client))
            self._sessions.discard(session)
        self._clients.discard(client)

    async def _pass_on(self, source: asyncio.StreamReader, sink: asyncio.StreamWriter) -> None:
        with suppress(OSError):
            while data := await source.read(2**16):
                if sink not in self._cut and not sink.is_closing():
                    sink.write(data)
        if sink not in self._cut:
            sink.close()


async def _serve(listen: str, postgres: str) -> None:
    network = _Network(postgres)
    orders = {SILENCE: network.silence, MEND: network.mend}
    async with await asyncio.start_unix_server(network.carry, listen):
        print(DONE, flush=True)
        while order := await asyncio.to_thread(sys.stdin.readline):
            orders[order.strip()]()
            print(DONE, flush=True)


if __name__ == "__main__":
    uvloop.run(_serve(*sys.argv[1:]))
