"""Real servers for the tests: a database and broker in this process's use, and a whole service."""

import gc
import os
from collections import OrderedDict
from contextlib import contextmanager
from random import Random
from types import SimpleNamespace
from uuid import uuid4

import environ
import pytest
from django.contrib.auth.hashers import PBKDF2PasswordHasher
from django.db import connection
from django.db.backends.postgresql.base import DatabaseWrapper
from django.db.backends.postgresql.operations import DatabaseOperations
from django.test import override_settings
from django.utils.crypto import salted_hmac

from finalcard.common import counts
from finalcard.matches import creating
from finalcard.players import lockouts
from tests.support.client import BOT, HUMAN, Api
from tests.support.matches import QUICK_DECK
from tests.support.servers import embedded_servers, temporary_stack

SLOW_FIXTURES = {"live", "browser"}
SLOW_PATHS = (
    *("tests/lab/", "tests/browser/", "tests/releases/", "tests/stack/"),
    *("tests/clients/", "tests/desk/", "tests/integrations/", "tests/records/test_scaling.py"),
    *("tests/api/test_analysis.py", "tests/api/test_openapi", "tests/api/test_review"),
    *("tests/api/test_pictures.py", "tests/api/test_sharing.py", "tests/replays/test_lettering.py"),
    *("tests/bots_worker/test_arena.py", "tests/bots_worker/test_expert.py"),
    "tests/engine/test_properties.py",
    *("tests/replays/test_export_limits.py", "tests/replays/test_review_judging.py"),
    *("tests/players/test_sanctions.py", "tests/players/test_usernames.py"),
)
# Each file runs in one process, so a long one that started late would leave the others idle.
LONGEST_FIRST = (
    *("tests/stack/", "tests/lab/", "tests/serving/", "tests/releases/", "tests/clients/"),
    *("tests/browser/", "tests/api/test_openapi", "tests/api/", "tests/desk/", ""),
)

PBKDF2PasswordHasher.iterations = 1  # a running service still makes a million


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """A test is slow if it needs the whole service or a browser, or computes at length."""
    for item in items:
        if (
            SLOW_FIXTURES & set(item.fixturenames)
            or hasattr(item.module, "temporary_stack")
            or item.nodeid.startswith(SLOW_PATHS)
        ):
            item.add_marker(pytest.mark.slow)


@pytest.hookimpl(wrapper=True, specname="pytest_collection_modifyitems")
def pytest_longest_first(items):
    """After pytest-django, which would put every test that has no database last."""
    yield
    items.sort(key=lambda item: [*map(item.nodeid.startswith, LONGEST_FIRST)].index(True))


def pytest_collection_finish():
    """What has been imported stays, so the collector need not walk it again and again."""
    gc.freeze()
    gc.set_threshold(10_000)


def point_at(database_url):
    found = environ.Env.db_url_config(database_url)
    connection.close()
    connection.settings_dict.update({key: found[key] for key in _ADDRESS})
    connection.settings_dict["OPTIONS"] |= found.get("OPTIONS", {})


_ADDRESS = ("NAME", "USER", "PASSWORD", "HOST", "PORT")


@pytest.fixture(scope="session")
def servers():
    with embedded_servers() as running, override_settings(BROKER_URL=running.broker_url):
        yield running


@pytest.fixture(scope="session")
def django_db_modify_db_settings(servers):
    point_at(servers.database_url)
    connection.settings_dict["TEST"]["TEMPLATE"] = connection.settings_dict["NAME"]
    flush = DatabaseOperations.execute_sql_flush
    with pytest.MonkeyPatch.context() as patch:
        # A request must not close the connection that holds the test's transaction.
        patch.setattr(DatabaseWrapper, "close_if_unusable_or_obsolete", lambda self: None)
        # Emptying the tables needs the triggers off.
        patch.setattr(
            DatabaseOperations,
            "execute_sql_flush",
            lambda self, sql: flush(self, ["SET LOCAL session_replication_role = replica", *sql]),
        )
        yield


@pytest.fixture(autouse=True)
def repeatable_deals(request, monkeypatch):
    """Deals made in this process are the same in every run, until FINALCARD_TEST_SEED changes."""
    chance = Random(f"{request.node.nodeid} {os.environ.get('FINALCARD_TEST_SEED', '')}")
    monkeypatch.setattr(creating, "secrets", SimpleNamespace(token_bytes=chance.randbytes))


@pytest.fixture(autouse=True)
def _own_counts(monkeypatch):
    """Wrong guesses are committed apart from a test's transaction, so each test gets new keys."""
    test = str(uuid4())
    monkeypatch.setattr(counts, "_tallies", OrderedDict())
    monkeypatch.setattr(
        lockouts, "salted_hmac", lambda salt, *rest, **how: salted_hmac(test, *rest, **how)
    )


@pytest.fixture
def api(db, servers):
    """The API in this process, with no token. `api.guest()` gives a player. No worker runs."""
    servers.valkey.flush()  # rate counts outlive a test's transaction
    return Api()


@pytest.fixture(scope="session")
def live():
    """The whole service in real processes, shared by every test that asks for it."""
    settings = {"FINALCARD_THROTTLE": "off"}
    with temporary_stack(settings) as stack:
        yield stack


@pytest.fixture
def live_api(live):
    with Api(live.url) as client:
        yield client


@contextmanager
def database_of(stack, django_db_blocker):
    """Lets this process use the models on a running stack's data. Nothing is rolled back."""
    before = {key: connection.settings_dict[key] for key in _ADDRESS}
    point_at(stack.servers.database_url)
    with (
        django_db_blocker.unblock(),
        override_settings(
            BROKER_URL=stack.servers.broker_url,
            SECRET_KEY=stack.environment["FINALCARD_SECRET_KEY"],
            SIGNING_KEY="",
            KEY_FILE=stack.environment["FINALCARD_KEY_FILE"],
        ),
    ):
        try:
            yield
        finally:
            connection.close()
            connection.settings_dict.update(before)


@pytest.fixture
def live_db(live, django_db_blocker):
    with database_of(live, django_db_blocker):
        yield live


@pytest.fixture
def ada(api):
    return api.guest("Ada")


@pytest.fixture
def duel(ada):
    """Ada against one bot, for one round, with a hand that goes out in seven plays."""
    return ada.start(seats=[HUMAN, BOT], deck=QUICK_DECK, options={"target_score": 0})
