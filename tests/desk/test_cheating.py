"""The desk shows evidence of farming and scouting, keeps secrets, and punishes nobody."""

from datetime import UTC, datetime, timedelta
from io import StringIO
from random import Random
from uuid import UUID

import pytest
from django.core.management import call_command
from django.db import connection
from django.test.utils import CaptureQueriesContext

from desk.cheating import acting, findings, planting, reading, scouting
from desk.cheating.acting import Manner
from desk.cheating.choices import choices_in
from desk.cheating.farming import Rate, Rivalry
from desk.models import Act, Look
from desk.shared.clearance import Staff
from finalcard.accounts import erasure
from finalcard.common import clock
from finalcard.daily import attempts, days, origins
from finalcard.daily.models import Attempt, Origin, Standing
from finalcard.engine.commands import PLAYER
from finalcard.jobs.kinds import SHORT
from finalcard.matches import playing
from finalcard.matches.models import ANY_MOVES_RANK, Match
from finalcard.players.models import Player
from finalcard.records.models import Result
from lab.trials import evidence as trials
from tests.desk.cases import dispute_page, report
from tests.records.tables import finish, id_of, order, sign_up, table
from tests.records.test_scaling import most_rows_read
from tests.support.client import ok
from tests.support.jobs import run_jobs
from tests.support.matches import tampering, work

STANDINGS, LEADERBOARD = "/admin/cheating/standings/", "/admin/cheating/leaderboard/"
REPEATS = "Repeats an attempt from the same address"


@pytest.fixture(autouse=True)
def noon(time_machine, monkeypatch):
    time_machine.move_to(datetime(2031, 3, 12, 12, tzinfo=UTC), tick=False)
    monkeypatch.setattr(days, "new_seed", lambda: bytes(32))


@pytest.fixture
def scouted(api):
    return planting.scouted_daily(days.today())


def match_page(match_id):
    return f"/admin/desk/auditedmatch/{match_id}/"


def rivalry(won, lost, here=(0, 0), elsewhere=(0, 0), record=(0, 0)):
    matches = [UUID(int=n) for n in range(won)]
    rates = Rate(*here), Rate(*elsewhere)
    return Rivalry(*matches[:1], None, won + lost, matches, lost, *rates, 0, 0, *record)


@pytest.mark.parametrize(
    ("case", "one_sided", "held_back"),
    [
        (rivalry(29, 0), False, False),  # the loser may merely be weak
        (rivalry(20, 0, record=(3, 9)), False, False),
        (rivalry(12, 0, record=(5, 5)), True, False),
        (rivalry(11, 0, record=(5, 5)), False, False),
        (rivalry(30, 1), True, False),
        (rivalry(30, 10), False, False),
        (rivalry(4, 0, (50, 100), (1, 100)), False, True),
        (rivalry(4, 0, (3, 5), (1, 100)), False, False),  # too few turns to tell
        (rivalry(4, 0, (300, 1000), (280, 1000)), False, False),  # their habit
        (rivalry(4, 0, (700, 1000), (700, 1000)), False, True),  # nobody's habit
        (rivalry(1, 0, (50, 100)), False, False),
        (rivalry(1, 0, (500, 1000)), False, True),  # one long match
        (rivalry(4, 4, (50, 100), (1, 100)), False, False),  # nobody gained
    ],
)
def test_what_is_flagged(case, one_sided, held_back):
    assert (case.is_one_sided, case.is_held_back) == (one_sided, held_back)


def test_a_farm_is_flagged_with_its_reasons_until_its_matches_are_voided(api, desk):
    farm = planting.farmed_account("<b>Farmer</b>")
    ada, grace = sign_up(api, "Ada"), sign_up(api, "Grace")
    for seed in range(4):
        finish(table(ada, grace, ruleset="final_card", seed=seed, target_score=0))

    board = desk.get(LEADERBOARD).content.decode()
    assert board.count("is-flagged") == 1 and "Cards held back" in board and "<b>" not in board
    for player in (farm.cheat, farm.helper):
        found = findings.of_player(player, Staff(desk.user))
        assert found.suspect_matches == set(farm.matches)
        assert "In their other matches it was 0 of" in desk.read(
            f"/admin/desk/auditedplayer/{player.id}/"
        )
    assert "5–0" in desk.read(match_page(farm.matches[0]))
    assert api.read("/leaderboard")["results"][0]["player"]["id"] == str(farm.cheat.id)

    for match_id in farm.matches:
        playing.void(match_id)
        work(match_id)
    assert findings.of_player(farm.cheat, Staff(desk.user)).pairings == []


