"""What an operator would see during a stall: a page, a static file, /healthz and the logs."""

import re
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

import httpx
import orjson

from lab.faults.evidence import NO_ANSWER, Probe
from lab.faults.site import Site

HEALTH = "/healthz"
EVERY_SECONDS = 0.25


@dataclass
class Watch:
    site: Site
    probes: list[Probe] = field(default_factory=list)

    def __post_init__(self) -> None:
        logs = [role.log for role in self.site.stack.roles if role.log]
        self._read_to: dict[Path, int] = {log: log.stat().st_size for log in logs}

    @contextmanager
    def probing(self) -> Iterator[None]:
        """Each probe has a new connection, so that every web process is asked."""
        url, over = self.site.stack.url, threading.Event()
        http = self.site.client().http

        def probe(path: str) -> None:
            while not over.wait(EVERY_SECONDS):
                sent, status = time.time(), NO_ANSWER
                with suppress(httpx.TransportError):
                    status = http.get(url + path, headers={"Connection": "close"}).status_code
                self.probes.append(Probe(path, sent, time.time(), status))

        [static, *_] = re.findall(r'"(/static/[^"]+\.css)"', http.get(f"{url}/").text)
        threads = [self.site.in_background(partial(probe, p)) for p in ("/", static, HEALTH)]
        try:
            yield
        finally:
            over.set()
            for thread in threads:
                thread.join()

    def causes(self) -> frozenset[str]:
        """Those of the warnings and errors logged since this watch began."""
        found = set()
        for log, start in self._read_to.items():
            with log.open("rb") as lines:
                lines.seek(start)
                for line in lines:
                    with suppress(orjson.JSONDecodeError, KeyError, TypeError):
                        found.add(orjson.loads(line)["cause"])
        return frozenset(found)
