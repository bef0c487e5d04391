"""Levels, weeks, and what the daily challenges count."""

from collections import Counter
from datetime import date, timedelta
from itertools import pairwise

import pytest

from finalcard.engine import events as ev
from finalcard.engine.events import Event, by_command
from finalcard.matches import log
from finalcard.records import challenges, leaderboard, xp
from finalcard.records.models import Result
from tests.records.tables import finish, id_of, play, table
from tests.support.client import ok


@pytest.mark.parametrize(("level", "needed"), [(2, 100), (3, 300), (4, 600), (10, 4500)])
def test_a_level_begins_exactly_at_its_xp(level, needed):
    assert xp.needed_for(level) == needed
    assert (xp.level_at(needed - 1), xp.level_at(needed)) == (level - 1, level)


def test_a_week_runs_from_monday_also_across_the_new_year():
    days = (date(2026, 12, 27), date(2026, 12, 28), date(2027, 1, 3), date(2027, 1, 4))

    assert list(map(leaderboard.week_of, days)) == ["2026-W52", "2026-W53", "2026-W53", "2027-W01"]


def test_all_three_challenges_change_every_day():
    sets = [challenges.of_day(date(2027, 1, 1) + timedelta(days=n)) for n in range(140)]

    assert len(set(map(tuple, sets))) == 140
    assert not any(set(today) & set(tomorrow) for today, tomorrow in pairwise(sets))


def test_a_past_days_challenges_never_change():
    assert [challenge.title for challenge in challenges.of_day(date(2027, 1, 1))] == [
        "Play 10 gold cards",
        "Play 5 Reverses",
        "Win a round worth 75 points or more",
    ]


def played(card, seat=0, **sender):
    return Event(ev.CARD_PLAYED, {"seat": seat, "card": card, **sender})


def test_only_a_persons_own_cards_and_calls_are_feats():
    events = [
        played("gold-skip", by="player"),
        played("gold-1", seat=1, by="player"),
        played("gold-2", by="timer"),
        Event(ev.CALL_MADE, {"seat": 0}),
        Event(ev.SEAT_CAUGHT, {"seat": 1, "by": "player"}),
        played("wild-draw4"),
        Event(ev.CALL_MADE, {"seat": 0}),
        played("ocean-3", by="bot"),
        Event(ev.ROUND_ENDED, {"winners": [0, 2], "points": 75}),
        Event(ev.ROUND_ENDED, {"winners": [1, 3], "points": 200}),
        Event(ev.MATCH_FINISHED, {"winners": [1, 3]}),
    ]

    assert challenges.feats_of(0, events) == {
        **{"cards": 2, "gold": 1, "skip": 1, "wilds": 1, "calls": 1},
        **{"rounds": 1, "points": 75, "big_rounds": 1, "matches": 1},
    }


def test_a_stand_ins_cards_are_left_out_of_a_real_match(api):
    ada, grace = api.guest("Ada"), api.guest("Grace")
    match = table(ada, grace, ruleset="final_card", target_score=200)
    play(match, until=lambda state: state.round == 2)
    ok(ada.post(f"/matches/{match['id']}/leave"))
    finish(match)

    plays = Counter(
        first.data["by"]
        for first, *_rest in by_command(log.entries(id_of(match)))
        if first.data["command"]["type"] == "play" and first.data["command"]["seat"] == 0
    )

    assert plays["bot"] > 0
    assert Result.objects.get(player_id=id_of(ada)).feats["cards"] == plays["player"] > 0
