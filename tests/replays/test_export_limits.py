"""The export reader under a cap on memory: the heaviest match fits, and no file bursts it."""

import json
import subprocess
import sys
from random import Random

import pytest

from finalcard.common import limits
from finalcard.engine.commands import Command
from finalcard.engine.decide import decide, start
from finalcard.engine.legal import legal
from finalcard.engine.setup import Setup
from finalcard.matches import chain
from replays import export

CAP_BYTES = 512 * 1024 * 1024  # of address space, beyond what the process has once it has started
FULL = limits.EXPORT_BYTES - 1000
HEAD = {"format": export.FORMAT, "match": "m", "seed": "0" * 64}
HEAD |= {"public_key": "0" * 64, "signature": "0" * 128}

READER = f"""
import django, psutil, resource, sys
django.setup()
from replays import export
cap = psutil.Process().memory_info().vms + {CAP_BYTES}
resource.setrlimit(resource.RLIMIT_AS, (cap, cap))
while size := sys.stdin.buffer.readline():
    try:
        print(len(export.read(sys.stdin.buffer.read(int(size))).events), "events", flush=True)
    except (export.Unreadable, MemoryError) as error:
        print(repr(error), flush=True)
"""

EMOJI = "\N{GAME DIE}".encode()
HOSTILE = {
    "nesting": (lambda: b"[" * FULL, "more values"),
    "nested objects": (lambda: b'{"a":' * 300_000, "nested"),
    "tiny arrays": (lambda: b"[" + b"[]," * (FULL // 3) + b"0]", "more values"),
    "keys": (lambda: b"{" + b'"a":0,' * 2_000_000 + b'"a":0}', "more values"),
    "digits": (lambda: b"9" * FULL, "too long"),
    "one string": (lambda: b'"' + EMOJI + b"a" * FULL + b'"', "too long"),
    "escapes": (lambda: b'"' + b'\\"' * (FULL // 2) + b'"', "backslashes"),
    "wide strings": (lambda: b"[" + b'"%s%s",' % (EMOJI, b"a" * 993) * 67_000 + b"0]", "`format`"),
    "short strings": (lambda: b"[" + b'"%s",' % (b"a" * 22) * 2_590_000 + b"0]", "`format`"),
}


@pytest.fixture(scope="module")
def read_under_the_cap():
    with subprocess.Popen(
        [sys.executable, "-c", READER],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        env={"DJANGO_SETTINGS_MODULE": "finalcard.settings"},
    ) as reader:

        def read(content):
            reader.stdin.writelines([b"%d\n" % len(content), content])
            reader.stdin.flush()
            return reader.stdout.readline().decode().strip()

        yield read


def heavy_events(count):
    """Ten seats keep the whole deck in their hands, and move them with every 7 and 0."""
    chance, seed = Random(1), bytes(32)
    options = {"target_score": 5000, "draw_when_able": True, "seven_zero": True}
    opening = start(Setup.of("scuffed", [None] * 10, options), seed)
    events, state = list(opening.events), opening.state
    while len(events) < 2 * count:  # the first half gathers the cards
        moves = legal(state, state.turn)
        moving = [move for move in moves if (move.card or "").endswith(("-7", "-0"))]
        waiting = [move for move in moves if move.type in ("draw", "pass")]
        stuck = state.passes >= state.seats - 1
        choices = moving or ([move for move in moves if move.card] if stuck else waiting) or moves
        decision = decide(state, Command(state.turn, chance.choice(choices)))
        events, state = events + decision.events, decision.state
    links = chain.chained(
        events[-count:], "m", seed, 40_000, chain.NO_HASH, "2030-01-01T00:00:00.000Z"
    )
    return [entry._asdict() for entry, _body in links]


def test_the_longest_match_is_read_even_when_it_is_heavy_and_re_indented(read_under_the_cap):
    events = heavy_events(1000)
    assert sum(event["type"].startswith("hands_") for event in events) > 150
    head, bracket, rest = json.dumps(HEAD | {"events": events}, indent=4).partition("[")
    listed = rest.removesuffix("\n    ]\n}")

    content = f"{head}{bracket}{','.join([listed] * 50)}]}}".encode()

    assert read_under_the_cap(content) == "50000 events"


@pytest.mark.parametrize("kind", HOSTILE)
def test_a_hostile_file_is_refused_with_its_cause(read_under_the_cap, kind):
    make, cause = HOSTILE[kind]

    answer = read_under_the_cap(make())

    assert answer.startswith("Unreadable")
    assert cause in answer
