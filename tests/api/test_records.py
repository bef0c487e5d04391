"""The record, history, challenges and leaderboard, as players read them."""

from datetime import UTC, date, datetime, timedelta

import pytest
from django.contrib.auth.models import User

from finalcard.engine.setup import Setup
from finalcard.matches import playing
from finalcard.players.models import Player
from finalcard.records import challenges
from finalcard.records.models import Tally
from tests.records.tables import finish, id_of, order, play, seed_won_by, sign_up, table
from tests.support.client import BOT, HUMAN, ok, problem
from tests.support.matches import work

SUNDAY_NIGHT = datetime(2031, 3, 9, 23, tzinfo=UTC)
NOTHING = dict.fromkeys(
    ("played", "wins", "draws", "losses", "rounds_won", "best_round", "daily_wins"), 0
) | {"stand_in_wins": 0}


@pytest.fixture(autouse=True)
def clock(time_machine):
    time_machine.move_to(SUNDAY_NIGHT, tick=False)
    return time_machine


@pytest.fixture
def ada(api):
    return sign_up(api, "Ada")


@pytest.fixture
def grace(api):
    return sign_up(api, "Grace")


def duel(winner, loser=None, ruleset="ono"):
    """One round, which `winner` will win."""
    setup = Setup.of(ruleset, [None, None if loser else "smart"], {"target_score": 0})
    return table(winner, loser, ruleset=ruleset, seed=seed_won_by(0, setup), target_score=0)


def record(player):
    return player.read("/me")["record"]


def history(player, **query):
    return player.read("/me/matches", **query)["results"]


def leaders(client, **query):
    lines = client.read("/leaderboard", **query)["results"]
    return [(line["player"]["name"], line["wins"], line["points"]) for line in lines]


def challenge_xp(player):
    return sum(c["xp"] for c in player.read("/me/challenges")["results"] if c["done"])


def test_a_match_of_several_rounds_is_counted_as_its_rounds_say(api, ada, grace):
    match = table(ada, grace, ruleset="final_card", target_score=150)
    state = finish(match)
    rounds = api.read(f"/matches/{match['id']}/rounds")["results"]

    assert len(rounds) > 2
    for seat, player in enumerate((ada, grace)):
        won, points = seat in state.winners, [r["points"] for r in rounds if r["winner"] == seat]
        assert record(player) == NOTHING | {
            "played": 1,
            "wins" if won else "losses": 1,
            "rounds_won": len(points),
            "best_round": max(points, default=0),
        }
        xp = 10 + 40 * won + 5 * len(points) + sum(points) // 10
        assert history(player)[0]["xp"] == xp
        assert player.read("/me")["xp"] == xp + challenge_xp(player)
        assert (player.player["name"], won, sum(points)) in leaders(api)


def test_every_member_of_the_winning_team_gets_the_win_and_the_full_points(api):
    players = [sign_up(api, name) for name in ("Ada", "Grace", "Alan", "Edsger")]
    state = finish(table(*players, teams=True))
    points = state.last_round["points"]

    assert len(state.winners) == 2
    assert set(leaders(api)) == {
        (player.player["name"], *((1, points) if seat in state.winners else (0, 0)))
        for seat, player in enumerate(players)
    }
    assert [record(players[seat])["best_round"] for seat in state.winners] == [points, points]


@pytest.mark.parametrize("match", [{"seed": "ab" * 32}, {"seats": [BOT, BOT]}])
def test_practice_and_bot_only_matches_count_for_nothing(ada, match):
    finish(ada.start(ruleset="ono", **match))

    assert (record(ada), ada.read("/me")["xp"], leaders(ada)) == (NOTHING, 0, [])


def test_pass_and_play_is_one_unranked_match_for_the_first_seat(ada):
    state = finish(ada.start(ruleset="ono", seats=[BOT, HUMAN, HUMAN]))

    [entry] = history(ada)

    assert (entry["seat"], entry["my_seats"], entry["ranked"]) == (1, [1, 2], False)
    assert (record(ada)["played"], record(ada)["wins"]) == (1, state.winners == (1,))
    assert (ada.read("/me")["xp"], leaders(ada)) == (0, [])


