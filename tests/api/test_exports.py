"""Matches in bulk, and the decisions in them."""

import gzip
import json
import re
import subprocess
import sys
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest
import time_machine

from finalcard.common import limits
from replays.decisions import Unreadable, decisions
from tests.records.tables import finish, play, table
from tests.support.client import BOT, HUMAN, ok, problem
from tests.support.matches import work

ROOT = Path(__file__).parents[2]
RELEASED = ROOT / "tests/releases/1.0.0/ono.json"


@pytest.fixture
def time():
    with time_machine.travel(datetime(2030, 1, 1, 12, tzinfo=UTC), tick=False) as traveller:
        yield traveller


def resigned(player, match):
    ok(player.post(f"/matches/{match['id']}/resign"))
    return match["id"]


def pages(client, path, **query):
    """The ids on each page."""
    found, response = [], client.get(path, params=query)
    while True:
        assert response.headers["Content-Type"] == "application/x-ndjson", response.text
        found.append([json.loads(line)["match"] for line in response.text.splitlines()])
        if "next" not in response.links:
            return found
        response = client.get(response.links["next"]["url"])


def test_it_is_also_plain_text_for_a_client_that_asks(ada):
    resigned(ada, ada.start())

    text = ada.get("/me/exports", headers={"Accept": "text/plain"})

    assert (text.headers["Content-Type"], text.text) == ("text/plain", ada.get("/me/exports").text)


def test_it_has_each_open_match_that_one_sat_at_or_made_once(api, ada, time):
    bo, wanted = api.guest("Bo"), []
    for start in (
        ada.start,
        lambda: ada.start(seats=[HUMAN, HUMAN]),
        lambda: ada.start(seats=[BOT, BOT]),
        lambda: table(ada, None),
    ):
        time.shift(1)
        wanted.insert(0, resigned(ada, start()))
    ada.start()
    resigned(bo, bo.start())
    sealed = resigned(ada, ok(ada.post("/daily/today/matches"), 201))

    assert pages(ada, "/me/exports", unknown="ignored") == [wanted]
    assert pages(ada, "/me/exports", limit=3) == [wanted[:3], wanted[3:]]
    for line in ada.get("/me/exports").text.splitlines():
        assert json.loads(line) == ada.read(f"/matches/{json.loads(line)['match']}/export")
    problem(api.get("/me/exports"), 401, "unauthenticated")
    time.shift(timedelta(hours=12))
    assert sealed in pages(ada, "/me/exports")[0]


def test_a_page_ends_at_its_size_and_matches_of_one_instant_are_all_reached(ada, time, monkeypatch):
    made = {resigned(ada, ada.start(seats=[seat, BOT])) for seat in (HUMAN, BOT) * 3}
    monkeypatch.setattr(limits, "EXPORTS_PAGE_BYTES", 1)

    assert pages(ada, "/me/exports") == [[match] for match in sorted(made)]


def test_nothing_to_export_is_an_empty_page(ada):
    assert pages(ada, "/me/exports") == [[]]
    assert list(decisions(ada.get("/me/exports").content)) == []


@pytest.mark.parametrize(
    ("query", "days"),
    [
        ({"since": "2030-01-02"}, [3, 2]),
        ({"until": "2030-01-02"}, [1]),
        ({"since": "2030-01-02T12:00:00Z", "until": "2030-01-03T12:00:00.000Z"}, [2]),
        ({"since": "2030-01-02T14:00:01+02:00"}, [3]),
        ({"since": " 2030-01-02 12:00:00.001z"}, [3]),
        ({"ruleset": "ONO"}, [3, 1]),
        ({"ruleset": "ono", "since": "2030-01-02", "until": ""}, [3]),
    ],
)
def test_the_history_and_the_exports_narrow_alike(ada, time, query, days):
    made = {}
    for day, ruleset in enumerate(("ono", "scuffed", "ono"), 1):
        made[day] = resigned(ada, ada.start(ruleset=ruleset))
        time.shift(timedelta(days=1))
    wanted = [made[day] for day in days]

    assert pages(ada, "/me/exports", **query, limit=1) == [[match] for match in wanted]
    assert [entry["id"] for entry in ada.read("/me/matches", **query)["results"]] == wanted


@pytest.mark.parametrize(
    "query",
    [
        {"since": "yesterday"},
        {"until": "2030-02-30"},
        {"since": "0001-01-01T00:00:00+23:00"},
        {"ruleset": "poker"},
        {"cursor": "x"},
    ],
)
def test_a_bad_filter_is_named(ada, query):
    for path in ("/me/exports", "/me/matches"):
        assert problem(ada.get(path, params=query), 400, "invalid")["errors"].keys() == query.keys()


@pytest.mark.parametrize(
    ("since", "cause"),
    [
        ("1901030400000", "A Unix time"),
        ("1901030400", "A Unix time"),
        ("19010304.5", "A Unix time"),
        ("2030-01-02-05:00", "It is a date, or a time"),
        ("2030-01-02T12:00:00 01:00", "Write a \\+ as %2B"),
        ("2030-W01", "It is a date, or a time"),
        ("01/02/2030", "It is a date, or a time"),
    ],
)
def test_a_time_is_never_read_as_another(ada, since, cause):
    for path in ("/me/exports", "/me/matches"):
        assert re.search(
            cause, problem(ada.get(path, params={"since": since}), 400, "invalid")["detail"]
        )


