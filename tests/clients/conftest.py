import asyncio
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support.client import Api, ok


@pytest.fixture
def run():
    """Runs a coroutine on a thread, since Playwright may have left a loop running on this one."""
    with ThreadPoolExecutor(1) as thread:
        yield lambda coroutine: thread.submit(asyncio.run, coroutine).result()


@pytest.fixture(scope="session")
def todays_document():
    return ok(Api().get("http://localhost/api/schema"))
