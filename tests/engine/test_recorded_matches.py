"""Logs recorded under rules version 1. No release may change how they fold or are decided.

Each file is a line with the seed and the final table, then a line for each event. Never record one
again to make a test pass: a changed rule needs a new rules version, and a new file beside these.
"""

import json
from pathlib import Path

import pytest

from finalcard.engine import calling, debts
from finalcard.engine.commands import stored_command
from finalcard.engine.decide import decide, start
from finalcard.engine.events import Event, by_command
from finalcard.engine.evolve import fold
from finalcard.engine.setup import Setup
from finalcard.engine.state import State

RECORDINGS = sorted((Path(__file__).parent / "recorded").glob("*.jsonl"))


@pytest.fixture(params=RECORDINGS, ids=lambda path: path.stem)
def recording(request):
    ending, *events = map(json.loads, request.param.read_text().splitlines())
    return bytes.fromhex(ending.pop("seed")), [Event(*event) for event in events], ending


def test_there_is_a_recording_of_each_rule_set():
    assert {path.stem for path in RECORDINGS} >= {"final_card", "ono", "scuffed"}


def test_every_command_is_decided_as_it_was(recording):
    seed, log, _ending = recording
    opening, *commands = by_command(log)
    events, state = start(Setup.from_data(opening[0].data), seed)
    assert events == opening
    for stored in commands:
        events, state = decide(state, stored_command(stored[0].data))
        assert events == stored


def test_the_log_folds_as_it_did_even_after_rules_change(recording, monkeypatch):
    monkeypatch.setattr(calling, "CATCH_PENALTY", 5)
    monkeypatch.setitem(debts.CARDS_OWED, "draw2", 3)
    seed, log, ending = recording
    state = fold(State(seed), log)
    assert json.loads(json.dumps({name: getattr(state, name) for name in ending})) == ending
