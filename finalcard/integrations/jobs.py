from finalcard.integrations import outbox
from finalcard.jobs.kinds import OUTBOUND, job, tidying
from finalcard.jobs.running import Run

tidying("old deliveries", outbox.tidy)


@job("webhooks", OUTBOUND, due_keys=outbox.apps_due)
def deliver(run: Run) -> None:
    from finalcard.integrations import webhooks  # noqa: PLC0415 - only one kind of worker sends

    webhooks.deliver(run)
