"""The examples for client developers run, and keep their promises on a bad connection."""

import subprocess
import sys

import pytest

from finalcard.engine.refusals import REFUSAL_CODES
from tests.support import guide

DEFAULT_ADDRESS = "http://127.0.0.1:8000"

# Requests arrive and take effect, but every fifth answer is lost, and streams break mid-message.
BAD_CONNECTION = """
import atexit, collections, itertools
import httpx

_faults, _requests = collections.Counter(), itertools.count(1)
_deliver = httpx.HTTPTransport.handle_request
atexit.register(lambda: print(*sorted(_faults)))

class _Breaking(httpx.SyncByteStream):
    def __init__(self, stream):
        self.stream, self.close = stream, stream.close

    def __iter__(self):
        left = 3000
        for chunk in self.stream:
            yield chunk[:left]
            if (left := left - len(chunk)) <= 0:
                _faults["cut"] += 1
                raise httpx.ReadError("cut")

def _unreliably(transport, request):
    response = _deliver(transport, request)
    if next(_requests) % 5 == 0:
        response.close()
        _faults["lost"] += 1
        raise httpx.ReadError("lost")
    if request.url.path.endswith("/stream"):
        response.stream = _Breaking(response.stream)
    return response

httpx.HTTPTransport.handle_request = _unreliably
"""


@pytest.mark.parametrize(
    ("page", "faults"),
    [(guide.WALKTHROUGH, ["cut", "lost"]), (guide.GUIDE, ["lost"])],
    ids=["walk-through", "reference"],
)
def test_a_pages_python_examples_run_as_one_program(live, tmp_path, page, faults):
    program, script = guide.program("python", page), tmp_path / "guide.py"
    assert program.count(DEFAULT_ADDRESS) == 1
    script.write_text(BAD_CONNECTION + program.replace(DEFAULT_ADDRESS, live.url), "utf-8")

    ran = subprocess.run(
        [sys.executable, script], capture_output=True, text=True, timeout=120, env={}
    )

    assert ran.returncode == 0, ran.stderr
    assert ran.stdout.split() == faults


def test_every_example_is_in_a_language_that_the_suite_runs():
    assert {language for language, _code in guide.blocks()} == {"python", "js"}
    assert {language for language, _code in guide.blocks(guide.WALKTHROUGH)} == {"python"}


def test_every_refusal_is_explained():
    text = guide.GUIDE.read_text("utf-8")

    assert [code for code in REFUSAL_CODES if f"`{code}`" not in text] == []