def test_wins_by_forfeit_gain_nothing_and_losses_by_forfeit_still_count(api, desk, monkeypatch):
    monkeypatch.setattr("desk.cheating.farming.ONE_SIDED_WINS", 2)
    ada, grace = sign_up(api, "Ada"), sign_up(api, "Grace")

    def resign(player):
        ok(player.post(f"/matches/{(match := table(ada, grace))['id']}/resign"))
        work(match["id"])

    def judged():
        [pairing] = findings.of_player(Player.objects.get(name="Ada"), Staff(desk.user)).pairings
        assert pairing.winner.name == "Ada"
        return len(pairing.rivalry.won), pairing.rivalry.lost, pairing.is_flagged

    for _ in range(3):
        resign(grace)
    assert judged() == (0, 0, False)
    assert "by forfeit</dt><dd>3<" in desk.read(f"/admin/desk/auditedplayer/{id_of(ada)}/")
    Result.objects.update(ranked=True)  # as if they had been played out
    assert judged() == (3, 0, True)
    resign(ada)
    assert judged() == (3, 1, False)


def test_a_dismissed_farm_says_so_until_it_wins_again(api, ada, desk, time_machine):
    farm = planting.farmed_account()
    page = f"/admin/desk/auditedplayer/{farm.cheat.id}/"
    desk.rule(dispute_page(report(ada, player=str(farm.cheat.id))), "dismissed")
    assert "Case dismissed" in (board := desk.read(LEADERBOARD)) and "is-flagged" in board

    seen = desk.seen(page)
    desk.send(page, "flag", reason="A parent and a child.")

    assert "Nothing was done" in desk.send(page, "flag", reason="A second tap.", seen=seen)
    for text in map(desk.read, (LEADERBOARD, page, match_page(farm.matches[0]))):
        assert "Dismissed: Cards held back" in text and "A parent and a child." in text
        assert "is-flagged" not in text and ">flagged<" not in text
    assert "Flag dismissed" in desk.read("/admin/desk/act/")

    Match.objects.filter(id=farm.matches[-1]).update(ended_at=clock.now() + timedelta(hours=1))
    assert "1 more of these wins has come" in (board := desk.read(LEADERBOARD))
    assert "is-flagged" in board


def test_nobody_dismisses_a_flag_on_their_own_matches(api, desk):
    farm = planting.farmed_account()
    Player.objects.filter(id=farm.helper.id).update(user=desk.user)

    desk.send(f"/admin/desk/auditedplayer/{farm.cheat.id}/", "flag", 403, reason="Mine.")
    assert not Act.objects.exists()


@pytest.mark.parametrize("by_case", [True, False])
def test_a_dismissed_attempt_says_so_and_keeps_its_secrets(desk, scouted, time_machine, by_case):
    [match_id], page = scouted.matches, f"/admin/desk/auditedplayer/{scouted.cheat.id}/"
    time_machine.shift(timedelta(minutes=1))
    if by_case:
        desk.send(match_page(match_id), "case", reason="It is flagged.")
        desk.rule(Act.objects.get().case.get_absolute_url(), "dismissed", "Both kept a wild.")
    else:
        assert "no longer flagged" in desk.send(page, "flag", attempt=UUID(int=1), reason="No.")
        desk.send(page, "flag", attempt=match_id, reason="Both kept a wild.")

    standings = desk.read(STANDINGS)
    assert f"Dismissed: {REPEATS}" in standings and "is-flagged" not in standings
    assert "kept a wild" not in standings


