"""The scheduler's and the worker's parts, for tests that run neither."""

from finalcard.jobs import dispatching, kinds, leases, running


def due(lane=kinds.LONG):
    """The keys of the jobs that are waiting for a worker."""
    return [key for _kind, key in leases.due(lane)]


def run_next(lane=kinds.LONG):
    """Runs one job, or one slice of it. Gives its key, or None if nothing was due."""
    if job := leases.claim(lane):
        running.run(job)
    return job and job.key


def run_jobs(lane=kinds.LONG):
    """Runs the lane's jobs until none is due, periodic ones too, and gives each run's key.

    Compaction's runs are not listed, since they come whatever the test is about.
    """
    dispatching.add_periodic()
    dispatching.add_due_keys()
    keys = []
    while job := leases.claim(lane):
        running.run(job)
        keys += [job.key] * (job.kind != "compact")
    return keys
