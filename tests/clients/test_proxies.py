"""A proxy from the environment gets nothing that is meant for this machine."""

import contextlib
from http.server import BaseHTTPRequestHandler, HTTPServer
from threading import Thread

import pytest
from django.core.management import CommandError, call_command

from finalcard.common.addresses import is_this_machine
from finalcard_client import Client, addresses


@contextlib.contextmanager
def server():
    """Its port, and the addresses that it has been asked for."""
    asked = []

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            asked.append(self.path)
            self.send_response(204)
            self.end_headers()

    with HTTPServer(("127.0.0.1", 0), Handler) as listening:
        Thread(target=listening.serve_forever, args=[0.01], daemon=True).start()
        yield listening.server_port, asked
        listening.shutdown()


@pytest.mark.parametrize("variable", ["http_proxy", "all_proxy"])
def test_only_another_host_is_reached_through_it(monkeypatch, tmp_path, variable):
    with server() as (proxy, relayed), server() as (port, direct):
        for name in ("no_proxy", "http_proxy", "all_proxy"):
            monkeypatch.delenv(name, raising=False)
            monkeypatch.delenv(name.upper(), raising=False)
        monkeypatch.setenv(variable, f"http://127.0.0.1:{proxy}")

        for host in (f"127.0.0.1:{port}", f"localhost:{port}", "cards.example"):
            with Client(f"http://{host}", "secret", patience=0) as client:
                client.request("GET", "/me")
            with pytest.raises(CommandError, match="Could not check"):
                call_command("watch_ledger", f"http://{host}", "--state", tmp_path / "state")

    assert direct == ["/api/v1/me", "/api/v1/keys"] * 2
    assert relayed == [f"http://cards.example/api/v1/{path}" for path in ("me", "keys")]


@pytest.mark.parametrize("is_local", [is_this_machine, addresses.is_this_machine])
def test_this_machine_has_many_names(is_local):
    own = ("127.8.0.1", "::1", "::ffff:127.0.0.1", "0.0.0.0", "localhost.", "cards.localhost")

    assert all(map(is_local, own))
    assert not any(map(is_local, ("192.168.1.20", "notlocalhost", "localhost.example")))
