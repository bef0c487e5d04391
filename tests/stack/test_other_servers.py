"""`up` on an operator's own servers and secrets: PgBouncer, Redis 6 over TLS, awkward keys."""

import httpx
import psycopg
import pytest
import redis
from celery import Celery
from kombu.exceptions import OperationalError

from finalcard import celery
from finalcard.common import limits
from finalcard.stack.ports import LOOPBACK, free_port
from finalcard.stack.roles import Role, Web
from finalcard.stack.servers import Servers
from tests.stack.other_servers import PgBouncer, Redis6
from tests.stack.support import PATIENCE, Guest, Up, User
from tests.support.client import Api, eventually, ok, problem
from tests.support.matches import QUICK_DECK

SECRET_KEY, METRICS_TOKEN = "$" + "old key " * 8 + "ends", "$HOME"


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    return tmp_path_factory.mktemp("home")


@pytest.fixture(scope="module")
def redis_6(home):
    with Redis6(home) as server:
        yield server


@pytest.fixture(scope="module")
def postgres(home, redis_6):
    with Servers(home, fsync=False, broker_url=redis_6.url()) as servers:
        yield servers.postgres


@pytest.fixture(scope="module")
def up(home, postgres, redis_6):
    with PgBouncer(home, postgres) as pooler:
        operator = User(home)
        operator.environment |= {
            "DATABASE_URL": pooler.url,
            "BROKER_URL": redis_6.url(),
            "FINALCARD_PREPARED_STATEMENTS": "off",
            "FINALCARD_SECRET_KEY": SECRET_KEY,
            "FINALCARD_SIGNING_KEY": "ab" * 32,
            "FINALCARD_METRICS_TOKEN": METRICS_TOKEN,
            "FINALCARD_PROXIES": "1",
        }
        service = Up(operator, home / "data").start()
        yield service
        service.end()


def test_matches_are_played_streamed_settled_and_reviewed(up):
    ada = Api(up.url).guest()
    seats = [{"kind": "human"}, {"kind": "bot", "level": "casual"}]
    match = ada.start(seats=seats, deck=QUICK_DECK, options={"target_score": 0})
    with ada.listen(f"/matches/{match['id']}/stream") as messages:
        for view in (message["data"] for message in messages if message["event"] == "view"):
            if view["status"] == "finished":
                break
            if view["legal"]:
                ok(ada.move(match, view))

    eventually(lambda: ada.get(f"/matches/{match['id']}/review?seat=0").status_code == 200)
    assert [row["id"] for row in ada.read("/me/matches")["results"]] == [match["id"]]
    guest = Guest(up.url)
    assert guest.export_once_finished(guest.start_bot_match())["signature"]
    assert "levelname" not in up.output.read_text()


def test_an_address_limit_holds_whatever_the_port(up):
    def new_player(address):
        return anyone.post("/guests", json={}, headers={"X-Forwarded-For": address})

    with Api(up.url) as anyone:
        for port in range(limits.NEW_PLAYERS.most):
            ok(new_player(f"203.0.113.7:{4711 + port}"), 201)
        refusal = new_player("203.0.113.7:80")
        ok(new_player("203.0.113.8:80"), 201)

    problem(refusal, 429, "throttled")
    assert 0 < int(refusal.headers["Retry-After"]) <= limits.NEW_PLAYERS.seconds


def test_a_deadline_holds_through_the_pooler(up, postgres):
    ada = Api(up.url).guest()
    match = ada.start(seats=[{"kind": "human"}] * 2)
    view = ada.view(match, seat=match["turn"])
    with psycopg.connect(postgres.conninfo) as holder:
        holder.execute("SELECT FROM matches_snapshot WHERE match_id = %s FOR UPDATE", [match["id"]])
        problem(ada.move(match, view), 503, "unavailable")
    ok(ada.move(match, view))


def test_a_metrics_token_may_begin_with_a_dollar(up):
    def status(token):
        headers = {"Authorization": f"Bearer {token}"}
        return httpx.get(f"{up.url}/metrics", headers=headers, trust_env=False).status_code

    assert (status(METRICS_TOKEN), status(up.user.home)) == (200, 403)


def test_a_retry_and_a_ticket_outlast_a_change_of_key(up):
    guest = Guest(up.url)
    create = {"body": {"seats": [{"kind": "human"}] * 2}, "headers": {"Idempotency-Key": "once"}}
    match = guest.post("/matches", **create)
    ticket = guest.post(f"/matches/{match['id']}/tickets", {})["url"].partition("?")[2]
    keys = {"FINALCARD_SECRET_KEY": "new " * 16, "FINALCARD_SECRET_KEY_FALLBACKS": SECRET_KEY}
    changed = Web(LOOPBACK, free_port(), 1, up.user.environment | keys)
    try:
        changed.start()
        with Api(changed.url).listen(f"/matches/{match['id']}/stream?{ticket}") as messages:
            assert next(messages)["data"]
        assert guest.post("/matches", url=changed.url, **create) == match
    finally:
        changed.kill()


def test_a_backup_goes_round_the_pooler(up, postgres):
    assert "leads to a pooler" in up.user.is_refused("backup", "backup.tar")
    up.user.succeeds("backup", "backup.tar", DATABASE_URL=f"{postgres.url}?prepare_threshold=5")


@pytest.mark.parametrize(
    ("wrong", "cause"), [({"trusted": False}, "self.signed"), ({"host": LOOPBACK}, "mismatch")]
)
def test_both_clients_check_the_certificate(redis_6, settings, wrong, cause):
    settings.BROKER_URL = redis_6.url(**wrong)
    app = Celery(set_as_current=False, fixups=[], changes=celery._configuration())

    with pytest.raises(redis.ConnectionError, match=cause):
        redis.Redis.from_url(settings.BROKER_URL).ping()
    with pytest.raises(OperationalError, match=cause):
        app.connection_for_write().ensure_connection(max_retries=0)


def test_a_worker_that_crashes_ends_with_a_failure(home, postgres, redis_6):
    url = redis_6.url().replace("db=2", "db=3")
    redis.Redis.from_url(url).rpush(celery.PEOPLE_QUEUE, "not a task")
    variables = {"DATABASE_URL": postgres.url, "BROKER_URL": url}
    variables |= {"FINALCARD_SECRET_KEY": SECRET_KEY, "FINALCARD_SIGNING_KEY": "ab" * 32}
    worker = Role("worker", ["worker"], variables, home / "worker.log")
    try:
        worker.spawn()
        eventually(lambda: not worker.running, PATIENCE)
        assert "Unrecoverable error" in worker.log.read_text()
        assert worker.exit_code == 1
    finally:
        worker.kill()
