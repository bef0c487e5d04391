"""The real service when a row is held, the database fails, or a client misbehaves."""

import json
import os
import socket
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from functools import partial
from uuid import UUID

import psutil
import psycopg
import pytest

from finalcard.matches import log, playing, snapshots
from finalcard.matches.models import Snapshot, Uptime
from finalcard.players.models import Token
from finalcard.stack.process import of_each
from lab.faults import stalls
from tests.conftest import database_of
from tests.integrations.receiver import receiving
from tests.serving.test_live import until_view
from tests.support.apps import AppApi
from tests.support.client import BOT, HUMAN, Api, eventually, ok, problem
from tests.support.matches import QUICK_DECK, QUICK_HAND, seat_together
from tests.support.servers import temporary_stack


@pytest.fixture(scope="module")
def stack():
    """One of its own, since it is ill-treated; with two web processes and two workers."""
    settings = {
        "FINALCARD_THROTTLE": "off",
        "FINALCARD_GRACE_SECONDS": "600",
        "FINALCARD_WEBHOOK_NETWORKS": "127.0.0.0/8",
    }
    with temporary_stack(settings, web_processes=2, workers=2) as stack:
        yield stack


@pytest.fixture
def api(stack, django_db_blocker):
    with database_of(stack, django_db_blocker), Api(stack.url) as client:
        yield client


def connect(stack, **options):
    return psycopg.connect(stack.servers.postgres.conninfo, **options)


def unavailable(response):
    assert response.headers["Retry-After"] == "1"
    return problem(response, 503, "unavailable")["detail"]


def test_a_held_match_costs_only_its_own_player(stack, api, ada, duel):
    bob = api.guest("Bob")
    other = bob.start(seats=[HUMAN, BOT], deck=QUICK_DECK)

    with connect(stack) as holder, ThreadPoolExecutor(30) as threads:
        holder.execute("SELECT FROM matches_snapshot WHERE match_id = %s FOR UPDATE", [duel["id"]])
        retries = [threads.submit(ada.command, duel, "draw", "k") for _ in range(30)]
        ok(bob.command(other, "play", card="gold-skip"))
        assert (api.get(stack.url).status_code, ada.view(duel)) == (200, duel)
        assert all("holding a row" in unavailable(retry.result()) for retry in retries)

    ok(ada.command(duel, "draw", "k"))


def test_a_held_key_fails_no_other_move(stack, api, ada, duel):
    with connect(stack) as holder:
        holder.execute(
            "INSERT INTO players_answer VALUES ('k', '', 200, '', now(), %s)", [ada.player["id"]]
        )
        assert "holding a row" in unavailable(ada.command(duel, "draw", "k"))
        ok(ada.command(duel, "play", "another", card="gold-skip"))


def test_a_held_player_delays_only_their_own_record(stack, api, ada):
    match = ada.start(seats=[HUMAN] * 2)
    with connect(stack) as holder:
        holder.execute("UPDATE players_player SET name = name WHERE id = %s", [ada.player["id"]])
        ok(ada.move(match, ada.view(match, seat=match["turn"])))
        playing.void(UUID(match["id"]))
        eventually(lambda: Snapshot.objects.get(match_id=match["id"]).failures)
        bots = api.guest().start(seats=[BOT] * 2, options={"target_score": 0})
        eventually(lambda: api.view(bots)["status"] == "finished")
        assert "holding a row" in unavailable(ada.patch("/me", json={"name": "Grace"}))

    eventually(lambda: ada.read("/me")["record"]["played"] == 1)


@contextmanager
def read_only(stack):
    with connect(stack, autocommit=True) as owner:
        try:
            owner.execute("ALTER SYSTEM SET default_transaction_read_only = on")
            owner.execute("SELECT pg_reload_conf()")
            eventually(lambda: owner.execute("SHOW transaction_read_only").fetchone() == ("on",))
            yield
        finally:
            owner.execute("ALTER SYSTEM RESET default_transaction_read_only")
            owner.execute("SELECT pg_reload_conf()")


def stopped(stack):
    return stalls.stopped(stack.servers.postgres)