def test_abandonment_is_a_loss_for_who_left_or_stalled_and_a_draw_for_the_rest(api, ada, grace):
    alan = sign_up(api, "Alan")
    match = table(ada, grace, alan, ruleset="final_card", target_score=5000)
    state = play(match, until=lambda state: all(state.scores) and state.turn == 0)
    ok(grace.post(f"/matches/{match['id']}/leave"))

    order(match, "abandon", reason="idle")
    work(match)

    assert [history(p)[0]["outcome"] for p in (ada, grace, alan)] == ["loss", "loss", "draw"]
    assert [(record(p)["losses"], record(p)["draws"]) for p in (ada, alan)] == [(1, 0), (0, 1)]
    assert set(leaders(api)) == {("Ada", 0, 0), ("Grace", 0, 0), ("Alan", 0, state.scores[2])}
    assert [player.read("/me")["xp"] > 0 for player in (ada, grace, alan)] == [False, False, True]


@pytest.mark.parametrize("before_the_void", [finish, play, id_of])
def test_a_voided_match_is_a_draw_that_earns_nothing(api, ada, grace, before_the_void):
    match = duel(ada, grace)
    before_the_void(match)

    playing.void(id_of(match))
    work(match)

    for player in (ada, grace):
        assert record(player) == NOTHING | {"played": 1, "draws": 1}
        assert (player.read("/me")["xp"], history(player)[0]["outcome"]) == (0, "draw")
        assert {c["progress"] for c in player.read("/me/challenges")["results"]} == {0}
    assert leaders(api) == []


def test_a_void_leaves_the_other_matches_as_they_were(ada):
    finish(duel(ada))
    before = ada.read("/me"), leaders(ada), ada.read("/me/challenges")
    finish(voided := table(ada, None, None, ruleset="final_card", target_score=200))

    playing.void(id_of(voided))
    work(voided)

    before[0]["record"] |= {"played": 2, "draws": 1}
    assert (ada.read("/me"), leaders(ada), ada.read("/me/challenges")) == before


def test_history_lists_running_and_ended_matches_newest_first(ada, grace, clock):
    state = finish(ended := duel(ada, grace))
    clock.shift(timedelta(seconds=1))
    daily = ok(grace.post("/daily/today/matches"), 201)
    clock.shift(timedelta(seconds=1))
    running = grace.start()

    def ids(**query):
        return [{"id": entry["id"]} for entry in history(grace, **query)]

    running, daily = {"id": running["id"]}, {"id": daily["id"]}
    assert ids() == [running, daily, ended]
    assert (ids(status="playing"), ids(status="Finished")) == ([running, daily], [ended])
    assert ids(daily="true") == ids(daily="today") == ids(daily="2031-03-09") == [daily]
    assert (ids(daily="false"), ids(daily="2031-03-08")) == ([running, ended], [])
    assert ids(daily="true", status="finished") == []
    first, _daily, last = history(grace)
    assert (first["outcome"], first["ended_at"]) == (None, None)
    assert (last["seat"], last["outcome"], last["winners"], last["ranked"]) == (
        1,
        "loss",
        [0],
        True,
    )
    assert [(seat["name"], seat["score"]) for seat in last["seats"]] == [
        ("Ada", state.scores[0]),
        ("Grace", 0),
    ]


def test_history_pages_through_matches_of_the_same_millisecond(ada):
    started = {ada.start(seats=[HUMAN, HUMAN])["id"] for _ in range(5)}

    page, seen = {"next": "/me/matches?limit=2"}, []
    while page["next"]:
        page = ok(ada.get(page["next"]))
        seen += [entry["id"] for entry in page["results"]]

    assert sorted(seen) == sorted(started)


@pytest.mark.parametrize(
    "query",
    [
        "me/matches?status=won",
        "me/matches?daily=soon",
        "leaderboard?by=xp",
        "leaderboard?period=year",
        "leaderboard?ruleset=snap",
        "leaderboard?cursor=x",
    ],
)
def test_a_bad_filter_is_named(ada, query):
    refusal = problem(ada.get(f"/{query}"), 400, "invalid")

    assert list(refusal["errors"]) == [query.split("?")[1].split("=")[0]]


