"""The example host, bot and chat bot, as programs, against a service with its limits on."""

import json
import runpy
import subprocess
import sys
from collections import Counter
from subprocess import PIPE

import httpx
import pytest
from jsonschema import Draft202012Validator

from finalcard.players.models import BAN, Sanction
from finalcard.stack.folder import INSTALLATION
from finalcard.stack.ports import free_port
from finalcard_client import App
from tests.support.apps import AppApi
from tests.support.client import eventually
from tests.support.servers import temporary_stack

NAMES = ["Ada", "Bo", "Cy", "Di", "Ed", "Flo", "Gus", "Hal", "Ida", "Jo", "Kit", "Lu"]
GOLD = [f"gold-{number}" for number in range(1, 8)]
# They take turns to play gold, until the first seat is left with a card that does not fit.
SECOND_SEAT_WINS = [*GOLD[:6], "crimson-9", *GOLD, "gold-0", "ocean-8"]
TABLE = {"options": {"target_score": 0, "turn_hours": 24}, "deck": SECOND_SEAT_WINS}


@pytest.fixture(scope="module")
def service():
    with temporary_stack({"FINALCARD_WEBHOOK_NETWORKS": "127.0.0.0/8"}) as stack:
        yield stack


@pytest.fixture
def example(service, tmp_path):
    started = []

    def start(name, *arguments):
        command = [sys.executable, INSTALLATION / "examples" / name, "--url", service.url]
        options = {"cwd": tmp_path, "env": {}, "stdin": PIPE, "stdout": PIPE, "text": True}
        started.append(subprocess.Popen([*command, *arguments], **options))
        return started[-1]

    yield start
    for program in started:
        program.kill()
        program.communicate()


def output_of(program):
    printed, _ = program.communicate(timeout=240)
    assert program.returncode == 0
    return printed.splitlines()


def test_the_host_takes_a_dozen_people_through_a_cup_though_it_is_down_for_a_while(
    service, example, tmp_path, todays_document
):
    port = free_port()
    create = ["-m", "finalcard", "create_app", "Cup", "--webhook", f"http://127.0.0.1:{port}"]
    made = subprocess.check_output([sys.executable, *create], env=service.environment)
    (tmp_path / "app.json").write_bytes(made)
    arguments = ["host.py", "app.json", *NAMES, f"--port={port}", f"--table={json.dumps(TABLE)}"]
    app = App(service.url, json.loads(made)["key"], http=httpx.Client(trust_env=False))

    def deliveries():
        return list(app.pages("/app/deliveries", limit=200))

    host = example(*arguments)
    eventually(lambda: sum(each["type"] == "turn" for each in deliveries()) > 20, 120)
    host.kill()
    failed = eventually(lambda: [each["id"] for each in deliveries() if each["error"]])
    printed = output_of(example(*arguments))

    exports = list(app.exports())
    views = [app.request("GET", f"/matches/{export['match']}") for export in exports]
    tables = [[seat["name"] for seat in view["seats"]] for view in views]  # the final is first
    assert len(tables) == len(NAMES) - 1
    assert printed[-1] == f"{tables[0][1]} wins the cup"
    assert Counter([loser for loser, _winner in tables] + [tables[0][1]]) == Counter(NAMES)
    senders = {event["data"].get("by") for export in exports for event in export["events"][1:]}
    assert senders == {None, "player"}
    sent = {each["id"]: each for each in deliveries()}
    assert any(sent[id]["status"] == "delivered" and sent[id]["attempts"] > 1 for id in failed)
    assert app.retry_delivery(failed[0])["status"] == "pending"
    schema = {"$ref": "#/components/schemas/WebhookMessage", **todays_document}
    for delivery in {each["type"]: each for each in sent.values()}.values():
        Draft202012Validator(schema).validate(delivery)
    app.http.close()


def test_the_host_gives_a_walkover_against_someone_who_is_banned(api, tmp_path):
    cup = runpy.run_path(INSTALLATION / "examples/host.py")["Cup"]
    app = App("http://localhost", AppApi.create().token, http=api)
    host = cup(app, ["Ada", "Bo"], TABLE, tmp_path / "cup.sqlite3")
    ada = app.put_player(f"{host.id}-0", "Ada")
    Sanction.objects.create(player_id=ada["id"], kind=BAN, reason="Insults.")

    host.begin()

    assert host.is_over.is_set() and host.names[host.fact("winner 1")] == "Bo"
    host.db.close()


def test_the_bot_plays_many_matches_at_once_and_downloads_them(example, tmp_path):
    printed = output_of(example("bot.py", "--matches=16", "--at-once=12"))

    exports = list(map(json.loads, (tmp_path / "matches.ndjson").read_text().splitlines()))
    endings = [export["events"][-1] for export in exports]
    assert len({export["match"] for export in exports}) == 16
    assert {ending["type"] for ending in endings} == {"match_finished"}
    wins = sum(ending["data"]["winners"] == [0] for ending in endings)
    assert printed[0] == f"Won {wins} of 16 against Smart."


def test_the_chat_bot_is_killed_and_carries_on_with_every_turn_and_ending(
    service, example, tmp_path
):
    create = [sys.executable, "-m", "finalcard", "create_app", "Chat"]
    (tmp_path / "app.json").write_bytes(subprocess.check_output(create, env=service.environment))
    people, heard = {"ada", "bo", "cy"}, []

    def say(chat, ref, text):
        print(ref, text, file=chat.stdin, flush=True)

    def until(chat, start):
        """Yields whoever is told a line that begins so."""
        for line in chat.stdout:
            heard.append(line)
            if line.partition(" ")[2].startswith(start):
                yield line[1:].split()[0], line

    chat = example("chat.py", "app.json")
    for ref in people:
        say(chat, ref, "play")
    prompted = {ref for _, (ref, _line) in zip(people, until(chat, "[1] "), strict=False)}
    say(chat, "ada", "play")
    next(until(chat, "You have a match running."))
    chat.kill()
    with App(service.url, json.loads((tmp_path / "app.json").read_bytes())["key"]) as app:
        app.player("cy").resign(next(app.player("cy").matches())["id"])

    chat, finished = example("chat.py", "app.json"), []
    for ref, line in until(chat, ("[1] ", "Say `play` for")):
        say(chat, ref, "1") if "[1] " in line else finished.append(ref)
        if len(finished) == len(people):
            break
    chat.communicate(timeout=60)
    again = example("chat.py", "app.json")
    say(again, "bo", "play")
    first = next(until(again, ("[1] ", "Say `play` for")))

    assert prompted == set(finished) == people and chat.returncode == 0
    assert first[0] == "bo" and "[1] " in first[1]  # and no ending is told twice
    assert any(line.startswith("@ada You play") for line in heard)
    assert len((INSTALLATION / "examples/chat.py").read_text().splitlines()) < 100