def test_what_is_new_includes_a_match_that_opened_late(ada, time):
    resigned(ada, ada.start())
    slow, daily = ada.start(), resigned(ada, ok(ada.post("/daily/today/matches"), 201))
    time.shift(timedelta(days=1))
    late = resigned(ada, slow)

    [page] = pages(ada, "/me/exports", opened_since="2030-01-01T13:00:00Z")
    assert sorted(page) == sorted([late, daily])


def test_a_day_opens_to_everybody_at_midnight(api, ada, time):
    bo = api.guest("Bo")
    ended = resigned(ada, ok(ada.post("/daily/today/matches"), 201))
    ok(bo.post("/daily/today/matches"), 201)

    for day in ("today", "2030-01-01"):
        problem(ada.get(f"/daily/{day}/exports"), 403, "sealed")
    problem(api.get("/daily/2030-01-02/exports"), 404, "not_found")
    time.shift(timedelta(hours=12))
    assert pages(api, "/daily/2030-01-01/exports") == [[ended]]
    assert pages(api, "/daily/2029-12-31/exports") == [[]]


def test_a_decision_is_what_the_player_was_shown_and_then_sent(ada):
    match, shown = ada.start(ruleset="ono", options={"seven_zero": True}), []
    while work(match) or (view := ada.view(match))["status"] == "playing":
        shown.append(view)
        ok(ada.move(match, view))

    found = list(decisions(ada.get("/me/exports").content))
    own = [decision for decision in found if decision.by == "player"]
    assert [decision.choice for decision in own] == [seen["legal"][0] for seen in shown]
    for decision, seen in zip(own, shown, strict=True):
        seats = [
            {name: seat[name] for name in part}
            for seat, part in zip(seen["seats"], decision.view["seats"], strict=True)
        ]
        assert decision.view == {name: seen[name] for name in decision.view} | {"seats": seats}
    for decision in found:
        hands = [n for n, seat in enumerate(decision.view["seats"]) if seat["hand"] is not None]
        assert (hands, decision.choice in decision.legal) == ([decision.seat], True)
        assert decision.won == (decision.seat in view["winners"])


def test_a_resigned_seats_bot_has_its_moves_and_a_branch_only_its_own(api, ada):
    match = table(ada, api.guest("Bo"), None)
    at = play(match, until=lambda state: state.turn_id > 6).version
    resigned(ada, match)
    finish(match)
    branch = ok(ada.post(f"/matches/{match['id']}/branches", json={"at": at}), 201)
    finish(branch)

    parent, child = (
        list(decisions(ada.read(f"/matches/{each['id']}/export"))) for each in (match, branch)
    )
    assert all(decision.choice in decision.legal for decision in parent)
    assert {decision.by for decision in parent if decision.seat == 0} == {"player", "bot"}
    assert (child[0].seq, child[0].view["turn_id"]) == (at + 2, 7)


def test_files_saved_the_ordinary_ways_read_alike():
    text = RELEASED.read_text()
    clean, line = list(decisions(RELEASED)), json.dumps(json.loads(text))

    assert clean
    for single in (text, f"\n{json.dumps(json.loads(text), indent=2)}", line):
        assert list(decisions(single.replace("\n", "\r\n").encode("utf-8-sig"))) == clean
    assert list(decisions(f"{line}\r\n\r\n{line}".encode("utf-16"))) == clean * 2


@pytest.mark.parametrize(
    ("spoil", "words"),
    [
        (lambda line: gzip.compress(line), "gzipped"),
        (lambda line: line + b"\n" + line[:500], "Line 2: The file is not JSON"),
        (lambda line: line[:500], "not JSON"),
        (lambda line: line.replace(b'"first": 0', b'"first": 1', 1), "does not verify. Event 2"),
        (lambda line: b'{"code": "sealed"}', "Line 1: This is not a match export"),
        (lambda line: b"\xff\xd8\xff\xe0 a picture", "not JSON"),
    ],
)
def test_what_cannot_be_trusted_is_refused_with_its_cause(spoil, words):
    line = json.dumps(json.loads(RELEASED.read_text())).encode()

    with pytest.raises(Unreadable, match=words):
        list(decisions(spoil(line)))


def test_the_documented_program_runs_with_no_settings(tmp_path):
    [program] = re.findall(r"```python\n(.*?)```", (ROOT / "docs/training.md").read_text(), re.S)
    (tmp_path / "matches.ndjson").write_text(json.dumps(json.loads(RELEASED.read_text())))

    ran = subprocess.run(
        [sys.executable, "-c", program],
        cwd=tmp_path,
        env={"PYTHONPATH": str(ROOT)},
        capture_output=True,
        text=True,
    )

    wanted = [each for each in decisions(RELEASED) if len(each.legal) > 1 and each.won]
    assert (ran.stderr, len(ran.stdout.splitlines())) == ("", len(wanted))
    assert wanted