def test_the_leaderboard_is_kept_by_week_and_by_rule_set(api, ada, grace, clock):
    last_week = finish(duel(ada, grace)).scores[0]
    clock.shift(timedelta(hours=1))
    this_week = finish(duel(grace, ruleset="scuffed")).scores[0]

    assert set(leaders(api)) == {("Ada", 1, last_week), ("Grace", 1, this_week)}
    assert (
        leaders(api, period="week") == leaders(api, ruleset="scuffed") == [("Grace", 1, this_week)]
    )
    assert leaders(api, ruleset="ono") == [("Ada", 1, last_week), ("Grace", 0, 0)]
    assert leaders(api, ruleset="ono", period="week") == []


@pytest.mark.parametrize("limit", [1, 2, 3, 50])
def test_equals_share_a_rank_on_every_page(api, ada, limit):
    lines = [(9, 10), (5, 70), (5, 60), (5, 50), (2, 80), (2, 30)]
    players = [*(Player.objects.create(name="Rival") for _ in lines[1:]), Player(id_of(ada))]
    for player, (wins, points) in zip(players, lines, strict=True):
        Tally.objects.create(
            player=player, period="all", ruleset="all", listed=True, wins=wins, points=points
        )

    def walk(by):
        page, seen = {"next": f"/leaderboard?by={by}&limit={limit}"}, []
        while page["next"]:
            page = ok(ada.get(page["next"]))
            seen += [(line["rank"], line["points"]) for line in page["results"]]
        return seen, page["me"]["rank"]

    assert walk("wins") == ([(1, 10), (2, 70), (2, 60), (2, 50), (5, 80), (5, 30)], 5)
    assert walk("points") == ([(1, 80), (2, 70), (3, 60), (4, 50), (5, 30), (6, 10)], 5)


def test_a_guest_brings_their_history_to_the_leaderboard(api):
    guest = api.guest()
    points = finish(duel(guest)).scores[0]
    before = guest.read("/me")
    assert guest.read("/leaderboard") == {"results": [], "next": None, "me": None}

    account = sign_up(guest, "Ada")

    assert leaders(api) == leaders(api, period="week", ruleset="ono") == [("Ada", 1, points)]
    assert account.read("/leaderboard")["me"]["rank"] == 1
    assert account.read("/me") == before | {"name": "Ada", "username": "Ada"}


def test_a_user_deleted_in_the_admin_leaves_the_leaderboard_and_frees_the_name(api, ada):
    finish(duel(ada))

    User.objects.all().delete()

    problem(ada.get("/me"), 401, "unauthenticated")
    assert id_of(sign_up(api, "Ada")) != id_of(ada)
    assert leaders(api) == []


def test_a_demo_player_is_marked_in_the_standings_and_kept_off_the_leaderboard(api, ada):
    Player.objects.update(demo=True)
    finish(ok(ada.post("/daily/today/matches"), 201))

    assert api.read("/daily/today")["winner"]["player"]["demo"] is True
    assert leaders(api) == []


def test_a_challenge_adds_up_over_a_days_matches_and_pays_once(ada, clock):
    day = next(
        day
        for day in (date(2031, 4, number) for number in range(1, 8))
        if challenges.of_day(day)[2].title == "Win 2 matches"
    )
    clock.move_to(datetime(2031, 4, day.day, 23, tzinfo=UTC), tick=False)
    seen = []
    for _ in range(3):
        finish(duel(ada))
        challenge = ada.read("/me/challenges")["results"][2]
        seen.append((challenge["progress"], challenge["done"]))

    assert seen == [(1, False), (2, True), (2, True)]
    xp = ada.read("/me")["xp"]
    assert xp == sum(entry["xp"] for entry in history(ada)) + challenge_xp(ada)

    clock.shift(timedelta(hours=1))
    tomorrow = ada.read("/me/challenges")
    assert [challenge["progress"] for challenge in tomorrow["results"]] == [0, 0, 0]
    assert (tomorrow["date"], ada.read("/me")["xp"]) == (str(day + timedelta(days=1)), xp)
