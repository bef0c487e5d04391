"""Jobs in a real worker."""

from django.db import connection, transaction

from finalcard.jobs import queue
from finalcard.matches.models import Match
from finalcard.stack.process import wait_until
from replays import reviews
from replays.review import REVIEW_VERSION
from tests.support.client import BOT, ok
from tests.support.matches import QUICK_DECK

PATIENCE = 60


def test_the_ledger_goes_on_while_a_review_cannot_end(live_db, live_api):
    ada = live_api.guest()

    def entered_match():
        options = {"target_score": 0}
        match = ada.start(seats=[BOT, BOT], deck=QUICK_DECK, options=options, bot_delay_ms=0)
        assert wait_until(Match.objects.filter(id=match["id"], entered__gt=0).exists, PATIENCE)
        return match["id"]

    first = entered_match()
    path, key = f"/matches/{first}/review?seat=0", f"{first} 0 {REVIEW_VERSION}"
    with transaction.atomic(), connection.cursor() as cursor:
        cursor.execute("LOCK replays_review IN SHARE MODE")  # so it cannot store its result
        ok(ada.get(path), 202)
        assert wait_until(lambda: queue.find(reviews.JOB, key).lease, PATIENCE)
        lease = queue.find(reviews.JOB, key).lease

        entered_match()

        assert queue.find(reviews.JOB, key).lease == lease  # still the same run
    assert wait_until(lambda: ada.get(path).status_code == 200, PATIENCE, pause=0.1)
