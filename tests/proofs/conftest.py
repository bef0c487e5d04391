import io
import json
from functools import partial

import httpx
import pytest
from django.core.management import call_command

from finalcard.wsgi import application
from finalcard_client import Client

ADDRESS = "http://localhost"


def client_of(player, **settings):
    http = httpx.Client(transport=httpx.WSGITransport(application), trust_env=False)
    return Client(ADDRESS, player.token, patience=0, http=http, **settings)


@pytest.fixture
def saved(tmp_path):
    def save(name, document):
        (path := tmp_path / f"{name}.json").write_text(json.dumps(document))
        return str(path)

    return save


@pytest.fixture
def verify_file(api, saved):
    """What `verify` prints for a match, from its public export and any other `files`."""

    def run(match, **files):
        given = [word for name, it in files.items() for word in (f"--{name}", saved(name, it))]
        file = saved("match", api.read(f"/matches/{match['id']}/export"))
        key = api.read("/keys")["results"][0]["public_key"]
        call_command("verify", file, "--key", key, *given, stdout=(output := io.StringIO()))
        return output.getvalue()

    return run


@pytest.fixture
def watch(api, tmp_path, saved, monkeypatch):
    """What `watch_ledger` prints of the service in this process."""
    in_process = partial(httpx.Client, transport=httpx.WSGITransport(application), trust_env=False)

    def run(*arguments, receipt=None):
        given = [*arguments, *(["--receipt", saved("receipt", receipt)] if receipt else [])]
        with monkeypatch.context() as patch:
            patch.setattr(httpx, "Client", in_process)
            state, output = tmp_path / "watch.json", io.StringIO()
            call_command("watch_ledger", ADDRESS, "--state", state, *given, stdout=output)
        return output.getvalue()

    return run
