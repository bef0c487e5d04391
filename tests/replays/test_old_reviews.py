"""A review is a cache, and must not be kept for ever beside a match that is far smaller."""

from datetime import timedelta

from finalcard.common import clock
from replays import reviews
from replays.models import Review


def test_a_review_is_removed_after_a_week_and_made_again_when_asked_for(duel):
    for seat, days in enumerate((8, 6)):
        made_at = clock.now() - timedelta(days=days)
        Review.objects.create(
            match_id=duel["id"],
            seat=seat,
            version=reviews.REVIEW_VERSION,
            result=7,
            made_at=made_at,
        )

    reviews.forget_old()

    assert [reviews.review_of(duel["id"], seat, "asker") for seat in (0, 1)] == [None, 7]
    assert reviews.queue.find(reviews.JOB, f"{duel['id']} 0 {reviews.REVIEW_VERSION}")
