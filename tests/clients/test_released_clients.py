"""Clients written or generated against release 1.0.0 work with today's service.

`released/` has that release's document, guide and example, as they were.
"""

import json
import subprocess
import sys
from copy import deepcopy
from pathlib import Path

import pytest

from tests.api import test_openapi
from tests.api.test_openapi import generated  # noqa: F401 (it generates from our `document`)
from tests.clients.compatibility import Comparison
from tests.support import guide
from tests.test_client_guide import BAD_CONNECTION, DEFAULT_ADDRESS

RELEASED = Path(__file__).with_name("released")


@pytest.fixture(scope="module")
def document():
    return json.loads((RELEASED / "openapi.json").read_text("utf-8"))


def test_todays_document_only_adds_to_the_released_one(document, todays_document):
    assert list(Comparison(document, todays_document).breaks()) == []


@pytest.mark.parametrize(
    ("schema", "change", "found"),
    [
        ("Status", lambda it: it["enum"].append("paused"), "Status may now be ['paused']"),
        ("Card", lambda it: it["enum"].remove("wild"), "Card refuses ['wild']"),
        ("View", lambda it: it["required"].remove("top"), "View.top may now be left out"),
        ("NewRoom", lambda it: it.update(required=["size"]), "NewRoom.size is now required"),
        ("NewRoom", lambda it: it["properties"].pop("size"), "NewRoom.size has gone"),
        ("NewRoom", lambda it: it["properties"]["size"].update(maximum=9), "a tighter maximum"),
        ("Room", lambda it: it["properties"]["size"].update(type="null"), "size may now be null"),
        (
            "Event",
            lambda it: it["oneOf"].append({"$ref": "#/components/schemas/Key"}),
            "may now be Key",
        ),
    ],
)
def test_and_a_change_that_breaks_them_is_found(document, schema, change, found):
    changed = deepcopy(document)
    change(changed["components"]["schemas"][schema])

    breaks = list(Comparison(document, changed).breaks())

    assert breaks
    assert all(found in each for each in breaks), breaks


def test_a_client_generated_from_the_released_document_plays(generated, live):  # noqa: F811
    test_openapi.test_a_client_generated_from_it_plays_a_match(generated, live)


def test_the_released_guides_program_runs_on_a_bad_connection(live):
    program = guide.program("python", RELEASED / "client-guide.md")

    ran = run("-c", BAD_CONNECTION + program.replace(DEFAULT_ADDRESS, live.url))

    assert ran.split() == ["cut", "lost"]


def test_the_released_example_plays(live, tmp_path):
    printed = run(RELEASED / "play.py", live.url, tmp_path / "match.json")

    assert printed.count("  wins") == 1


def run(*arguments):
    ran = subprocess.run(
        [sys.executable, *arguments], capture_output=True, text=True, timeout=180, env={}
    )
    assert ran.returncode == 0, ran.stderr
    return ran.stdout
