"""What holds for every route: problems, tokens, sizes, CORS and rate limits."""

import json
import uuid

import pytest
from django.db import OperationalError

from finalcard.common import limits
from finalcard.matches import snapshots
from finalcard.players.models import Token
from tests.support.client import Api, ok, problem


@pytest.mark.parametrize("path", ["/nothing", "/matches/7", f"/matches/{uuid.UUID(int=1)}/events"])
def test_what_is_not_there_is_a_404_problem(api, path):
    problem(api.get(path), 404, "not_found")


def test_a_wrong_method_is_a_405_problem_that_lists_the_right_ones(api):
    response = api.delete("/matches")

    problem(response, 405, "method_not_allowed")
    assert response.headers["Allow"] == "POST, OPTIONS"


@pytest.mark.parametrize("header", [None, "Bearer wrong", "Bearer", "Basic YTpi"])
def test_a_write_needs_a_good_token(api, header):
    response = api.post("/matches", headers={"Authorization": header} if header else {})

    problem(response, 401, "unauthenticated")
    assert response.headers["WWW-Authenticate"] == "Bearer"


def test_a_token_is_not_stored(ada):
    assert ada.token.encode() not in bytes(Token.objects.get().digest)


def test_a_trailing_slash_makes_no_difference(ada, duel):
    assert ada.read(f"/matches/{duel['id']}/") == duel
    ok(ada.post("/guests/"), 201)


@pytest.mark.parametrize(
    "body", [b"{", b"[]", b"null", b"\xff\xfe", b'{"name": "\\ud800"}', b"[" * 30_000]
)
def test_a_body_that_is_no_json_object_is_a_400(api, body):
    assert "body" in problem(api.post("/guests", content=body), 400, "invalid")["errors"]


@pytest.mark.parametrize("name", ["a\x00b", "a" * 41, 7, ["Ada"], "\u200d", "\u3164"])
def test_a_bad_name_is_a_400(api, name):
    assert "name" in problem(api.post("/guests", json={"name": name}), 400, "invalid")["errors"]


def test_a_body_saved_by_a_windows_editor_reads_like_a_clean_one(api):
    body = '\ufeff{\r\n\t"name": " 李 <b>🃏 "\r\n}\r\n'.encode()

    assert ok(api.post("/guests", content=body), 201)["player"]["name"] == "李 <b>🃏"


def test_a_content_type_is_ignored(ada, duel):
    odd = {"Content-Type": "text/plain; charset=hex"}

    assert ok(ada.get(f"/matches/{duel['id']}?seat=0", headers=odd)) == duel


def test_a_probe_is_answered_whatever_host_it_names(api):
    problem(api.get("http://192.0.2.1/healthz"), 503, "unavailable")  # in process, with no worker


def test_a_body_may_be_64_kib_and_no_more(api):
    ok(api.post("/guests", content=b"{}".ljust(65_536)), 201)
    problem(api.post("/guests", content=b"{}".ljust(65_537)), 413, "too_large")


def test_an_unknown_host_is_a_400_that_changes_nothing(ada, duel):
    for path in ("/rooms", f"/matches/{duel['id']}/tickets"):
        response = ada.post(path, headers={"Host": "cards.example"})

        assert "Host" in problem(response, 400, "invalid")["errors"]
    assert ada.read("/rooms")["results"] == []


def test_a_query_with_too_many_parameters_is_a_400(api):
    response = api.get("/leaderboard", params={f"p{n}": 1 for n in range(1001)})

    assert "1,000" in problem(response, 400, "invalid")["detail"]


def test_cors_is_open_without_cookies(api):
    origin = {"Origin": "https://client.example"}

    preflight = api.options("/matches", headers=origin | {"Access-Control-Request-Method": "POST"})
    failure = api.get("/nothing", headers=origin)

    assert "idempotency-key" in preflight.headers["Access-Control-Allow-Headers"]
    assert failure.headers["Access-Control-Allow-Origin"] == "*"
    assert "Retry-After" in failure.headers["Access-Control-Expose-Headers"]
    assert "Access-Control-Allow-Credentials" not in failure.headers


@pytest.mark.parametrize(
    ("error", "status", "code"),
    [(RuntimeError, 500, "internal_error"), (OperationalError, 503, "unavailable")],
)
def test_our_own_failure_is_a_problem_that_tells_nothing(
    ada, duel, monkeypatch, error, status, code
):
    def fail(*_args, **_kwargs):
        raise error("a secret")

    monkeypatch.setattr(snapshots, "load", fail)
    response = ada.get(f"/matches/{duel['id']}")

    assert "secret" not in json.dumps(problem(response, status, code))
    assert ("Retry-After" in response.headers) == (status == 503)


def test_a_fast_client_gets_a_429_and_slows_nobody_else(api, ada, settings, monkeypatch):
    bob = api.guest("Bob")
    settings.THROTTLE = True
    monkeypatch.setattr(limits, "REQUESTS", limits.Rate("requests", 3, 600))

    responses = [ada.get("/rulesets") for _ in range(4)]

    assert [response.status_code for response in responses] == [200, 200, 200, 429]
    assert "3 requests" in problem(responses[-1], 429, "throttled")["detail"]
    assert 1 <= int(responses[-1].headers["Retry-After"]) <= 600
    ok(bob.get("/rulesets"))


@pytest.mark.parametrize(("proxies", "statuses"), [(0, [201, 429, 429]), (1, [201, 429, 201])])
def test_an_address_is_believed_only_from_our_own_proxy(
    api, settings, monkeypatch, proxies, statuses
):
    settings.THROTTLE, settings.PROXIES = True, proxies
    monkeypatch.setattr(limits, "NEW_PLAYERS", limits.Rate(str(uuid.uuid4()), 1, 600))

    responses = [
        api.post("/guests", headers={"X-Forwarded-For": forwarded})
        for forwarded in ("2001:db8::1", "192.0.2.9, 2001:db8::2", "192.0.2.1")
    ]

    assert [response.status_code for response in responses] == statuses


def test_running_matches_have_a_quota_by_player_and_by_address(api, ada, settings, monkeypatch):
    bob, cy = api.guest("Bob"), api.guest("Cy")
    settings.THROTTLE = True
    monkeypatch.setattr(limits, "LIVE_MATCHES", limits.Quota("running matches", 1, 2))

    ada.start()
    assert "player" in problem(ada.post("/matches"), 429, "throttled")["detail"]
    bob.start()
    assert "address" in problem(cy.post("/matches"), 429, "throttled")["detail"]


def test_a_move_is_stored_and_answered_while_the_broker_is_away(
    transactional_db, settings, monkeypatch, tmp_path
):
    monkeypatch.setattr("finalcard.common.broker._resting_until", 0.0)
    settings.THROTTLE, settings.BROKER_URL = True, f"unix://{tmp_path}/gone"
    ada = Api().guest()
    match = ada.start(seats=[{"kind": "human"}] * 2)

    answer = ok(ada.move(match, ada.view(match, seat=match["turn"])))

    assert ada.view(match)["version"] == answer["view"]["version"] > match["version"]
    assert "broker" in problem(ada.get("http://localhost/healthz"), 503, "unavailable")["detail"]
