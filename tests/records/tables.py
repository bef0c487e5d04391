"""People, and whole matches played quickly, for the tests of accounts, records and days."""

from functools import partial
from itertools import count
from uuid import UUID

from django.conf import settings
from django.test import override_settings

from bots_worker.policies.turns import HISTORY, next_command, timer_command
from finalcard.daily.models import Day, Standing
from finalcard.engine.commands import PLAYER, Order
from finalcard.engine.decide import decide, start
from finalcard.engine.setup import Setup
from finalcard.matches.creating import Sitter, create_match
from finalcard.matches.writing import writing
from finalcard.records.models import Progress, Record, Result, Tally
from tests.support.client import Api, ok
from tests.support.matches import work

PASSWORD = "seven violet herons"
QUICK_HASHER = "django.contrib.auth.hashers.MD5PasswordHasher"


def quick_hashing():
    return override_settings(PASSWORD_HASHERS=[QUICK_HASHER, *settings.PASSWORD_HASHERS])


def credentials(username, password=PASSWORD):
    return {"username": username, "password": password}


def sign_up(client, username):
    with quick_hashing():
        return Api(**ok(client.post("/accounts", json=credentials(username)), 201))


def id_of(thing):
    """Of a player's client, a view or a stored match."""
    if isinstance(thing, Api):
        return UUID(thing.player["id"])
    return UUID(thing["id"]) if isinstance(thing, dict) else thing.id


def table(*seats, ruleset="ono", seed=1, **options):
    """A match that counts, though its deal is known. A seat is a player's client, or None."""
    levels = [None if seat else "smart" for seat in seats]
    sitters = [Sitter(id_of(seat), seat.player["name"]) if seat else Sitter() for seat in seats]
    setup = Setup.of(ruleset, levels, options, bot_delay_ms=0)
    return {"id": str(create_match(setup, sitters, seed=seed.to_bytes(32)).id)}


def _step(state, history):
    return next_command(state, history) or timer_command(state, history)._replace(by=PLAYER)


def play(match, until=lambda state: False):
    """People play as Smart bots would, all in one write. Nothing is settled."""
    with writing(id_of(match)) as writer:
        while not (writer.match.has_ended or until(writer.match.state)):
            writer.submit(_step(writer.match.state, partial(writer.recent, HISTORY)))
    return writer.match.state


def finish(match):
    state = play(match)
    work(id_of(match))
    return state


def order(match, *parts, **named):
    with writing(id_of(match)) as writer:
        writer.submit(Order(*parts, **named))


def seed_won_by(seat, setup):
    """The first seed from which `play` ends with `seat` among the winners."""
    for seed in count(1):
        events, state = start(setup, seed.to_bytes(32))
        while state.status == "playing":
            recent = partial(events.__getitem__, slice(max(state.round_seq - 1, 0), None))
            added, state = decide(state, _step(state, lambda r=recent: r()[-HISTORY:]))
            events += added
        if seat in state.winners:
            return seed
    return None


def every_record():
    """Every row that settling writes."""
    rows = {
        model.__name__: list(model.objects.order_by("pk").values())
        for model in (Result, Record, Tally, Progress, Standing)
    }
    return rows | {"Day": list(Day.objects.order_by("date").values("date", "players"))}
