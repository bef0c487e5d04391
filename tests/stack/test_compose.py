"""docker-compose.yml is valid, and its own commands make a service when run outside containers."""

import json
import os
import secrets
import shutil
import signal
import subprocess
import sys
from contextlib import ExitStack
from io import BytesIO
from pathlib import Path

import psycopg
import pytest

from finalcard.stack.archive import unpack
from finalcard.stack.folder import INSTALLATION
from finalcard.stack.ports import LOOPBACK, free_port
from finalcard.stack.process import launch, wait_until
from finalcard.stack.programs import fetch, program
from finalcard.stack.servers import Postgres, make_socket_folder, server_account
from tests.stack.site import EARLIER
from tests.stack.support import PATIENCE, Guest

_SAVED = unpack(EARLIER, BytesIO())
SECRETS = {
    "POSTGRES_PASSWORD": secrets.token_hex(32),
    "FINALCARD_SECRET_KEY": _SAVED["secret-key"],
    "FINALCARD_SIGNING_KEY": json.loads(_SAVED["signing-key.json"])["current"],
}


def compose_config(variables):
    compose = fetch("compose", ["docker-compose"]) / "bin" / "docker-compose"
    command = [compose, "--env-file", os.devnull, "--profile=restore", "config", "--format", "json"]
    return subprocess.run(command, cwd=INSTALLATION, env=variables, capture_output=True, text=True)


@pytest.fixture(scope="module")
def services():
    result = compose_config(SECRETS | {"FINALCARD_ALLOWED_HOSTS": "localhost"})
    assert (result.returncode, result.stderr) == (0, "")
    return json.loads(result.stdout)["services"]


@pytest.mark.parametrize("name", SECRETS)
def test_no_secret_has_a_default(name):
    result = compose_config({key: value for key, value in SECRETS.items() if key != name})
    assert result.returncode != 0
    assert name in result.stderr


def test_only_the_web_port_is_published_and_the_database_has_a_volume(services):
    assert [name for name in services if "ports" in services[name]] == ["web"]
    assert services["postgres"]["volumes"][0]["type"] == "volume"


class Host:
    """Runs the services on this machine. Only their addresses change, to free loopback ports."""

    def __init__(self, services, user, cleanup):
        self.services = services
        self.user = user
        self.cleanup = cleanup
        self.ports = {port: str(free_port()) for port in ("5432", "6379", "8000")}

    def moved(self, text):
        text = text.replace("0.0.0.0", LOOPBACK)
        for name, port in (("postgres", "5432"), ("valkey", "6379"), (LOOPBACK, "8000")):
            text = text.replace(f"{name}:{port}", f"{LOOPBACK}:{self.ports[port]}")
        return self.ports.get(text, text)

    def launch(self, name, words, **options):
        folders = [Path(sys.executable).parent, program("postgres").parent]
        given = self.services[name].get("environment", {})
        environment = {
            **self.user.environment,
            **{key: self.moved(value) for key, value in given.items() if value is not None},
            **options.pop("env", {}),
            "PATH": os.pathsep.join(map(str, folders)),
        }
        return launch([*map(self.moved, words)], env=environment, cwd="/", **options)

    def start(self, name, *extra, **options):
        process = self.launch(name, [*self.services[name]["command"], *extra], **options)
        self.cleanup.callback(process.wait, PATIENCE)
        self.cleanup.callback(process.send_signal, signal.SIGTERM)
        return process

    def wait_until_healthy(self, name):
        kind, *check = self.services[name]["healthcheck"]["test"]
        assert kind == "CMD"
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        assert wait_until(lambda: self.launch(name, check, **quiet).wait() == 0, PATIENCE, 0.3)

    def start_postgres(self):
        """First what the image's entry point does: a cluster that takes passwords over TCP."""
        folder = make_socket_folder()
        self.cleanup.callback(shutil.rmtree, folder)
        cluster = Postgres(folder / "data", folder, self.user.home / "postgres.log", fsync=False)
        cluster.start()
        with psycopg.connect(cluster.conninfo) as connection:
            connection.execute(f"ALTER ROLE finalcard PASSWORD '{SECRETS['POSTGRES_PASSWORD']}'")
        cluster.stop()
        (cluster.data / "pg_hba.conf").write_text(f"host all all {LOOPBACK}/32 scram-sha-256\n")
        (cluster.data / "postgresql.auto.conf").write_text(
            f"listen_addresses = '{LOOPBACK}'\nport = {self.ports['5432']}\n"
            "unix_socket_directories = ''\nfsync = off\n"
        )
        account = server_account()
        self.start(
            "postgres",
            env={"PGDATA": str(cluster.data), "LC_ALL": "C"},
            **({"user": account.pw_uid, "group": account.pw_gid} if account else {}),
        )


def test_the_service_commands_restore_a_backup_and_play_a_match(services, newcomer):
    with ExitStack() as cleanup:
        host = Host(services, newcomer, cleanup)
        host.start_postgres()
        host.start("valkey", "--bind", LOOPBACK)
        host.wait_until_healthy("postgres")
        host.wait_until_healthy("valkey")
        assert services["restore"]["depends_on"].keys() == {"postgres"}
        with subprocess.Popen(["cat", EARLIER], stdout=subprocess.PIPE) as archive:
            assert host.start("restore", stdin=archive.stdout).wait(PATIENCE) == 0
        assert host.start("migrate").wait(PATIENCE) == 0
        rest = services.keys() - {"postgres", "valkey", "migrate", "restore"}
        assert rest == {"web", "worker", "reviews", "scheduler"}
        processes = [host.start(name) for name in rest]
        for name in rest:
            if "healthcheck" in services[name]:
                host.wait_until_healthy(name)

        guest = Guest(f"http://{LOOPBACK}:{host.ports['8000']}")
        recorded = json.loads((EARLIER.parent / "ono.json").read_text())
        assert guest.get(f"/matches/{recorded['match']}/export") == recorded
        assert guest.export_once_finished(guest.start_bot_match())["signature"]
        assert [process.poll() for process in processes] == [None] * len(rest)
        assert [path.name for path in newcomer.home.iterdir()] == ["postgres.log"]
        for process in processes:
            process.terminate()
        assert {process.wait(PATIENCE) for process in processes} <= {0, -signal.SIGTERM}
