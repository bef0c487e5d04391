from finalcard.jobs.kinds import OUTBOUND, job
from finalcard.jobs.running import Run
from finalcard.push import outbox


@job("push", OUTBOUND, due_keys=outbox.keys_due)
def deliver(run: Run) -> None:
    from finalcard.push import delivering  # noqa: PLC0415 - only one kind of worker sends

    delivering.PushSender().send(run)
