"""One first attempt, one seed a day, and the order of the standings."""

from datetime import timedelta
from functools import partial
from itertools import product

from finalcard.daily import attempts, days, standings
from finalcard.daily.models import Attempt, Day
from finalcard.players.models import Player
from tests.support.matches import at_once


def test_requests_at_once_share_one_day_and_one_attempt_each(transactional_db):
    players = [Player.objects.create(name=name) for name in ("Ada", "Grace")]

    started = at_once(*(partial(attempts.start, p.id, days.today()) for p in players * 4))

    assert [resumed for _match, resumed in started].count(False) == 2
    assert len({match.id for match, _resumed in started}) == Attempt.objects.count() == 2
    assert {match.state.seed for match, _resumed in started} == {bytes(Day.objects.get().seed)}


def test_merit_orders_by_win_then_score_then_fewer_rounds_then_earlier_finish():
    time_left = (timedelta(days=1), timedelta(milliseconds=2), timedelta(milliseconds=1))
    best_first = product((True, False), (1739, 500, 499, 0), (1, 2, 50_000), time_left)

    merits = [standings.merit(*result) for result in best_first]

    assert merits == sorted(set(merits), reverse=True)
    assert max(merits) < 2**63
