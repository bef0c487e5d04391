"""A pool's match that everybody has left."""

from datetime import timedelta

from finalcard.common import clock
from finalcard.rooms import abandoning
from tests.ratings.tables import pool_match
from tests.support.client import ok


def test_it_ends_in_the_time_that_a_forfeit_takes(api, ada, bo, cy):
    left, kept = pool_match(ada, bo), pool_match(ada, cy)
    for player, match in ((ada, left), (bo, left), (ada, kept)):
        ok(player.post(f"/matches/{match['id']}/leave"))

    for seconds, live in ((0, [kept, left]), (46, [kept])):
        with clock.stopped_at(clock.now() + timedelta(seconds=seconds)):
            abandoning.end_deserted_matches()
        assert [each["id"] for each in api.read("/live")["results"]] == [it["id"] for it in live]
    assert [seat["outcome"] for seat in bo.view(left)["seats"]] == ["loss", "loss"]
