"""The Daily Match's streak and its result to copy, with the clock under control."""

from datetime import timedelta
from operator import itemgetter

import pytest
from django.core.management import call_command

from finalcard.daily import days
from finalcard.matches import playing
from tests.api.test_daily import MIDNIGHT, MILLISECOND, NOON, TODAY, attempt, winning_seed
from tests.records.tables import finish, id_of, play
from tests.support.client import ok, problem

DAY = timedelta(days=1)


@pytest.fixture(autouse=True)
def clock(time_machine, monkeypatch):
    """Each day is one round, which a player who follows `play` wins."""
    monkeypatch.setattr(days, "TARGET_SCORE", 1)
    monkeypatch.setattr(days, "new_seed", winning_seed)
    time_machine.move_to(NOON, tick=False)
    return time_machine


def streak(player):
    return itemgetter("current", "best", "today")(player.read("/me/streak"))


def play_days(player, clock, count):
    """Ends at noon on TODAY, which is not yet played."""
    matches = []
    for back in range(count, 0, -1):
        clock.move_to(NOON - back * DAY, tick=False)
        matches.append(attempt(player))
        finish(matches[-1])
    clock.move_to(NOON, tick=False)
    return matches


def test_a_streak_lasts_until_a_whole_day_has_been_missed(api, ada, clock):
    assert streak(ada) == (0, 0, "open")
    play_days(ada, clock, 3)
    clock.move_to(MIDNIGHT - MILLISECOND, tick=False)
    assert (streak(ada), streak(api.guest("Bo"))) == ((3, 3, "open"), (0, 0, "open"))

    clock.move_to(MIDNIGHT, tick=False)
    assert streak(ada) == (0, 3, "open")
    finish(attempt(ada, TODAY))  # practice cannot mend it
    finish(attempt(ada))
    assert streak(ada) == (1, 3, "counted")
    problem(api.get("/me/streak"), 401, "unauthenticated")


@pytest.mark.parametrize("ends", [MIDNIGHT - MILLISECOND, MIDNIGHT])
def test_the_last_moment_counts_before_any_worker_has_settled_it(ada, clock, ends):
    play_days(ada, clock, 1)
    match = attempt(ada)
    assert streak(ada) == (1, 1, "open")

    clock.move_to(ends, tick=False)
    play(match)
    clock.move_to(MIDNIGHT, tick=False)

    shared = ada.read(f"/daily/{TODAY}/share")
    assert streak(ada)[0] == shared["streak"] == 2
    assert ("(not ranked)" in shared["text"]) == (ends == MIDNIGHT)


def test_a_match_that_runs_past_midnight_is_unranked_but_keeps_the_streak(ada, clock):
    play_days(ada, clock, 2)
    clock.move_to(MIDNIGHT - timedelta(minutes=10), tick=False)
    late = attempt(ada)
    clock.move_to(MIDNIGHT + timedelta(minutes=10), tick=False)
    assert (streak(ada), ada.read("/me/streak")["unfinished"]) == ((2, 2, "open"), late["id"])

    finish(late)
    assert (streak(ada), ada.read("/me/streak")["unfinished"]) == ((3, 3, "open"), None)
    for _day in range(3):
        finish(attempt(ada))
        clock.shift(DAY)
    call_command("rebuild")

    assert streak(ada) == (6, 6, "open")
    assert ada.read(f"/daily/{TODAY}")["attempt"]["unranked"]["code"] == "late"
    playing.void(id_of(late))
    assert streak(ada) == (3, 3, "open")


@pytest.mark.parametrize(("delay", "leaves"), [(DAY, False), (timedelta(), True)])
def test_a_late_match_does_not_count_after_a_whole_day_or_a_stand_in(ada, clock, delay, leaves):
    match = attempt(ada)
    clock.move_to(MIDNIGHT + delay, tick=False)
    for step in ("leave", "return") * leaves:
        ok(ada.post(f"/matches/{match['id']}/{step}"))
    assert ada.read("/me/streak")["unfinished"] is None

    assert finish(match).status == "finished"
    assert streak(ada) == (0, 0, "open")


@pytest.mark.parametrize("way_out", ["leave", "resign"])
def test_an_attempt_that_cannot_be_ranked_ends_the_streak_at_once(ada, clock, way_out):
    play_days(ada, clock, 2)
    ok(ada.post(f"/matches/{attempt(ada)['id']}/{way_out}"))

    assert streak(ada) == (0, 2, "missed")
    problem(ada.get("/daily/today/share"), 404, "not_found")


def test_a_void_cuts_the_streak_where_it_falls(ada, clock):
    matches = play_days(ada, clock, 4)
    finish(latest := attempt(ada))

    playing.void(id_of(matches[2]))
    assert streak(ada) == (2, 2, "counted")
    playing.void(id_of(latest))
    assert streak(ada) == (0, 2, "missed")
    problem(ada.get("/daily/today/share"), 404, "not_found")


def test_the_result_says_only_what_the_standings_do(ada, clock):
    play_days(ada, clock, 1)
    problem(ada.get("/daily/today/share"), 404, "not_found")
    finish(attempt(ada))
    attempt(ada)  # a second try does not replace it
    line, url = ada.read("/daily/today")["me"], f"http://localhost/daily/{TODAY}"

    assert ada.read("/daily/today/share") == {
        "text": f"Final Card Daily {TODAY}\n{'🟨' * 10}\n"
        f"🏆 Won with {line['score']} points in 1 round\n🔥 2 days in a row\n{url}",
        "url": url,
        "streak": 2,
    }


def test_a_loss_in_practice_is_shared_as_one(ada, monkeypatch):
    monkeypatch.setattr(days, "TARGET_SCORE", 200)
    monkeypatch.setattr(days, "new_seed", lambda: bytes(32))
    state = finish(attempt(ada, "2031-03-01"))
    assert 0 not in state.winners

    title, bar, verdict, _url = ada.read("/daily/2031-03-01/share")["text"].split("\n")

    assert title == "Final Card Daily 2031-03-01 (practice)"
    assert (len(bar), bar.count("🟨")) == (10, state.scores[0] // 20)
    assert verdict == f"Scored {state.scores[0]} points in {state.round} rounds"


def test_a_days_page_has_a_preview_that_no_deal_or_result_changes(api, ada, client):
    before = client.get(f"/daily/{TODAY}").text
    finish(attempt(ada))

    assert client.get(ada.read("/daily/today/share")["url"]).text == before
    assert '<meta property="og:title" content="The Daily Match of 5 March 2031">' in before
    for date in ("2031-03-06", "2031-02-30", "soon"):
        assert client.get(f"/daily/{date}").status_code == 404