@pytest.mark.parametrize(("fault", "cause"), [(read_only, "read-only"), (stopped, "not answer")])
def test_a_failed_database_is_a_503_that_mends_by_itself(stack, api, ada, duel, fault, cause):
    with ada.listen(f"/matches/{duel['id']}/stream") as messages:
        until_view(messages)
        with fault(stack), ThreadPoolExecutor() as threads:
            asked = [
                threads.submit(ada.command, duel, "play", "k", card="gold-skip"),
                threads.submit(api.post, "/guests"),
                threads.submit(api.get, f"{stack.url}/healthz"),
            ]
            assert api.get(stack.url).status_code == 200
            assert all(cause in unavailable(answer.result()) for answer in asked)

        eventually(lambda: ada.command(duel, "play", "k", card="gold-skip").status_code == 200)
        assert until_view(messages)[1]["seats"][0]["cards"] == 6
    eventually(lambda: all(api.get(f"{stack.url}/healthz").is_success for _ in range(5)))


def test_a_replays_page_does_without_its_preview_while_the_database_hangs(stack, api, ada, duel):
    def has_preview():
        with Api(stack.url) as visitor:  # a new connection, which may reach either web process
            page = visitor.get(f"{stack.url}/replays/{duel['id']}").raise_for_status()
        return "og:image" in page.text

    ok(ada.post(f"/matches/{duel['id']}/resign"))
    eventually(has_preview)
    with stopped(stack), ThreadPoolExecutor(12) as threads:
        assert not any(threads.map(lambda _: has_preview(), range(12)))
    eventually(lambda: all(has_preview() for _ in range(5)))
    eventually(lambda: all(api.get(f"{stack.url}/healthz").is_success for _ in range(5)))


def test_writers_in_several_processes_store_each_command_once(stack, api, ada):
    """Each request has a connection of its own, so they spread over both web processes."""
    bob = api.guest("Bob")
    match = seat_together(ada, bob, bots=2, jump_in=True, target_score=5000)
    path, acknowledged = f"/matches/{match['id']}", {}

    def send(player, action, key, body):
        with Api(stack.url, player.token) as client:
            return client.post(f"{path}/{action}", json=body, headers={"Idempotency-Key": key})

    with ThreadPoolExecutor(12) as threads:
        for number in range(25):
            requests = [(bob, "return" if number % 3 else "leave", f"seat {number}", {})]
            for player in (ada, bob):
                for n, move in enumerate(player.view(match)["legal"][:2]):
                    requests.append((player, "commands", f"{number} {n}", move))
            answers = threads.map(lambda request: send(*request), requests * 2)
            for (player, _action, key, _body), answer in zip(requests * 2, answers, strict=True):
                assert answer.status_code in (200, 409), answer.text
                if answer.is_success:
                    assert acknowledged.setdefault((player, key), answer.content) == answer.content

    told = [json.loads(body)["events"] for body in acknowledged.values()]
    by_people = [e["seq"] for events in told for e in events if e["data"].get("by") == "player"]
    stored = snapshots.load(UUID(match["id"]))
    entries = log.entries(stored.id)
    assert sorted(by_people) == [e.seq for e in entries if e.data.get("by") == "player"]
    assert len(by_people) > 15
    assert log.position_at(stored.id, stored.state.seed, stored.state.version) == stored.position


def test_an_idle_stream_drops_an_erased_name(api, ada):
    match = seat_together(ada, bob := api.guest("Bob"), deck=QUICK_DECK)
    ok(bob.post(f"/matches/{match['id']}/leave"))  # so that the erasure adds no event

    with ada.listen(f"/matches/{match['id']}/stream") as messages:
        until_view(messages)
        bob.delete("/me").raise_for_status()

        assert [seat["name"] for seat in until_view(messages)[1]["seats"]] == [
            "Ada",
            "Erased player",
        ]


def test_idle_streams_end_with_their_token(ada, duel):
    room = ok(ada.post("/rooms"), 201)["code"]

    with (
        ada.listen(f"/matches/{duel['id']}/stream") as of_match,
        ada.listen(f"/rooms/{room}/stream") as of_room,
    ):
        until_view(of_match)
        next(message for message in of_room if message["event"] == "room")
        Token.objects.filter(player_id=ada.player["id"]).delete()

        assert (list(of_match), list(of_room)) == ([], [])


