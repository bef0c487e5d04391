"""Servers that an operator might bring: Debian's PgBouncer, and Redis 6 over TLS."""

import os
import shutil
import subprocess

import pytest

from finalcard.stack.ports import LOOPBACK, free_port
from finalcard.stack.process import Child
from finalcard.stack.programs import fetch
from finalcard.stack.servers import server_account


class Listener(Child):
    def __init__(self, name, folder):
        super().__init__(name, folder / f"{name}.log")
        self.port = free_port()

    def spawn(self):
        self._launch(self.command)

    def answers(self):
        return self.ready in self.log.read_text()

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self.kill()


class PgBouncer(Listener):
    """In transaction mode, taking its few sessions in turn so that no client keeps one by luck."""

    ready = "process up"

    def __init__(self, folder, postgres):
        super().__init__("pgbouncer", folder)
        program = shutil.which("pgbouncer", path=f"{os.environ['PATH']}:/usr/sbin")
        if not program:
            pytest.skip("PgBouncer is not installed; `./run pytest` installs it.")
        self.url = f"postgres://finalcard@{LOOPBACK}:{self.port}/finalcard"
        (folder / "pgbouncer.ini").write_text(
            f"[databases]\nfinalcard = host={postgres.sockets} user=finalcard\n"
            f"[pgbouncer]\nlisten_addr = {LOOPBACK}\nlisten_port = {self.port}\n"
            "unix_socket_dir =\nauth_type = any\n"
            "pool_mode = transaction\ndefault_pool_size = 4\nserver_round_robin = 1\n"
        )
        account = server_account()
        user = ["--user", account.pw_name] if account else []
        self.command = [program, *user, folder / "pgbouncer.ini"]


class Redis6(Listener):
    """With a password, and a certificate for `localhost` that it signed itself."""

    ready = "Ready to accept"

    def __init__(self, folder):
        super().__init__("redis", folder)
        programs = fetch("redis-6", ["redis-server=6"]) / "bin"
        self.certificate, key = folder / "certificate.pem", folder / "key.pem"
        subprocess.run(
            [
                *(programs / "openssl", "req", "-x509", "-noenc", "-subj", "/CN=localhost"),
                *("-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256"),
                *("-addext", "subjectAltName=DNS:localhost"),
                *("-keyout", key, "-out", self.certificate),
            ],
            check=True,
            capture_output=True,
        )
        self.command = [
            *(programs / "redis-server", "--bind", LOOPBACK, "--port", "0", "--save", ""),
            *("--tls-port", str(self.port), "--tls-auth-clients", "no", "--requirepass", "p@ss"),
            *("--tls-cert-file", self.certificate, "--tls-key-file", key, "--dir", folder),
            *("--tls-ca-cert-file", self.certificate),
        ]

    def url(self, host="localhost", trusted=True):
        trust = f"&ssl_ca_certs={self.certificate}" if trusted else ""
        return f"rediss://:p%40ss@{host}:{self.port}?db=2&socket_keepalive=true{trust}"
