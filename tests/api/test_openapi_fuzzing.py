"""Schemathesis sends every operation good and bad input; no answer may stray from the document.

FINALCARD_FUZZ_EXAMPLES sets how many examples of each kind an operation gets.
"""

import os
from datetime import timedelta
from itertools import product
from types import SimpleNamespace
from unittest import mock

import pytest
import schemathesis
from django.db import connection, transaction
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st
from jsonschema import Draft202012Validator
from schemathesis import GenerationMode
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi import checks

from api.shared.holding import EVENT_STREAM
from desk.models import Report
from finalcard.common import clock
from finalcard.daily import attempts, days
from finalcard.wsgi import application
from tests.api import test_oauth
from tests.api.test_reports import rule
from tests.push.browsers import Browser
from tests.ratings.tables import pool_match
from tests.records.tables import finish, id_of, sign_up
from tests.support.apps import AppApi
from tests.support.client import BOT, HUMAN, Api, _messages, ok
from tests.support.jobs import run_jobs
from tests.support.matches import QUICK_DECK, play_to_the_end, seat_together, work
from tests.support.rooms import open_room, say, start
from tests.tournaments.leagues import League

EXAMPLES = int(os.environ.get("FINALCARD_FUZZ_EXAMPLES", "3"))
CHECKS = [
    not_a_server_error,
    checks.status_code_conformance,
    checks.content_type_conformance,
    checks.response_headers_conformance,
]
PASSWORD = "a long and unusual password"


class World:
    """A player with one of everything, and a body that works for each operation that needs one."""

    def __init__(self, api):
        account = {"username": "ada", "password": PASSWORD}
        self.ada = ada = Api(**ok(api.post("/accounts", json=account), 201))
        bob = api.guest("Bob")
        ranked = ada.start(ruleset="ono", seats=[HUMAN, BOT])
        play_to_the_end(ranked, ada)
        one_round = {"seats": [HUMAN, BOT], "options": {"target_score": 0}}
        ended = ada.start(**one_round, deck=QUICK_DECK)
        play_to_the_end(ended, ada)
        shared = seat_together(ada, bob, bots=1, deck=QUICK_DECK, jump_in=True, turn_seconds=15)
        waiting = seat_together(bob, ada, deck=QUICK_DECK)
        pass_and_play = ada.start(seats=[HUMAN, HUMAN], deck=QUICK_DECK)
        bots_alone = bob.start(ruleset="ono", seats=[BOT] * 2, seed="22" * 32)
        work(bots_alone)
        finish(pool_match(ada, bob))
        pool_match(bob, ada)
        lobby, busy = open_room(ada, bob), open_room(bob, ada)
        say(bob, lobby, "Hello")
        start(bob, busy)
        reason = {"seq": 2, "reason": "The deal looks odd."}
        dispute = ok(ada.post(f"/matches/{ended['id']}/disputes", json=reason), 201)
        report = {"match": ended["id"], "reason": "The deal looks odd."}
        reported = ok(ada.post("/reports", json=report), 201)
        voided = ada.start()
        spoilt = ok(ada.post(f"/matches/{voided['id']}/disputes", json=reason), 201)
        rule(Report.objects.get(id=spoilt["id"]).case_id, "voided")
        daily, today = ok(ada.post("/daily/today/matches"), 201), clock.now().date()
        with mock.patch.object(days, "TARGET_SCORE", 1):
            yesterday = today - timedelta(days=1)
            with clock.stopped_at(clock.now() - timedelta(days=1)):  # a field of two
                for player in (bob, ada):
                    past = {"id": str(attempts.start(id_of(player), yesterday, 0).match.id)}
                    finish(past)
        ok(ada.get(f"/daily/{yesterday}/analysis"), 202)
        ok(ada.get(f"/matches/{past['id']}/skill"), 202)
        ok(ada.get(f"/matches/{ended['id']}/review"), 202)
        run_jobs()
        export = ada.read(f"/matches/{ended['id']}/export")
        self.app = AppApi.create(webhook="http://127.0.0.1:9/never-sent")
        self.app.acting_for("cy")
        seated = {"seats": [{"player": "cy"}, BOT], "metadata": {"round": 1}}
        ok(self.app.post("/app/matches", json=seated), 201)
        claim = {"secret": ok(self.app.post("/app/players/cy/claim"), 201)["url"].split("/")[-1]}
        authorization = {"query": test_oauth.encoded(test_oauth.ASKED)}
        matches = (shared, ended, pass_and_play, bots_alone, daily, past, waiting)

        league = League(ada, bob, bots=["smart"], matches=1, start=False)
        leagues = [league, League(ada, ada, bots=["smart"], matches=1, listed=True)]
        leagues[1].play_out()
        leagues.append(League(ada, ada, bots=["smart"], joining={"check_in": True}))

        self.values = {
            ("tournaments", "id"): [str(each.id) for each in leagues],
            ("tournaments", "entrant"): [league.lines()["Bob"]["entrant"]],
            ("matches", "id"): [m["id"] for m in matches],
            ("me", "id"): [*(m["id"] for m in matches), bob.player["id"]],
            ("app", "ref"): ["cy", "di"],
            ("app", "id"): [self.app.read("/app/deliveries")["results"][0]["id"]],
            ("disputes", "id"): [dispute["id"]],
            ("reports", "id"): [reported["id"]],
            ("rooms", "code"): [room.rsplit("/", 1)[1] for room in (lobby, busy)],
            ("pools", "id"): ["duel", "four"],
            ("rooms", "player"): [bob.player["id"], ada.player["id"]],
            ("players", "player"): ["ada", ada.player["id"]],
            ("tokens", "id"): [ada.read("/tokens")["results"][0]["id"]],
            ("daily", "date"): ["today", str(today), str(yesterday)],
        }
        self.bodies = {
            "send_command": {"type": "draw", "seat": 0},
            "raise_dispute": reason | {"seq": 1},
            "create_report": report,
            "mark_rulings_read": {"through": 1},
            "mark_match_seen": {"version": 1},
            "mark_room_seen": {"seq": 1},
            "mark_endings_seen": {"until": clock.stamp(clock.now())},
            "create_appeal": {"match": voided["id"], "reason": "It was fair."},
            "create_token": {"name": "Scoreboard", "scope": "read"},
            "create_app_match": seated,
            "look_up_claim": claim,
            "claim_player": claim | account | {"username": "cyril"},
            "read_authorization_request": authorization,
            "give_consent": authorization,
            "create_branch": {"at": 5},
            "what_if": {"at": 5},
            "sign_up": account | {"username": "grace"},
            "sign_in": account,
            "change_password": {"current_password": PASSWORD, "new_password": PASSWORD.upper()},
            "add_room_entropy": {"commitment": ada.read(lobby)["commitment"], "entropy": "5a" * 32},
            "invite_to_room": {"player": sign_up(api, "hopper").player["id"]},
            "subscribe_to_push": Browser(SimpleNamespace(url="http://localhost:9/")).subscription,
            "send_chat": {"text": "Hello"},
            "verify_export": export,
            "replay_export": export,
        }

    def paths(self, operation):
        """Every way to fill in the operation's path with things that exist."""
        resource = operation.path.split("/")[3]
        names = [parameter.name for parameter in operation.path_parameters]
        choices = product(*(self.values[resource, name] for name in names))
        return [dict(zip(names, choice, strict=True)) for choice in choices]

    def send(self, case, signed_in=True):
        """Checks the answer and undoes the request, which may have erased the player."""
        caller = self.app if case.operation.path.startswith("/api/v1/app/") else self.ada
        headers = {"Authorization": f"Bearer {caller.token}" if signed_in else ""}
        headers["Accept-Encoding"] = "identity"  # the in-process client cannot unzip
        with transaction.atomic():
            response = case.call(headers=headers)
            if not transaction.get_rollback():
                connection.check_constraints()  # as the commit would
            transaction.set_rollback(True)
        if response.headers.get("content-type") == [EVENT_STREAM]:
            case.validate_response(response, checks=CHECKS)
            validate_messages(case.operation, response.text)
        else:
            case.validate_response(response, checks=[*CHECKS, checks.response_schema_conformance])
        return response.status_code


