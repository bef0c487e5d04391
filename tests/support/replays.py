"""Matches worth looking back over, and the published shapes of the answers about them."""

from datetime import timedelta
from functools import cache
from itertools import count
from random import Random

import jsonschema
from django.db import transaction
from drf_spectacular.generators import SchemaGenerator

from finalcard.common import clock
from finalcard.engine.commands import PLAYER, TIMER, Order
from finalcard.engine.decide import decide, start
from finalcard.engine.setup import Setup
from finalcard.matches.creating import Earlier, Sitter, create_match
from tests.engine.random_play import any_command
from tests.records.tables import id_of, play

_RULES = {"challenge": True, "stacking": True, "jump_in": True, "draw_when_able": True}
_SETUP = Setup.of(
    "scuffed", [None, None, "smart"], _RULES | {"turn_seconds": 15, "target_score": 350}
)
_SEED = bytes(range(32))
_WANTED = {"seat_caught", "challenge_decided", "pile_reshuffled", TIMER}
_MOST_COMMANDS = 260


@cache
def _eventful_commands():
    for attempt in count():
        random, state, seen = Random(attempt), start(_SETUP, _SEED).state, set()
        commands = [Order("leave", 1, "left", by=PLAYER), Order("return", 1, by=PLAYER)]
        while len(commands) < _MOST_COMMANDS and state.status == "playing":
            commands.append(any_command(state, random))
            events, state = decide(state, commands[-1])
            seen |= {commands[-1].by, *(event.type for event in events)}
            if seen >= _WANTED:
                return commands
    return None


@transaction.atomic
def eventful_match(first, second):
    """Two people and a bot finish several rounds, with every kind of event that can be filtered."""
    began = clock.now() - timedelta(hours=3)
    history = [
        Earlier(command, clock.stamp(began + timedelta(seconds=30 * number)))
        for number, command in enumerate(_eventful_commands(), 1)
    ]
    sitters = [Sitter(id_of(player), player.player["name"]) for player in (first, second)]
    match = create_match(
        _SETUP, [*sitters, Sitter()], seed=_SEED, began_at=clock.stamp(began), history=history
    )
    play(match)
    return {"id": str(match.id)}


def every_event(client, match, **query):
    events = []
    while page := client.events(match, after=len(events), **query):
        events += page
    return events


@cache
def _components():
    return SchemaGenerator().get_schema(public=True)["components"]


def assert_shape(name, body):
    """`body` is what the OpenAPI document calls `name`, with no field that it does not list."""
    schemas = dict(_components()["schemas"])
    for strict in ("ViewChanges", "Step", "Review", "Decision", "Alternative", name):
        schemas[strict] = schemas[strict] | {"additionalProperties": False}
    schema = {"$ref": f"#/components/schemas/{name}", "components": {"schemas": schemas}}
    jsonschema.Draft202012Validator(schema).validate(body)
