"""An honest service is not accused, and a check that cannot be made says so."""

import json

import httpx
import pytest
from django.core.management import CommandError, call_command

from finalcard.common import problems
from finalcard.ledger import entering, tree
from finalcard.matches.models import Commitment
from finalcard.rooms import entropy
from finalcard_client import Problem
from finalcard_client.synchronous.entropy import offer
from tests.proofs.conftest import client_of
from tests.support import rooms
from tests.support.client import BOT, HUMAN, ok, problem


@pytest.mark.parametrize(
    "asked",
    [
        {"deck": ["wild", " Gold-1"]},
        {"seats": [{"level": "easy"}, {"kind": "Bot"}, {}, HUMAN]},
        {"seats": [BOT, BOT]},
    ],
)
def test_a_maker_may_choose_a_deck_and_a_seat(ada, verify_file, asked):
    client = client_of(ada)
    match = client.resign(client.create_match(**asked)["id"])["view"]

    assert "secret" in client.export(match["id"])
    assert "Your entropy is in it" in verify_file(match, kept=client.kept[match["id"]])


@pytest.mark.parametrize("options", [{}, {"teams": True}])
def test_members_who_come_and_go_between_rematches(api, ada, verify_file, options):
    host, bo, cy = (client_of(player) for player in (ada, api.guest("Bo"), api.guest("Cy")))
    code = host.open_room(ruleset="scuffed", size=6, options=options)["code"]
    bo.join_room(code)
    bo.request("POST", f"/rooms/{code}/leave")
    without_bo = host.start_room(code)["match"]
    bo.join_room(code)
    cy.request("POST", f"/rooms/{code}/join")  # as a client that adds no entropy does
    host.resign(without_bo)
    with_all = host.start_room(code)["match"]
    for client in (host, bo, cy):
        client.resign(with_all)

    for client, matches in ((host, {without_bo, with_all}), (bo, {with_all}), (cy, set())):
        exported = {client.export(match)["match"] for match in (without_bo, with_all)}
        assert exported & client.kept.keys() == matches
        for match in matches:
            assert "Your entropy is in it" in verify_file({"id": match}, kept=client.kept[match])


def test_a_crowd_cannot_push_out_the_entropy_of_someone_who_stepped_out(api, ada, monkeypatch):
    monkeypatch.setattr(entropy, "MOST_KEPT", 1)
    room, bo = rooms.open_room(ada), client_of(api.guest("Bo"))
    sent = {"commitment": bo.join_room(room[-5:])["commitment"], "entropy": "00" * 32}
    bo.request("POST", f"{room}/leave")
    problem(ada.post(f"{room}/entropy", json=sent), 409, "stale_commitment")
    bo.join_room(room[-5:])
    match = rooms.start(ada, room)["id"]
    ok(ada.post(f"/matches/{match}/resign"))
    bo.resign(match)

    assert (
        bo.kept[sent["commitment"]]["entropy"] in bo.export(match)["events"][0]["data"]["entropy"]
    )


def test_news_of_a_room_that_one_has_left_raises_nothing(api, ada):
    room = ada.read(rooms.open_room(ada))

    assert offer(client_of(api.guest("Bo")), room) == room


def test_a_key_outlives_its_commitment(ada, monkeypatch):
    def refuse(*_given):
        raise problems.conflict("later", "Not now.")

    client = client_of(ada, kept={})
    with monkeypatch.context() as patch, pytest.raises(Problem, match="Not now"):
        patch.setattr("api.matches.routes.start_match", refuse)
        client.create_match(key="nightly")
    Commitment.objects.all().delete()

    first, again = (client.create_match(key="nightly")["id"] for _ in range(2))

    assert first == again and first in client.kept


def test_a_ledger_proof_under_a_new_key_asks_for_both(api, ada, saved, settings):
    match = ok(ada.post(f"/matches/{ada.start()['id']}/resign"))["view"]["id"]
    entering.catch_up()
    export = api.read(f"/matches/{match}/export")
    settings.SIGNING_KEY, settings.RETIRED_KEYS = "77" * 32, [export["public_key"]]
    files = saved("match", export), "--ledger", saved("it", api.read(f"/matches/{match}/ledger"))

    with pytest.raises(CommandError, match="If the service has changed its key"):
        call_command("verify", *files)
    call_command(
        "verify", *files, *(f"--key={key['public_key']}" for key in api.read("/keys")["results"])
    )


def answering(monkeypatch, path, *answers):
    """Something in front of the service gives these for `path`, one to a request."""
    left, handle = list(answers), httpx.WSGITransport.handle_request

    def in_front(transport, request):
        is_taken = left and request.url.path.endswith(path)
        return left.pop(0) if is_taken else handle(transport, request)

    monkeypatch.setattr(httpx.WSGITransport, "handle_request", in_front)


@pytest.mark.parametrize(("path", "status"), [("checkpoint", 200), (None, 404), (None, 403)])
def test_a_proxys_page_is_no_evidence_either_way(ada, duel, watch, monkeypatch, path, status):
    receipt = client_of(ada).receipt(duel["id"])
    answering(monkeypatch, path or duel["id"], httpx.Response(status, html="<h1>Back soon</h1>"))

    with pytest.raises(CommandError, match="Could not check") as raised:
        watch(receipt=receipt)

    assert raised.value.returncode == 3


def test_a_watcher_waits_when_it_is_told_to(watch, monkeypatch):
    tree.append([("match a", "")])
    busy = (httpx.Response(status, headers={"Retry-After": "0"}) for status in (429, 503))
    answering(monkeypatch, "entries", *busy)

    assert "has 1 leaves" in watch()


def test_a_watcher_does_not_blame_the_service_for_its_own_damaged_file(watch, tmp_path):
    tree.append([("match a", "")])
    watch()
    state = tmp_path / "watch.json"
    state.write_text(json.dumps(json.loads(state.read_text()) | {"peaks": ["00" * 32]}))

    with pytest.raises(CommandError, match="or it is damaged"):
        watch()
