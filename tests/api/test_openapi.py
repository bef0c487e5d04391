"""The OpenAPI document is valid, types every event, and is enough to build a client from."""

import importlib
import json
import os
import subprocess
import sys
from pathlib import Path
from random import Random

import pytest
from django.core.management import call_command
from jsonschema import Draft202012Validator

from api.schema import events as event_schemas
from finalcard.engine import events as ev
from finalcard.engine.commands import PLAYER, Order
from finalcard.engine.decide import decide, start
from finalcard.engine.options import OPTION_TYPES
from finalcard.engine.setup import Setup
from finalcard.engine.visibility import ALL, redact
from tests.engine.random_play import long_runs, play_on, skip_ahead
from tests.support.client import Api, eventually, ok

EVENT_TYPES = {value for name, value in vars(ev).items() if value == name.lower()}
SAMPLES = 6  # of each event type with each set of fields


@pytest.fixture(scope="module")
def document():
    return ok(Api().get("http://localhost/api/schema"))


@pytest.fixture(scope="module")
def exact():
    return ok(Api().get("http://localhost/api/schema?exact=true"))


def nodes(node):
    if isinstance(node, dict):
        yield node
    for child in (
        node.values() if isinstance(node, dict) else node if isinstance(node, list) else ()
    ):
        yield from nodes(child)


def real_events():
    """(setup, event) from random play, and from the orders that it never gives."""
    for number, (opening, steps) in enumerate(long_runs(moves=40, one_in=151)):
        late = play_on(skip_ahead(opening.state, Random(number)), Random(number), 20)
        for decision in (opening, *(step[2] for step in (*steps, *late))):
            yield from ((opening.state.setup, event) for event in decision.events)
    parent = {"match": "00000000-0000-4000-8000-000000000000", "at": 3}
    setup = Setup.of("ono", [None, "smart"], {"turn_seconds": 15}, practice=True, parent=parent)
    opening = start(setup, bytes(32))
    yield from ((setup, event) for event in opening.events)
    for order in (
        Order("restart_clock", reason="outage"),
        Order("take_seat", 1, by=PLAYER),
        Order("abandon", reason="idle"),
    ):
        yield from ((setup, event) for event in decide(opening.state, order).events)
    state = start(Setup.of("ono", [None, None]), bytes(32)).state
    for order in (
        Order("hurry", 1 - state.turn, by=PLAYER, seconds=60),
        Order("leave", 0, "resigned", by=PLAYER),
    ):
        yield from ((state.setup, event) for event in decide(state, order).events)


def test_it_is_generated_without_a_warning_and_is_valid_openapi(document, tmp_path):
    file = tmp_path / "openapi.json"

    call_command("spectacular", "--validate", "--fail-on-warn", format="openapi-json", file=file)

    assert json.loads(file.read_text()) == document


def test_no_alternative_is_listed_twice(document):
    """A value that fits two alternatives of a `oneOf` fits the whole of it not at all."""
    choices = [node["oneOf"] for node in nodes(document) if "oneOf" in node]

    assert choices
    assert [found for found in choices if len(set(map(json.dumps, found))) < len(found)] == []


def test_real_events_of_every_type_fit_their_schemas_and_have_no_other_field(exact):
    components = json.loads(json.dumps(exact["components"]))
    for node in nodes(components):
        if "properties" in node:
            node["additionalProperties"] = False
    samples = {}
    for setup, event in real_events():
        shape = (event.type, *event.data, *event.data.get("command", ()), event.data.get("reason"))
        samples.setdefault(shape, []).append((setup, event))

    def validate(union, event):
        reference = components["schemas"][union]["discriminator"]["mapping"][event["type"]]
        assert {"$ref": reference} in components["schemas"][union]["oneOf"]
        schema = {"$ref": reference, "components": components}
        Draft202012Validator(schema).validate(json.loads(json.dumps(event)))

    for setup, event in (sample for alike in samples.values() for sample in alike[:SAMPLES]):
        envelope = {"seq": 1, "type": event.type, "at": "2030-01-01T00:00:00.000Z"}
        validate("FullEvent", envelope | {"data": event.data, "hash": "00" * 32})
        for viewer in (None, 0, 1, ALL):
            validate("Event", envelope | {"data": redact(event, setup, viewer)})

    assert {shape[0] for shape in samples} == EVENT_TYPES
    for union in ("Event", "FullEvent"):
        assert components["schemas"][union]["discriminator"]["mapping"].keys() == EVENT_TYPES


