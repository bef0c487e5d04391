"""The document and the guide list every problem code, and no other."""

import ast

from api.schema.problems import CODES
from finalcard.engine.refusals import REFUSAL_CODES
from finalcard.players import sanctions
from finalcard.stack.folder import INSTALLATION
from tests.support import guide

LISTED = {(status, code) for status, codes in CODES.items() for code in codes}
# What makes a problem: its status (None if that is its first argument), and where its code goes.
MAKERS = {"Problem": (None, 1), "Refusal": (409, 0), "conflict": (409, 0), "forbidden": (403, 1)}
# The files in which a code is not written out in the call, with the codes that they add.
INDIRECT = {
    "finalcard/common/problems.py": {(403, "forbidden")},
    "finalcard/matches/playing.py": {(409, code) for code in REFUSAL_CODES},
    "finalcard/players/sanctions.py": {(403, code) for code in sanctions.CODES.values()},
    "replays/what_if.py": {(409, code) for code in REFUSAL_CODES},
}
NOT_THE_API = (  # only staff's pages
    *(f"desk/sanctions/{name}.py" for name in ("acts", "names")),
    *("desk/cases/rulings.py", "desk/batches/running.py", "desk/shared/freshness.py"),
    *("desk/cheating/views.py", "finalcard/matches/settling.py"),
)


def problems_made_in(path):
    for call in ast.walk(ast.parse(path.read_text("utf-8"))):
        if not isinstance(call, ast.Call):
            continue
        if maker := MAKERS.get(getattr(call.func, "attr", None) or getattr(call.func, "id", None)):
            status, place = maker
            named = [keyword.value for keyword in call.keywords if keyword.arg == "code"]
            for code in (*call.args[place : place + 1], *named):
                is_written_out = isinstance(code, ast.Constant)
                yield (status or call.args[0].value, code.value) if is_written_out else None


def test_the_list_has_exactly_the_codes_that_the_source_uses():
    used = set().union(*INDIRECT.values())
    for package in ("api", "bots_worker", "desk", "finalcard", "replays"):
        for path in (INSTALLATION / package).rglob("*.py"):
            name = path.relative_to(INSTALLATION).as_posix()
            made = set() if name.startswith(NOT_THE_API) else set(problems_made_in(path))
            assert None not in made or name in INDIRECT, f"Add the codes of {name} to INDIRECT."
            used |= made - {None}

    assert used == LISTED, "Change CODES in api/schema/problems.py."


def test_the_guide_says_what_to_do_about_each():
    rows = [line for line in guide.GUIDE.read_text("utf-8").splitlines() if line.startswith("| ")]
    cells = [row.split(" | ")[:2] for row in rows]

    def is_explained(status, code):
        return any(str(status) in statuses and f"`{code}`" in codes for statuses, codes in cells)

    assert [problem for problem in LISTED if not is_explained(*problem)] == []
