"""Getting a review made, and keeping it."""

from datetime import timedelta
from uuid import UUID

from django.db.models import QuerySet

from finalcard.common import clock, limits
from finalcard.common.problems import Problem
from finalcard.jobs import queue
from finalcard.jobs.running import Run
from finalcard.matches import log, snapshots
from finalcard.matches.models import Match
from replays.models import Review
from replays.review import REVIEW_VERSION, ShownReview, review

JOB = "review"
KEPT_FOR = timedelta(days=7)  # one is several times the size of its match's packed log
FORGOTTEN_AT_A_TIME = 500  # far more than can be made between two tidyings


def review_of(match_id: UUID, seat: int, asker: object, origin: str = "") -> ShownReview | None:
    """The review of a seat in an open match, or None while a worker has yet to make it."""
    key = f"{match_id} {seat} {REVIEW_VERSION}"
    job = queue.find(JOB, key)  # first, since it goes only after the review is stored
    if made := _row(match_id, seat).first():
        return made.result
    if not job:
        limits.spend(limits.REVIEWS, asker)
    elif job.failures:
        raise Problem(500, "internal_error", "The review could not be made. Try again later.")
    if not (job and job.due_at):
        queue.enqueue_for(asker, origin, JOB, key)
    return None


def make(run: Run) -> None:
    match, *numbers = run.key.split()
    match_id, (seat, version) = UUID(match), map(int, numbers)
    if version == REVIEW_VERSION and not _row(match_id, seat).exists():
        entries, seed = log.entries(match_id), snapshots.load(match_id).state.seed
        result = review(entries, seed, seat, run.progress or (), run.give_way)
        Review.objects.create(match_id=match_id, seat=seat, version=version, result=result)


def drop_cache(matches: QuerySet[Match]) -> int:
    """Forgets their reviews, and says how many. Each is made again when it is next asked for."""
    return Review.objects.filter(match__in=matches).delete()[0]


def forget_old() -> None:
    old = Review.objects.filter(made_at__lt=clock.now() - KEPT_FOR).order_by("made_at")
    Review.objects.filter(pk__in=old.values("pk")[:FORGOTTEN_AT_A_TIME]).delete()


def _row(match_id: UUID, seat: int) -> QuerySet[Review]:
    return Review.objects.filter(match_id=match_id, seat=seat, version=REVIEW_VERSION)
