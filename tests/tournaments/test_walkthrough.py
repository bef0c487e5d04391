"""docs/walkthroughs/bot.md, followed as it is written."""

import re
import shlex
import subprocess
import sys
from pathlib import Path

from tests.support import guide

ROOT = Path(__file__).parents[2]
DEFAULT_ADDRESS = "http://127.0.0.1:8000"


def test_a_ten_line_bot_goes_through_the_arena_to_a_tournament_with_a_crash(live, tmp_path):
    page = ROOT / "docs/walkthroughs/bot.md"
    bot, once, *contest = (code for language, code in guide.blocks(page) if language == "python")
    program = "\n".join(contest)
    assert (len(bot.splitlines()), program.count(DEFAULT_ADDRESS)) == (10, 1)
    (tmp_path / "mybot.py").write_text(bot)
    (tmp_path / "once.py").write_text(once)
    (tmp_path / "contest.py").write_text(program.replace(DEFAULT_ADDRESS, live.url))
    _run, manage, *arena = shlex.split(guide.program("sh", page))

    def run(*command):
        ran = subprocess.run(
            [sys.executable, *command], cwd=tmp_path, capture_output=True, text=True, timeout=180
        )
        assert ran.returncode == 0, ran.stderr
        return ran.stdout

    assert run("once.py") in ("It was a win\n", "It was a loss\n")
    assert re.search(r"mybot:bot +\d+ +200 .*% to .*%", run(ROOT / manage, *arena))
    assert "The leaders cannot be told apart" in run("contest.py")
