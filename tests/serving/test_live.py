"""The real web process and a real worker: whole matches, streams and long polls."""

import itertools
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from uuid import UUID

import psutil
import pytest

from finalcard.common import db
from finalcard.engine.commands import Move
from finalcard.matches import playing
from finalcard.players.models import Token
from finalcard.stack.process import of_each
from tests.support.client import BOT, eventually, ok, problem
from tests.support.matches import QUICK_DECK, QUICK_HAND, seat_together


@pytest.fixture
def api(live_api):
    return live_api


def until_view(messages):
    """The next batch's events, and its view."""
    events = []
    for message in messages:
        if message["event"] == "view":
            assert message["id"] is None
            return events, message["data"]
        assert message["id"] == message["data"]["seq"]
        events.append(message["data"])
    raise AssertionError("The stream ended.")


def test_the_example_client_plays_to_500_and_its_export_verifies(live, api, tmp_path):
    export = tmp_path / "match.json"

    played = subprocess.run(
        [sys.executable, "examples/play.py", live.url, export], capture_output=True, text=True
    )

    assert played.returncode == 0, played.stderr
    told = dict(line.split(": ") for line in played.stdout.splitlines() if ": " in line)
    verify = [sys.executable, *told["Verify"].split()[2:]]
    verified = subprocess.run(verify, capture_output=True, text=True, env={})
    assert (verified.returncode, "trusted key" in verified.stdout) == (0, True), verified.stderr
    end = api.view({"id": told["Replay"].rsplit("/", 1)[1]})
    assert end["seats"][end["winners"][0]]["score"] >= 500
    assert api.get(told["Replay"]).status_code == 200
    assert (
        'finalcard_bot_lateness_seconds_count{table="people"}'
        in api.get(f"{live.url}/metrics").text
    )


def test_a_stream_follows_a_match_resumes_exactly_and_then_says_that_it_is_drained(api, ada, duel):
    url = ok(ada.post(f"/matches/{duel['id']}/tickets"), 201)["url"]

    with api.listen(url) as messages:
        seen, view = until_view(messages)
        assert view == duel
        answer = ok(ada.command(duel, "play", card=QUICK_HAND[0]))
        assert until_view(messages) == (answer["events"], answer["view"])
        seen += answer["events"]
    ok(ada.command(duel, "play", card=QUICK_HAND[1]))
    with api.listen(f"{url}&after=1", headers={"Last-Event-ID": str(len(seen))}) as messages:
        for card in QUICK_HAND[2:]:
            ok(ada.command(duel, "play", card=card, call=True))
        seen += [message["data"] for message in messages if message["id"]]

    assert seen == ada.events(duel)
    assert api.get(url, headers={"Last-Event-ID": str(len(seen))}).status_code == 204


def test_a_long_log_arrives_whole_by_stream_and_by_pages(ada):
    match = ada.start(seats=[BOT] * 4, seed="55" * 32, options={"target_score": 700})
    path = f"/matches/{match['id']}"
    eventually(lambda: ada.view(match)["status"] == "finished")

    with ada.listen(f"{path}/stream") as messages:
        streamed, view = until_view(messages)
    pages = [ada.read(f"{path}/events")]
    while pages[-1]["next"]:
        pages.append(ada.read(pages[-1]["next"]))

    assert len(pages) > 1
    assert streamed == [event for page in pages for event in page["results"]]
    assert len(streamed) == view["version"]


def test_a_long_poll_ends_at_the_first_event_or_when_its_wait_does(ada, duel):
    assert ada.events(duel, after=duel["version"], wait=0.2) == []

    with ThreadPoolExecutor() as threads:
        poll = threads.submit(ada.events, duel, after=duel["version"], wait=30)
        ada.events(duel, after=duel["version"], wait=0.2)  # by now the first is being held
        answer = ok(ada.command(duel, "play", card="gold-skip"))

        assert poll.result() == answer["events"]


def test_a_stream_catches_up_when_the_announcement_is_lost(live_db, ada, duel, monkeypatch):
    monkeypatch.setattr("finalcard.common.broker.announce", lambda *topics: None)

    with ada.listen(f"/matches/{duel['id']}/stream") as messages:
        until_view(messages)
        ada.events(duel, after=duel["version"], wait=0.2)  # past the sweep that follows connecting
        playing.send_command(UUID(duel["id"]), UUID(ada.player["id"]), Move("play", "gold-skip"))

        assert until_view(messages)[1] == ada.view(duel) != duel


def test_revoking_a_token_ends_its_streams(live_db, api, ada):
    match = seat_together(bob := api.guest("Bob"), ada, deck=QUICK_DECK)

    with ada.listen(f"/matches/{match['id']}/stream") as messages:
        until_view(messages)
        Token.objects.filter(player_id=ada.player["id"]).delete()
        ok(bob.command(match, "play", card="gold-skip"))

        assert list(messages) == []


def test_open_streams_hold_no_thread_and_no_database_connection(live_db, ada, duel):
    def held():
        threads = sum(of_each(live_db.web.pids(), psutil.Process.num_threads))
        return threads + db.query("SELECT count(*) FROM pg_stat_activity")[0][0]

    before = held()
    with ExitStack() as streams:
        path = f"/matches/{duel['id']}/stream"
        opened = [streams.enter_context(ada.listen(path)) for _ in range(80)]
        assert all(until_view(messages)[1] == duel for messages in opened)

        assert held() - before < 40  # the fixed pools may still have been filling
        after = ok(ada.command(duel, "play", card="gold-skip"))["view"]
        assert all(until_view(messages)[1] == after for messages in opened)


def test_an_oversized_body_is_refused_however_it_is_sent(live, api):
    chunks = itertools.repeat(b" " * 8192, 20)
    problem(api.post("/guests", content=chunks), 413, "too_large")
    problem(api.post("/guests", content=b" " * 2_000_000), 413, "too_large")
    assert ok(api.post("/guests", content=iter([b'{"name":', b'"Ada"}'])), 201)["token"]

    with socket.create_connection(live.web.address, timeout=60) as promise_only:
        promise_only.sendall(
            b"POST /api/v1/verify HTTP/1.1\r\nHost: localhost\r\nContent-Length: 9000000000\r\n\r\n"
        )
        assert promise_only.recv(100).startswith(b"HTTP/1.1 413")


@pytest.mark.parametrize(
    "header", ["X-Forwarded-For", "X-Real-IP", "Forwarded", "Via", "CF-Connecting-IP", "Host"]
)
def test_metrics_are_not_served_through_a_proxy_without_their_token(live, api, header):
    problem(api.get(f"{live.url}/metrics", headers={header: "192.0.2.1"}), 403, "forbidden")


@pytest.mark.parametrize(("version", "status"), [(b"1.1", b"200"), (b"1.0", b"403")])
def test_nor_through_a_proxy_that_adds_no_header_but_speaks_old_http(live, version, status):
    with socket.create_connection(live.web.address, timeout=60) as connection:
        connection.sendall(b"GET /metrics HTTP/%s\r\nHost: 127.0.0.1\r\n\r\n" % version)
        assert connection.recv(100).split()[1] == status


def test_a_ticket_opens_nothing_once_its_tokens_id_is_anothers(live_db, api, ada):
    """As when the database is put back by any means, and gives the same ids out again."""
    url = ok(ada.post("/me/tickets"), 201)["url"]
    stranger, lost = api.guest(), Token.objects.get(player_id=ada.player["id"])
    Token.objects.filter(id=lost.id).delete()
    Token.objects.filter(player_id=stranger.player["id"]).update(id=lost.id)

    with api.stream("GET", url) as response:
        assert response.status_code == 401
