"""The programs in the last release's docs still run, with its Python client and with today's.

It needs the git history, so it is outside the suite: `./run pytest -n0 tests/releases/examples.py`.
"""

import subprocess
import sys

import pytest

from finalcard.stack.folder import INSTALLATION
from tests.support import guide
from tests.test_client_guide import DEFAULT_ADDRESS

LAST_RELEASE = "14ad90ec41dda0ee86f31dc4454fe3cf32ffe6af"


@pytest.fixture(scope="module")
def released(tmp_path_factory):
    folder = tmp_path_factory.mktemp("released")
    command = ["git", "-C", INSTALLATION, "archive", LAST_RELEASE, "client", "docs", "examples"]
    subprocess.run(["tar", "-x", "-C", folder], input=subprocess.check_output(command), check=True)
    return folder


@pytest.fixture(params=["its client", "today's client"])
def run(request, released, tmp_path):
    source = released if request.param == "its client" else INSTALLATION
    options = {"cwd": tmp_path, "env": {"PYTHONPATH": str(source / "client")}, "timeout": 180}
    return lambda *words: subprocess.check_output([sys.executable, *words], text=True, **options)


def test_its_guide(released, run, live):
    program = guide.program("python", released / "docs/client-guide.md")

    printed = run("-c", program.replace(DEFAULT_ADDRESS, live.url) + "\nprint('Done')")

    assert printed.endswith("Done\n")


def test_its_player(released, run, live):
    assert run(released / "examples/play.py", live.url).count("  wins") == 1


def test_its_bot(released, run, live):
    printed = run(released / "examples/bot.py", "--url", live.url, "--matches=4")

    assert " of 4 against Smart." in printed