def test_a_cursor_past_the_end_goes_on_from_the_end(ada, duel):
    room, past = f"/rooms/{ok(ada.post('/rooms'), 201)['code']}", {"Last-Event-ID": "50"}

    with ada.listen(f"/matches/{duel['id']}/stream", headers=past) as messages:
        assert until_view(messages) == ([], duel)
        answer = ok(ada.command(duel, "play", card="gold-skip"))
        assert until_view(messages) == (answer["events"], answer["view"])
    with ada.listen(f"{room}/stream", headers=past) as messages:
        next(messages)
        ok(ada.post(f"{room}/chat", json={"text": "Hello"}), 201)
        assert "Hello" in str(next(messages))


def test_watchers_who_are_read_together_each_get_their_own_view(api, ada):
    match = seat_together(ada, bob := api.guest("Bob"), deck=QUICK_DECK, draw_when_able=True)
    path = f"/matches/{match['id']}/stream"
    watchers = [(ada, {}), (bob, {}), (ada, {"seat": "none"}), (api, {}), (api.guest(), {})] * 2

    with ExitStack() as opened:
        streams = [opened.enter_context(who.listen(path, params=seat)) for who, seat in watchers]
        for messages in streams:
            until_view(messages)
        version = api.view(match)["version"]
        ok(ada.command(match, "draw"))

        for (who, seat), messages in zip(watchers, streams, strict=True):
            expected = who.events(match, after=version, **seat), who.view(match, **seat)
            assert until_view(messages) == expected


@pytest.mark.parametrize("path", ["guests", "verify"])
def test_a_malformed_chunk_is_a_400_problem(stack, path):
    with socket.create_connection(stack.web.address, timeout=60) as client:
        head = f"POST /api/v1/{path} HTTP/1.1\r\nHost: localhost\r\nTransfer-Encoding: chunked\r\n"
        client.sendall(head.encode() + b"\r\nZZ\r\n")
        answer = b"".join(iter(partial(client.recv, 4096), b""))

    assert answer.startswith(b"HTTP/1.1 400")
    assert "chunks" in json.loads(answer.split(b"\r\n\r\n")[1])["errors"]["body"][0]


def pool_processes(stack):
    commands = of_each(stack.web.pids(), lambda process: (process, process.cmdline()))
    return [process for process, words in commands if "finalcard.serving.pool_process" in words]


def test_costly_work_is_done_apart_and_outlives_its_process(stack, ada, duel):
    path = f"/matches/{duel['id']}/timeline"
    first = ada.read(path)
    assert {process.nice() for process in pool_processes(stack)} == {min(19, os.nice(0) + 10)}

    for process in (killed := pool_processes(stack)):
        process.kill()
    psutil.wait_procs(killed)

    assert ok(eventually(lambda: (answer := ada.get(path)).is_success and answer)) == first


def test_the_heartbeat_needs_no_request(stack, api):
    stack.web.stop()
    Uptime.objects.all().delete()
    stack.web.start()

    eventually(Uptime.objects.exists)


def test_a_receiver_that_hangs_holds_up_no_other_and_a_stream_tells_the_same(stack, api):
    with receiving() as hung, receiving() as sound:
        hung.gate.clear()
        slow, host = (AppApi.create(each.url[7:], each.url, stack.url) for each in (hung, sound))
        for app in (slow, host):
            ada, _bob = app.acting_for("ada"), app.acting_for("bob")
        slow.seat("ada", "bob")
        eventually(lambda: hung.got)

        with host.listen("/app/stream") as messages:
            match = host.seat("ada", "bob", metadata=7)
            streamed = [next(messages) for _ in range(3)]
            for card in QUICK_HAND:
                ok(ada.command(match, "play", card=card, call=True))
                streamed.append(next(messages))
            streamed.append(next(messages))
        eventually(lambda: len(sound.got) >= len(streamed))

    hooked = [json.loads(body) for _headers, body in sound.got]
    assert [(m["event"], m["data"]) for m in streamed] == [(m["type"], m["data"]) for m in hooked]
    assert streamed[-1]["event"] == "match_ended"
