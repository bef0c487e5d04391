"""Trying other moves in an open match."""

import json
from datetime import timedelta
from pathlib import Path
from random import Random

import pytest
import time_machine
from django.db import connection
from django.test.utils import CaptureQueriesContext

from finalcard.common import clock, limits
from finalcard.engine import events as ev
from finalcard.engine.commands import Command, stored_command
from finalcard.engine.evolve import fold
from finalcard.engine.state import State
from finalcard.ledger import entering
from finalcard.matches import playing
from finalcard.matches.chain import NO_HASH, Entry
from finalcard.matches.compact import compacting
from replays import what_if
from replays.lines import Line, Tried
from tests.records.tables import finish, id_of, order, play, table
from tests.support.client import HUMAN, ok, problem
from tests.support.replays import assert_shape, eventful_match, every_event

RELEASED = sorted(Path(__file__).parents[1].glob("releases/1.*/[bfos]*.json"))
DRAW = {"type": "draw"}


def ask(client, match, at, *moves, seat=0, **options):
    body = {"at": at, "seat": seat, "moves": moves}
    return client.post(f"/matches/{match['id']}/what-if", json=body, **options)


def events_of(answer):
    return [step["event"] for step in answer["steps"]]


def own_moves(events, seat):
    """Each with the position before it, as an entry of `legal` would give it."""
    for event in events:
        command = event["data"].get("command", {})
        if command.get("seat") == seat and command["type"] in ("play", "draw", "pass", "challenge"):
            yield event["seq"] - 1, {k: v for k, v in command.items() if k not in ("seat", "call")}


@pytest.fixture
def ended(ada):
    match = table(ada, None, None, ruleset="final_card", target_score=0, draw_when_able=True)
    finish(match)
    return match


@pytest.mark.parametrize("seat", [0, 1, 2])
def test_repeating_a_rounds_real_moves_gives_its_real_events(api, ada, seat, monkeypatch):
    """The match has people, a stand-in, the timer, jump-ins, late calls and a reshuffle."""
    match = eventful_match(ada, api.guest("Sam"))
    if seat:
        monkeypatch.setattr(what_if, "USUAL_REACH", 30 * seat)  # as if its rounds were very long
        entering.catch_up()
        finish(match)
        assert compacting.compact(id_of(match))
    events = every_event(api, match, seat=seat)
    for played in api.read(f"/matches/{match['id']}/rounds")["results"][:3]:
        first, last = played["first_seq"], played["last_seq"]
        points, moves = zip(*own_moves(events[first:last], seat), strict=True)
        whole = ok(ask(api, match, points[0], *moves, seat=seat))
        assert events_of(whole) == events[points[0] : whole["view"]["version"]]
        assert last <= whole["view"]["version"] == whole["real_through"] <= last + 1
        assert whole["view"]["legal"] == []
        one = ok(ask(api, match, points[0], moves[0], seat=seat))
        real = api.read(f"/matches/{match['id']}/replay?seat={seat}&at={one['view']['version']}")
        assert one["view"] == real
        assert moves[1] in real["legal"]


@pytest.mark.parametrize("path", RELEASED, ids=lambda path: f"{path.parent.name}-{path.stem}")
def test_each_move_of_a_released_match_or_branch_repeats_itself(path):
    export = json.loads(path.read_text())
    log = [Entry(e["seq"], e["type"], e["at"], e["data"], e["hash"]) for e in export["events"]]
    opening, *groups = ev.by_command(log)
    state = fold(State(bytes.fromhex(export["seed"])), opening)
    for group in groups[:150]:
        at, command = state.version, stored_command(group[0].data)
        if isinstance(command, Command):
            line = Line(state, command.seat, log[:at], log[at : at + 200])
            line.make(Tried(command.move))
            line.answer(100)
            assert (line.real[0], line.imagined) == (group[0], [])
            assert line.real == log[at : at + len(line)]
        state = fold(state, group)


