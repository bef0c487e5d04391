"""Which failures may pass, and how long to wait before the next try."""

import logging
import math
import random
import ssl
import time
from contextlib import suppress

import httpx

from finalcard_client.errors import Error, NoAnswer, Problem

logger = logging.getLogger("finalcard_client")

PATIENCE = 60.0
FIRST_PAUSE, LONGEST_PAUSE = 0.1, 10.0
LONGEST_STRANGERS_PAUSE = 60  # whatever a proxy's Retry-After says
# Under asyncio, httpx lets a broken TLS record's own error through. ValueError is for bad JSON.
FAILURES = (httpx.RequestError, ssl.SSLError, NoAnswer, ValueError)
_MAY_PASS = (httpx.TimeoutException, httpx.NetworkError, httpx.RemoteProtocolError, ssl.SSLError)


def media_type(response: httpx.Response) -> str:
    return response.headers.get("Content-Type", "").partition(";")[0].strip().lower()


class Tries:
    """After a failure, either gives the pause before the next try or raises."""

    def __init__(self, patience: float, request: httpx.Request) -> None:
        self._patience, self._request = patience, f"{request.method} {request.url}"
        self._pause = FIRST_PAUSE
        self._failing_since: float | None = None
        self._has_warned = False
        self.may_have_hit = False  # an earlier try may have taken effect

    def after_error(self, error: Exception) -> float:
        failure = NoAnswer(f"No answer to {self._request}: {error!r}")
        failure.__cause__ = error
        if isinstance(error, httpx.LocalProtocolError):  # the caller's own mistake
            raise failure
        self.may_have_hit |= not isinstance(error, httpx.ConnectError | httpx.ConnectTimeout)
        return self._next_pause(failure, isinstance(error, _MAY_PASS), 0)

    def after_failure(self, response: httpx.Response) -> float:
        status, asked = response.status_code, response.headers.get("Retry-After", "")
        may_pass, at_least = status in (408, 429) or status >= 500, 0
        with suppress(ValueError):
            at_least = max(0, int(asked))
        self.may_have_hit |= status >= 500 or response.is_success
        if not (problem := _problem_in(response)):
            failure = NoAnswer(f"{self._request} got {status}, but not from Final Card.")
            return self._next_pause(failure, may_pass, min(at_least, LONGEST_STRANGERS_PAUSE))
        if not may_pass:
            raise problem
        return self._next_pause(problem, True, at_least)

    def _next_pause(self, failure: Error, may_pass: bool, at_least: float) -> float:
        # A proxy whose service is down may answer anything, so endless patience waits for that too.
        if not may_pass and self._patience != math.inf:
            raise failure
        now = time.monotonic()
        if self._failing_since is None:
            self._failing_since = now
        # Uneven, so that clients which failed together do not all come back together.
        pause = at_least + self._pause * random.uniform(0.5, 1)
        if now + pause > self._failing_since + self._patience:
            raise failure
        if not self._has_warned and (not may_pass or now > self._failing_since + PATIENCE):
            self._has_warned = True
            logger.warning("Waiting for the service: %s", failure)
        logger.info("Trying again in %.1f s: %s", pause, failure)
        self._pause = min(2 * self._pause, LONGEST_PAUSE)
        return pause


def _problem_in(response: httpx.Response) -> Problem | None:
    if media_type(response) == "application/problem+json":
        with suppress(ValueError, KeyError, TypeError):  # a gateway's own has other fields
            return Problem(response.json(), response.headers.get("Request-Id"))
    return None
