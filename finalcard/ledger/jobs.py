from datetime import timedelta

from finalcard.jobs.kinds import SHORT, job
from finalcard.ledger import entering


@job("ledger", SHORT, every=timedelta(seconds=2))
def enter(_run: object) -> None:
    entering.catch_up()
