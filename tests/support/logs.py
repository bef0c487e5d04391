"""Signed logs made with no database, honestly or not."""

from datetime import UTC, datetime, timedelta

from bots_worker.policies.turns import HISTORY, next_command, timer_command
from finalcard.common import clock
from finalcard.engine.commands import PLAYER
from finalcard.engine.decide import decide, start
from finalcard.matches import chain, signing
from replays.reading import FORMAT

MATCH = "00000000-0000-4000-8000-000000000000"
BEGAN, PACE = datetime(2026, 1, 5, 12, tzinfo=UTC), timedelta(seconds=30)


def recent(state, log):
    return lambda: log[max(state.round_seq - 1, 0) :][-HISTORY:]


def fairly(state, log):
    """The next command, with people playing as the timer would."""
    history = recent(state, log)
    return next_command(state, history) or timer_command(state, history)._replace(by=PLAYER)


def played(setup, seed, blinding=None, secret=None, choose=fairly):
    """An export. Commands come 30 s apart, so the shortest timer is always due."""
    log, state = start(setup, seed, blinding)
    times = [BEGAN] * len(log)
    while state.status == "playing":
        added, state = decide(state, choose(state, log))
        log, times = log + added, times + [times[-1] + PACE] * len(added)
    events = [
        {"seq": seq, "type": event.type, "at": clock.stamp(at), "data": event.data}
        for seq, (event, at) in enumerate(zip(log, times, strict=True), 1)
    ]
    file = {"format": FORMAT, "match": MATCH, "seed": seed.hex()}
    return signed_anew(file | ({"secret": secret.hex()} if secret else {}) | {"events": events})


def signed_anew(file):
    """Hashed again, and signed with the service's own key."""
    previous, seed, events = chain.NO_HASH, bytes.fromhex(file["seed"]), []
    for event in file["events"]:
        body = chain.body_of(file["match"], *(event[k] for k in ("seq", "type", "at", "data")))
        previous = chain.link(seed, previous, chain.canonical(body))
        events.append(event | {"hash": previous})
    key, signature = signing.sign(previous)
    head = {name: value for name, value in file.items() if name != "events"}
    return head | {"public_key": key.hex(), "signature": signature.hex(), "events": events}
