from desk.batches import running
from finalcard.jobs.kinds import LONG, job

job(running.JOB, LONG)(running.work_through)
