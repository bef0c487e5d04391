from datetime import timedelta
from uuid import UUID

from finalcard.jobs.kinds import SHORT, job, tidying
from finalcard.jobs.running import Run
from finalcard.tournaments import entries, running

tidying("tournaments", running.tidy)


@job(entries.JOB, SHORT)
def advance(run: Run) -> timedelta | None:
    return running.advance(UUID(run.key))
