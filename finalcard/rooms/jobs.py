from datetime import timedelta

from finalcard.jobs.kinds import SHORT, job, tidying
from finalcard.jobs.running import Run
from finalcard.rooms import abandoning, expiry, pairing, waiting
from finalcard.rooms.pools import POOLS

tidying("idle rooms", expiry.expire_idle_rooms)
tidying("deserted pool matches", abandoning.end_deserted_matches)


@job("pairing", SHORT, due_keys=waiting.busy_pools)
def pair(run: Run) -> timedelta | None:
    return pairing.tend(POOLS[run.key])
