"""Every read of a log goes through `matches/log.py`, so that its storage can change."""

import re
from pathlib import Path

ROOT = Path(__file__).parents[2]
PACKAGES = ("api", "bots_worker", "desk", "finalcard", "lab", "replays")
NAMES_IT = re.compile(
    r"matches_(event|packedlog)\b|\bEvent\.objects|matches\.models import (\([^)]*|.*)\bEvent\b"
    r"|get_model\(.*\b[Ee]vent\b"
)


def test_no_other_module_names_the_table_or_its_model():
    naming = {
        path.relative_to(ROOT).as_posix()
        for package in PACKAGES
        for path in (ROOT / package).rglob("*.py")
        if "migrations" not in path.parts and NAMES_IT.search(path.read_text())
    }

    assert naming == {
        "finalcard/matches/log.py",
        "finalcard/matches/appending.py",  # the one writer
        "finalcard/common/db.py",  # asks only which disk the table is on
        "lab/bench/storage.py",  # and this how large it is
    }
