"""The export of a match that was played offline. Nobody signs it."""

import orjson

from bots_worker.offline.match import Match
from finalcard.common import clock
from finalcard.matches import chain


def export(match: Match) -> bytes:
    seed, now = match.state.seed, clock.stamp(clock.now())
    links = chain.chained(match.log, match.id, seed, 0, chain.NO_HASH, now)
    document = {
        "format": chain.FORMAT,
        "match": match.id,
        "seed": seed.hex(),
        "public_key": None,
        "signature": None,
        "events": [entry._asdict() for entry, _body in links],
    }
    return orjson.dumps(document, option=orjson.OPT_APPEND_NEWLINE)