def validate_messages(operation, text):
    """Schemathesis knows nothing of `x-messages`, which types a stream."""
    kinds = operation.definition.raw["responses"]["200"]["content"][EVENT_STREAM]["x-messages"]
    components = {"components": operation.schema.raw_schema["components"]}
    found = list(_messages(text.split("\n")))
    for message in found[:1] + found[-2:]:  # the types of events have a test of their own
        Draft202012Validator(kinds[message["event"]] | components).validate(message["data"])


@pytest.fixture
def world(api, monkeypatch):
    monkeypatch.setattr("replays.review.MAX_DEALS", 24)  # only a review's shape matters here
    return World(api)


@pytest.fixture(scope="module")
def operations():
    return [
        found.ok()
        for found in schemathesis.openapi.from_wsgi(
            "/api/schema?exact=true", application
        ).get_all_operations()
    ]


def test_every_operation_can_succeed_and_then_answers_as_documented(world, operations):
    never_succeeded = {}
    for operation in operations:
        name = operation.definition.raw["operationId"]
        body = {"body": world.bodies[name]} if name in world.bodies else {}
        body |= {"query": {"old": 0}} if name == "get_ledger_consistency" else {}
        statuses = {
            world.send(operation.Case(path_parameters=path, **body), signed_in=name != "sign_up")
            for path in world.paths(operation)
        }
        if min(statuses) >= 300:
            never_succeeded[name] = statuses

    assert len(operations) > 40
    assert never_succeeded == {}


@pytest.mark.parametrize("mode", GenerationMode, ids=lambda mode: mode.value)
def test_no_input_gets_a_server_error_or_an_undocumented_answer(world, operations, mode):
    failures = []
    for operation in operations:
        try:
            fuzz(world, operation, mode)
        except (Exception, BaseExceptionGroup) as failure:
            failure.add_note(operation.label)
            failures.append(failure)

    if failures:
        raise BaseExceptionGroup("Operations that strayed from the document", failures)


def fuzz(world, operation, mode):
    if mode.is_negative and not [*operation.iter_parameters(), *operation.body]:
        return  # it takes no input to get wrong

    @settings(
        max_examples=EXAMPLES,
        derandomize=True,
        database=None,
        deadline=None,
        phases=[Phase.generate],
        suppress_health_check=list(HealthCheck),
    )
    @given(operation.as_strategy(mode), st.randoms(use_true_random=True))
    def send(case, chance):
        if chance.random() < 0.85:
            case.path_parameters = chance.choice(world.paths(operation))
        if case.query and chance.random() < 0.85:  # a made-up one ends the request at once
            case.query = {k: v for k, v in case.query.items() if k not in ("ticket", "cursor")}
        world.send(case, signed_in=chance.random() < 0.9)

    send()
