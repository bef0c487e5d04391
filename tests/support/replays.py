"""Matches worth looking back over, and the published shapes of the answers about them."""

from datetime import timedelta
from functools import cache
from itertools import count
from random import Random

import jsonschema
from django.db import transaction
from drf_spectacular.generators import SchemaGenerator

from bots_worker.policies.turns import next_command, timer_command
from finalcard.common import clock
from finalcard.engine.commands import PLAYER, TIMER, Order
from finalcard.engine.decide import decide, start
from finalcard.engine.setup import Setup
from finalcard.matches.creating import Earlier, Sitter, create_match
from tests.engine.random_play import any_command
from tests.records.tables import id_of, play
from tests.support.logs import recent

_RULES = {"challenge": True, "stacking": True, "jump_in": True, "draw_when_able": True}
_SETUP = Setup.of(
    "scuffed", [None, None, "smart"], _RULES | {"turn_seconds": 15, "target_score": 350}
)
_SEED = bytes(range(32))
_WANTED = {"seat_caught", "challenge_decided", "pile_reshuffled", TIMER}
_MOST_COMMANDS = 260


def _honest_command(state, log, random):
    """People play at random. Bots and the timer must not, or the log would fail to verify."""
    command = any_command(state, random)
    if command.by == PLAYER:
        return command
    if bots := next_command(state, recent(state, log)):
        return bots
    if command.by == TIMER:
        return timer_command(state, recent(state, log))
    return _honest_command(state, log, random)


@cache
def _eventful_commands():
    for attempt in count():
        random, (log, state), seen = Random(attempt), start(_SETUP, _SEED), set()
        commands = [Order("leave", 1, "left", by=PLAYER), Order("return", 1, by=PLAYER)]
        for order in commands:
            events, state = decide(state, order)
            log += events
        while len(commands) < _MOST_COMMANDS and state.status == "playing":
            commands.append(_honest_command(state, log, random))
            events, state = decide(state, commands[-1])
            log += events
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
