"""Each event is declared once. The docs and mypy are held to that declaration."""

import re
import subprocess
import sys
from pathlib import Path
from typing import get_args

import pytest

from finalcard.engine import events as ev
from finalcard.engine import evolve
from finalcard.engine.declaring import Between, Shown, fields_of

ROOT = Path(__file__).parents[2]
EMPHASIS = {Shown.ALWAYS: "", Shown.WITH_HAND: "*", Shown.BY_SEAT: "*", None: "**"}

# A module of the engine, its text, that text with a slip, and what mypy must say of it.
SLIPS = [
    ("playing", "jump_in=seat", "jumpin=seat", 'Unexpected keyword argument "jumpin"'),
    ("calling", ", catcher=command.seat", "", 'Missing named argument "catcher"'),
    ("decide", "passes=passes", "passes=str(passes)", 'Argument "passes"'),
    ("dealing", '"starter")', '"startre")', "Literal['startre']"),
    ("evolve", 'data["debt"]', 'data["dept"]', '"DebtRaised" has no key "dept"'),
    ("evolve", "on(ev.TURN_PASSED)", "on(ev.DEBT_SETTLED)", "Callable[[State, TurnPassed], None]"),
    ("visibility", '"draw_pile":', '"drawpile":', 'Extra key "drawpile"'),
]


def documented():
    """By type: the words about it, and its fields with their emphasis."""
    rows = re.findall(
        r"^\| `(\w+)` \| (.*) \| (.*) \|$", (ROOT / "docs/events.md").read_text(), re.M
    )
    return {kind: (words, sorted(fields.split(", "))) for kind, words, fields in rows}


def test_the_docs_give_every_field_and_who_sees_it():
    declared = {
        kind: sorted(
            "{0}{1}{0}".format(EMPHASIS[field.mark(Shown)], name)
            for name, field in fields_of(shape)
        )
        for kind, shape in ev.SHAPES.items()
    }

    assert {kind: fields for kind, (_words, fields) in documented().items()} == declared


def test_the_docs_give_every_reason():
    reasons = [
        (kind, reason)
        for kind, shape in ev.SHAPES.items()
        for name, field in fields_of(shape)
        if name == "reason"
        for reason in get_args(field.hint)
    ]
    docs = documented()

    assert ("seat_left", "absent") in reasons
    assert [(kind, why) for kind, why in reasons if f"`{why}`" not in docs[kind][0]] == []


def test_every_declared_event_can_be_folded():
    assert evolve._CHANGES.keys() == ev.SHAPES.keys()


def test_an_event_is_read_only_as_its_own_kind():
    skipped = ev.Event(ev.TURN_SKIPPED, {"seat": 1})

    assert ev.read(skipped, ev.TURN_SKIPPED) == ev.data_of(skipped, ev.TURN_SKIPPED) == {"seat": 1}
    assert ev.read(skipped, ev.SEAT_RETURNED) is None
    with pytest.raises(ValueError, match="Expected seat_returned, not turn_skipped"):
        ev.data_of(skipped, ev.SEAT_RETURNED)


@pytest.mark.parametrize(
    ("allowed", "words", "inside"),
    [
        (Between(2, 3), "2 to 3", [2, 3]),
        (Between(1, 3, zero="off"), "0 (off) to 3", [0, 1, 2, 3]),
        (Between(2, 3, zero="off"), "0 (off), or 2 to 3", [0, 2, 3]),
    ],
)
def test_a_range_says_what_it_allows(allowed, words, inside):
    assert (str(allowed), [n for n in range(-1, 5) if n in allowed]) == (words, inside)


def test_mypy_catches_a_slip_in_decide_evolve_or_the_view(tmp_path):
    engine = tmp_path / "finalcard/engine"
    engine.mkdir(parents=True)
    (engine.parent / "__init__.py").touch()
    for path in (ROOT / "finalcard/engine").glob("*.py"):
        text = path.read_text()
        for module, right, wrong, _error in SLIPS:
            if module == path.stem:
                assert text.count(right) == 1, right
                text = text.replace(right, wrong)
        (engine / path.name).write_text(text)

    mypy = [sys.executable, "-m", "mypy", "--config-file=", "--cache-dir=/dev/null", "finalcard"]
    errors = subprocess.run(mypy, cwd=tmp_path, capture_output=True, text=True).stdout

    for module, _right, _wrong, error in SLIPS:
        assert re.search(rf"/{module}\.py:\d+: error: .*{re.escape(error)}", errors), errors
    assert set(re.findall(r"(\w+)\.py:\d+: error", errors)) == {slip[0] for slip in SLIPS}
