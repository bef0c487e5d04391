"""The files that people really bring are read, or refused with the true cause and no accusation."""

import io
import json
import os
import threading

import pytest
from django.core.management import CommandError, call_command

from finalcard.ledger import entering
from replays.decisions import Unreadable, decisions
from tests.desk.test_auditing import tamper
from tests.proofs.conftest import ADDRESS, client_of
from tests.support.client import BOT, HUMAN, ok, problem
from tests.support.logs import signed_anew
from tests.support.matches import play_to_the_end


@pytest.fixture
def two(api, ada):
    """The files of two matches that have ended."""
    client = client_of(ada)
    matches = [client.resign(client.create_match()["id"])["view"]["id"] for _ in range(2)]
    entering.catch_up()
    return [
        {
            "id": match,
            "kept": client.kept[match],
            **{
                name: api.read(f"/matches/{match}/{name}")
                for name in ("export", "ledger", "receipt")
            },
        }
        for match in matches
    ]


@pytest.fixture
def verify(tmp_path):
    def run(content, *arguments):
        (path := tmp_path / "matches").write_bytes(content)
        call_command("verify", path, *arguments, stdout=(output := io.StringIO()))
        return output.getvalue()

    return run


def without(document, *names):
    return {name: value for name, value in document.items() if name not in names}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_verify_takes_what_me_exports_gives(ada, two, verify, saved, encoding):
    text = ada.get("/me/exports").text.replace("\n", "\r\n")
    lines, kept = text.encode(encoding), ("--kept", saved("kept", two[0]["kept"]))

    assert all(f"Match {each['id']} verifies" in verify(lines) for each in two)
    assert "Your entropy is in it" in verify(lines, *kept, "--match", two[0]["id"].upper())
    for content, arguments, cause in (
        (lines, kept, "Name it with --match"),
        (lines, ("--match", "other"), "does not hold match other"),
        (text.replace('"round":1', '"round":2', 1).encode(), (), "2 matches, 1 did not verify"),
        (text[: text.index("\r")].replace('Z"', '+00:00"').encode(), (), "could not be made"),
        (text[:-50].encode(), (), "Line 2: The file is not JSON"),
    ):
        with pytest.raises(CommandError, match=cause):
            verify(content, *arguments)


@pytest.mark.parametrize("route", ["/verify", "/replays"])
def test_an_upload_that_is_not_one_export_is_told_what_it_is(api, ada, two, route):
    for content, cause in (
        (ada.get("/me/exports").content, "holds several matches"),
        (json.dumps([each["export"] for each in two]), "a JSON list of exports"),
        (json.dumps(two[0]["ledger"]), "it is a ledger proof"),
        (api.get(f"/matches/{ada.start()['id']}/export").content, "the service's refusal"),
    ):
        assert cause in problem(api.post(route, content=content), 400, "invalid")["detail"]


def test_decisions_reads_a_pipe_and_can_check_the_signer(api, ada, duel):
    play_to_the_end(duel, ada)
    lines, (reading, writing) = ada.get("/me/exports").content, os.pipe()

    def send():
        with os.fdopen(writing, "wb") as pipe:
            pipe.write(lines)

    threading.Thread(target=send, daemon=True).start()
    keys = [key["public_key"] for key in api.read("/keys")["results"]]
    with os.fdopen(reading):
        assert list(decisions(f"/dev/fd/{reading}", keys)) == list(decisions(lines)) != []
    with pytest.raises(Unreadable, match="is not trusted"):
        list(decisions(lines, ["00" * 32]))


