from finalcard.jobs.kinds import LONG, job, tidying
from replays import reviews
from replays.analysis import making

TRIES = 4  # after which it waits for somebody to ask again

job(reviews.JOB, LONG, tries=TRIES)(reviews.make)
job(making.JOB, LONG, tries=TRIES)(making.make)
tidying("old reviews", reviews.forget_old)