LATER_EVENT = {"seq": 9, "type": "later", "at": "2030-01-01T00:00:00.000Z", "data": {"new": 1}}


@pytest.mark.parametrize(
    ("name", "later"),
    [
        ("Event", LATER_EVENT),
        ("Event", LATER_EVENT | {"type": "seat_left", "data": {"v": 1, "seat": 0, "reason": "x"}}),
        ("RoomEvent", LATER_EVENT),
        ("MyMessage", {"event": "later", "data": {}}),
        ("WebhookMessage", {"type": "later", "timestamp": LATER_EVENT["at"], "data": {}}),
        ("LegalMove", {"type": "later"}),
        ("Command", {"type": "play", "card": "later"}),
        ("Problem", {"type": "", "title": "", "status": 409, "code": "later", "detail": ""}),
    ],
)
def test_what_a_later_release_adds_fits_all_but_the_exact_document(document, exact, name, later):
    def fits(given):
        schema = {"$ref": f"#/components/schemas/{name}", "components": given["components"]}
        return Draft202012Validator(schema).is_valid(later)

    assert (fits(document), fits(exact)) == (True, False)


def test_a_later_option_is_optional_in_a_stored_event(document):
    options = document["components"]["schemas"]["Options"]
    later = options | {
        "properties": options["properties"] | {"later": {"type": "boolean"}},
        "required": [*options["required"], "later"],
    }

    schemas = event_schemas.schemas(later)

    started = schemas["FullMatchStarted"]["properties"]["data"]["properties"]
    stored = schemas[started["options"]["$ref"].rsplit("/", 1)[1]]
    assert stored["properties"].keys() == {*OPTION_TYPES, "later"}
    assert "later" not in stored["required"]
    assert "stacking" in stored["required"]


@pytest.fixture
def generated(document, tmp_path, monkeypatch):
    """`generated("models")` imports a module of a client made from the document alone."""
    (tmp_path / "openapi.json").write_text(json.dumps(document))
    (tmp_path / "config.json").write_text('{"post_hooks": []}')  # no need to format it
    arguments = "--path=openapi.json --config=config.json --output-path=made --meta=none"
    tool = Path(sys.executable).with_name("openapi-python-client")
    result = subprocess.run(
        [tool, "generate", *arguments.split(), "--fail-on-warning"],
        cwd=tmp_path,
        capture_output=True,
        text=True,
    )
    assert result.returncode == 0, result.stdout + result.stderr
    monkeypatch.syspath_prepend(os.fspath(tmp_path))
    yield lambda name: importlib.import_module(f"made.{name}")
    for name in [name for name in sys.modules if name.split(".")[0] == "made"]:
        del sys.modules[name]


def test_a_client_generated_from_it_plays_a_match(generated, live):
    models, clients = generated("models"), generated("client")

    def call(operation, **request):
        response = generated(f"api.{operation}").sync_detailed(client=client, **request)
        assert response.status_code < 300, response.content
        return response.parsed

    def my_turn_or_the_end():
        now = call("matches.get_match", id=view.id)
        return now if now.turn in (now.seat, None) else None

    direct = {"httpx_args": {"trust_env": False}}
    with clients.Client(live.url, **direct) as client:
        token = call("guests.create_guest", body=models.NewGuest(name="Ada")).token
    with clients.AuthenticatedClient(live.url, token, **direct) as client:
        asked = models.NewMatch(models.RulesetName.ONO, bot_delay_ms=0, seed="33" * 32)
        view, played = call("matches.create_match", body=asked), []
        while (view := eventually(my_turn_or_the_end)).status == models.Status.PLAYING:
            command = models.Command.from_dict(view.legal[0].to_dict() | {"turn_id": view.turn_id})
            key = f"turn-{view.turn_id}"
            played += call(
                "matches.send_command", id=view.id, body=command, idempotency_key=key
            ).events
        log = call("matches.list_events", id=view.id).results
        export = call("matches.export_match", id=view.id)
        verdict = call("verify.verify_export", body=export)

    later = {"results": [LATER_EVENT], "next": None}
    assert [event.type_ for event in models.EventList.from_dict(later).results] == ["later"]
    assert models.View.from_dict(view.to_dict() | {"status": "later"}).status == "later"
    assert any(isinstance(event, models.CardPlayed) for event in played)
    assert all(log[event.seq - 1] == event for event in played)
    assert isinstance(log[-1], models.MatchFinished)
    assert log[-1].data.winners == view.winners
    assert (verdict.valid, verdict.events) == (True, view.version)