@pytest.mark.parametrize("levels", [("smart", "master"), ("expert", "expert")])
def test_good_players_who_choose_alike_are_not_flagged(levels):
    day = trials.Day(Random(1), bytes(32))
    first, second = (day.attempt(Manner(level), n, 1) for n, level in enumerate(levels))
    earlier = scouting.Earlier(first.rounds, True, False)

    likeness = scouting.compare(second.rounds, choices_in(bytes(32), second.entries), earlier)

    assert len(likeness.copied) > 30 and likeness.unusual == 0 and not day.is_last_flagged()


def test_the_releases_wins_by_a_stand_in_are_flagged_once_rebuilt(api, ada, desk):
    farmer = sign_up(api, "Farmer")
    for seed in range(8):
        order(match := table(farmer, ada, seed=seed), "leave", 0, "left", by=PLAYER)
        Match.objects.update(ranking_version=ANY_MOVES_RANK)
        finish(match)
    Result.objects.update(moves=None, moved_for=None, chances=None, declined=None)
    assert "8 of these has not been read" in desk.read(match_page(match["id"]))
    assert "Won by a stand-in" not in desk.read(LEADERBOARD)

    call_command("rebuild", stdout=StringIO())

    assert "Won by a stand-in" in desk.read(LEADERBOARD)


def test_a_sealed_days_flag_shows_but_its_play_takes_a_logged_look(desk, scouted, time_machine):
    [match_id] = scouted.matches
    pages = (STANDINGS, match_page(match_id), f"/admin/desk/auditedplayer/{scouted.cheat.id}/")
    for page in map(desk.read, pages):
        assert REPEATS in page
        assert not [w for w in ("choices repeat", "moves in common", " choice)") if w in page]
    assert not Look.objects.exists()

    looked = desk.read(match_page(match_id), look=1)

    assert "(100%) unusual choices repeat" in looked and "Time taken for each move" in looked
    assert Look.objects.filter(match_id=match_id).count() == 1
    assert Look.objects.filter(match__attempt__player=scouted.helper).exists()
    assert Standing.objects.filter(match_id=match_id).exists()

    looks, day = Look.objects.count(), days.today()
    time_machine.shift(timedelta(days=1))
    desk.force_login(desk.user)
    assert "(100%) unusual choices repeat" in desk.read(f"{STANDINGS}?day={day}")
    assert "Opening moves in common" in desk.read(match_page(match_id))
    assert Look.objects.count() == looks

    Player.objects.create(name="Judge", user=desk.user)
    planting.scouted_daily(days.today(), "Another")
    assert REPEATS not in (barred := desk.read(STANDINGS)) and "kept from you" in barred


def test_a_scout_who_erases_itself_takes_its_address_but_not_its_opening(desk, scouted):
    erasure.erase(scouted.helper.id)

    assert list(Origin.objects.values_list("player_id", flat=True)) == [scouted.cheat.id]
    assert "Repeats an attempt from another address" in desk.read(STANDINGS)

    with tampering() as cursor:
        cursor.execute("UPDATE matches_event SET body = '{}' WHERE seq = 9")
    assert "A damaged log" in desk.read(STANDINGS)


def test_an_address_is_kept_as_a_hash_of_that_day_for_a_week(api, ada, time_machine, monkeypatch):
    def begin(player, day="today"):
        return Attempt.objects.get(pk=ok(player.post(f"/daily/{day}/matches"), 201)["id"])

    first, neighbour = begin(ada), begin(api.guest())
    begin(ada, days.today() - timedelta(days=1))  # an open deal needs no scouting
    attempts.start(id_of(api.guest()), days.today(), origin=f"app:{UUID(int=1)}")
    [address] = {origin.address for origin in Origin.objects.all()}
    assert Origin.objects.count() == 2 and address != first.match.origin
    assert [each.attempt for each in reading.forerunners(neighbour)] == [first]

    time_machine.shift(timedelta(days=origins.DAYS_KEPT))
    latest = begin(ada)
    assert origins.kept().count() == 3 and Origin.objects.get(attempt=latest).address != address
    time_machine.shift(timedelta(days=1))
    assert reading.forerunners(neighbour) == []
    run_jobs(SHORT)
    assert [origin.attempt for origin in Origin.objects.all()] == [latest]