def test_another_move_is_answered_as_a_branch_would_answer_it(api, ada, ended):
    at = next(at for at, move in own_moves(every_event(api, ended), 0) if move != DRAW)
    moves, answer = [], {"view": {"legal": [DRAW]}}
    while answer["view"]["legal"]:
        moves.append(answer["view"]["legal"][0])
        with CaptureQueriesContext(connection) as sent:
            answer = ok(ask(api, ended, at, *moves))
        assert all(query["sql"].split()[0] == "SELECT" for query in sent)
    assert_shape("WhatIf", answer)
    assert (answer["real_through"], answer["view"]["hash"]) == (at, NO_HASH)
    assert [seat["hand"] is None for seat in answer["view"]["seats"]] == [False, True, True]
    assert answer["made_at"] == [at for at, _move in own_moves(events_of(answer), 0)]
    refused = problem(ask(api, ended, at, *moves, DRAW), 400, "invalid")
    assert list(refused["errors"]) == [f"moves.{len(moves)}"]

    body = {"at": at, "seat": 0, "bot_delay_ms": 0}
    branch = ok(ada.post(f"/matches/{ended['id']}/branches", json=body), 201)
    for move in moves:
        ok(ada.post(f"/matches/{branch['id']}/commands", json=move | {"call": True}))
        play(branch, until=lambda state: state.turn == 0)
    played = every_event(api, branch, seat=0)[at + 1 :]  # after its `seat_taken`
    assert [(e["type"], e["data"]) for e in events_of(answer)] == [
        (e["type"], e["data"]) for e in played
    ]


def test_any_offered_moves_reach_the_end_of_the_round_from_any_point(api, ada):
    match, random = eventful_match(ada, api.guest("Sam")), Random(0)
    playing.void(id_of(match))
    for at in (4, *random.sample(range(5, 300), 2)):
        seat, moves, told = random.randrange(3), [], []
        while (answer := ok(ask(api, match, at, *moves, seat=seat)))["view"]["legal"]:
            assert events_of(answer)[: len(told)] == told
            view, told = answer["view"], events_of(answer)
            declining = [{"type": "pass"}] * (view["turn"] != seat)
            moves.append(random.choice(view["legal"][:2] + declining))
        assert "round_ended" in [event["type"] for event in events_of(answer)[-2:]]
        assert answer["view"]["deadline"] is None or answer["real_through"] > answer["made_at"][-1]


def test_a_line_goes_on_where_its_player_resigned(api, ada):
    match = table(ada, None)
    at = play(match, until=lambda state: state.turn == 0).version
    order(match, "leave", 0, "resigned", by="player")
    [move, *_others] = ok(ask(api, match, at))["view"]["legal"]
    view = ok(ask(api, match, at, move))["view"]
    assert (view["status"], bool(view["legal"])) == ("playing", True)
    assert list(problem(ask(api, match, at + 1), 400, "invalid")["errors"]) == ["at"]


def test_nothing_is_told_of_a_match_that_is_not_open(api, ada, ended):
    running = ada.start(seats=[HUMAN, HUMAN])
    branch = ok(ada.post(f"/matches/{ended['id']}/branches", json={"at": 5}), 201)
    daily = ok(ada.post("/daily/today/matches"), 201)
    playing.void(id_of(daily))  # it has ended, but its day has not
    practice = ok(ada.post("/daily/today/matches"), 201)
    for match in (running, branch, daily, practice):
        card = {"type": "play", "card": "gold-5"}
        answers = [
            ask(client, match, at, *moves, seat=seat)
            for client in (api, ada)
            for at, seat, moves in ((3, 0, []), (3, 1, [card]), (3, 9, [DRAW]), (9999, 0, [DRAW]))
        ]
        problem(answers[0], 403, "sealed" if match["daily"] else "forbidden")
        assert {answer.content for answer in answers} == {answers[0].content}
    with time_machine.travel(clock.now() + timedelta(days=1)):
        ok(ask(api, daily, 1))


def test_bad_lines_are_refused_by_name(api, ended, settings, monkeypatch):
    at, _move = next(own_moves(every_event(api, ended), 0))
    view = ok(ask(api, ended, at))["view"]
    absent = next(c for c in ("gold-5", "gold-6", "gold-7") if c not in view["seats"][0]["hand"])
    refused = problem(
        ask(api, ended, at, {"type": "play", "card": absent}), 409, "card_not_in_hand"
    )
    assert refused["legal"] == view["legal"]
    for field, answer in (
        ("at", ask(api, ended, 99_999)),
        ("seat", ask(api, ended, at, seat=3)),
        ("moves", ask(api, ended, at, *[DRAW] * (what_if.MOST_MOVES + 1))),
        ("moves.0.seat", ask(api, ended, at, DRAW | {"seat": 1})),
        ("moves.0.card", ask(api, ended, at, {"type": "play"})),
    ):
        assert list(problem(answer, 400, "invalid")["errors"]) == [field]
    monkeypatch.setattr(what_if, "MOST_EVENTS", 0)
    assert list(problem(ask(api, ended, at, DRAW), 400, "invalid")["errors"]) == ["moves"]
    settings.THROTTLE = True
    monkeypatch.setattr(limits, "WHAT_IFS", limits.Rate("what-ifs", 1, 60))
    ok(ask(api, ended, at))
    problem(ask(api, ended, at), 429, "throttled")