def test_another_file_is_never_held_against_the_service(two, verify_file):
    own, other = two
    mangled = own["ledger"]["checkpoint"].encode().decode("cp437")
    for option, document, cause in (
        ("ledger", other["ledger"], f"is for another match, '{other['id']}'"),
        ("ledger", without(other["ledger"], "match"), "is for another log"),
        ("ledger", own["ledger"] | {"checkpoint": mangled}, "saved through a console"),
        ("ledger", own["ledger"] | {"leaves": []}, "ask for the proof again"),
        ("ledger", own["receipt"], "not a ledger proof: it is a receipt"),
        ("kept", other["kept"], "is for another match"),
        ("kept", without(other["kept"], "match", "asked"), "It is another match's"),
        ("kept", own["kept"] | {"asked": {"size": "4"}}, "`asked.size` is a whole number"),
        ("kept", own["kept"] | {"asked": {"seats": [{"kind": "HUMAN"}]}}, "`asked.seats` is a"),
        ("kept", own["kept"] | {"asked": {"options": {"target_score": "500"}}}, "no match can"),
        ("kept", own["export"], "it is a match's export"),
        ("kept", {"receipts": []}, "holds no receipt"),
        ("receipt", other["receipt"], "is for another match"),
        ("receipt", own["kept"], "holds no receipt"),
    ):
        with pytest.raises(CommandError, match=cause) as refused:
            verify_file(own, **{option: document})
        assert "does not verify" not in str(refused.value)
        assert "replaced" not in str(refused.value)


def test_a_log_that_was_really_replaced_is_still_called_that(two, verify, saved):
    export = two[0]["export"]
    export["events"][0]["data"]["bot_delay_ms"] = 1

    with pytest.raises(CommandError, match=r"does not verify.*has been replaced"):
        verify(json.dumps(signed_anew(export)).encode(), "--ledger", saved("it", two[0]["ledger"]))


def test_a_ledger_proof_survives_a_console_and_an_earlier_one_still_serves(api, two, verify_file):
    served = api.get(f"/matches/{two[0]['id']}/ledger").content

    for proof in (json.loads(served.decode("cp437")), without(two[0]["ledger"], "match")):
        assert "in the ledger's signed checkpoint" in verify_file(two[0], ledger=proof)


def test_the_first_line_says_what_was_left_unchecked(api, ada, verify, verify_file):
    duel = ada.start(seats=[HUMAN, BOT], options={"target_score": 0}, seed="03" * 32)
    play_to_the_end(duel, ada)
    export = api.read(f"/matches/{duel['id']}/export")

    assert verify_file(duel).startswith(f"Match {duel['id']} verifies.\n")
    export["events"][0]["data"]["bots_version"] = 999
    first = verify(json.dumps(signed_anew(export)).encode()).splitlines()[0]
    assert "its signer is unchecked" in first and "its bots are unchecked" in first


@pytest.mark.parametrize("name", ["kept", "ledger", None])
def test_a_watcher_refuses_a_file_with_no_receipt(two, watch, saved, name):
    with pytest.raises(CommandError, match="holds no receipt") as refused:
        watch("--receipt", saved("it", two[0].get(name, [])))

    assert refused.value.returncode == 3


@pytest.mark.parametrize("url", [{"url": "https://cards.example"}, {}])
def test_a_watcher_does_not_hold_one_services_state_against_another(watch, tmp_path, settings, url):
    watch()
    state = tmp_path / "watch.json"
    seen = json.loads(state.read_text())
    assert seen["url"] == ADDRESS
    state.write_text(json.dumps(without(seen, "url") | url))
    tamper("DELETE FROM ledger_ledger")
    settings.SIGNING_KEY = "77" * 32

    with pytest.raises(CommandError, match="a --state of its own") as refused:
        watch()

    assert refused.value.returncode == 3


def test_a_watcher_takes_up_the_state_of_release_1_1_0(ada, watch, tmp_path):
    watch()
    state = tmp_path / "watch.json"
    state.write_text(json.dumps(without(json.loads(state.read_text()), "url")))
    ok(ada.post(f"/matches/{ada.start()['id']}/resign"))
    entering.catch_up()

    assert "1 leaves, and extends what was kept" in watch()