def test_of_two_attempts_side_by_side_only_the_one_behind_is_a_copy():
    day = trials.Day(Random(1), bytes(32))
    lead = day.attempt(Manner(slips=0.3), 1, 1)
    copy = day.attempt(Manner(script=lead.rounds), 2, 1)

    def flags(own, other):
        earlier = scouting.Earlier(other.rounds, True, False)
        choices = choices_in(bytes(32), own.entries)
        return [f.title for f in scouting.flags([scouting.compare(own.rounds, choices, earlier)])]

    assert (flags(copy, lead), flags(lead, copy)) == ([REPEATS], [])
    assert acting.best_daily([lead]).state.scores == copy.state.scores


# Other people's results and attempts, and more of the player's own than are read.
_CROWD = """
    CREATE TEMPORARY TABLE crowd AS
        SELECT n, gen_random_uuid() AS id, gen_random_uuid() AS who FROM generate_series(1, 4000) n;
    INSERT INTO players_player
            (id, name, demo, program, ref, name_borrowed, username_hidden, preferences, created_at)
        SELECT who, 'Other', false, false, '', false, false, '{}', now() FROM crowd;
    INSERT INTO matches_match (id, seed, created_at, origin, voided, ranking_version, entered,
            ruleset, practice, status, packing)
        SELECT id, '', now(), '', false, 1, 0, 'ono', false, 'finished', 0 FROM crowd;
    INSERT INTO records_result (match_id, player_id, ruleset, ended_on, outcome, rounds_won,
            best_round, ranked, daily_win, points, xp, feats, by_stand_in)
        SELECT id, CASE WHEN n %% 4 = 0 THEN %(player)s ELSE who END, 'ono', current_date - n,
            'win', 0, 0, true, false, 0, 0, '{}', false FROM crowd;
    INSERT INTO daily_attempt (match_id, day_id, player_id, practice, created_at, opening)
        SELECT id, %(day)s, who, false, now(), n::text FROM crowd;
    INSERT INTO daily_origin (attempt_id, player_id, day, address, created_at)
        SELECT id, who, %(day)s, n::text, now() FROM crowd;
    ANALYZE;
"""


def test_no_query_reads_more_as_the_service_grows(desk, scouted):
    with connection.cursor() as cursor:
        cursor.execute(_CROWD, {"player": scouted.cheat.id, "day": days.today()})
        with CaptureQueriesContext(connection) as queries:
            assert REPEATS in desk.read(STANDINGS) and "Scouter" in desk.read(LEADERBOARD)
            findings.of_player(scouted.cheat, Staff(desk.user))
        read = {}
        for sql in [q["sql"] for q in queries if "matches_event" not in q["sql"]]:
            cursor.execute(f"EXPLAIN (ANALYZE, FORMAT JSON) {sql}")
            read[sql] = most_rows_read(cursor.fetchone()[0][0]["Plan"])

    assert len(read) > 10
    assert {sql: rows for sql, rows in read.items() if rows > 250} == {}


def test_the_rankings_page_on_and_take_any_address(api, desk, monkeypatch):
    monkeypatch.setattr("desk.shared.paging.PAGE_SIZE", 1)
    monkeypatch.setattr(days, "TARGET_SCORE", 1)
    players = [sign_up(api, name) for name in ("Ada", "Grace")]
    for player in players:
        finish(ok(player.post("/daily/today/matches"), 201))

    for path in (STANDINGS, LEADERBOARD):
        first = desk.get(path)
        second = desk.get(path, {"from": first.context["next"]})
        shown = [line[1].player_id for page in (first, second) for line in page.context["lines"]]
        assert sorted(shown) == sorted(map(id_of, players)) and not second.context["next"]
        huge = f"{10**30}_{UUID(int=0)}"
        for query in ("from=x", f"from={huge}", f"from=1_{huge}", "day=0001-01-01", "day=%00&by=x"):
            desk.read(f"{path}?{query}")
    assert "no Daily Match on that day" in desk.read(f"{STANDINGS}?day=2099-01-01")


def test_the_measurement_counts_catches_and_false_alarms():
    call_command("measure_evidence", cases=1, seed="test", stdout=(said := StringIO()))

    assert "| Friends who meet often | honest | 0 of 1 |" in said.getvalue()
    assert "| Three tries, repeats the best | cheat | 1 of 1 |" in said.getvalue()
