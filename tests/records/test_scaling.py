"""Lists read about a page of rows, however many matches there are."""

import re

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from finalcard.daily import days
from tests.records.tables import finish, id_of, sign_up
from tests.support.client import ok

ROWS, PAGE = 3000, 5
PATHS = (
    "/me/matches",
    "/me/matches?status=playing",
    "/me/matches?status=finished",
    "/me/matches?daily=true",
    "/leaderboard",
    "/leaderboard?by=points",
    "/daily",
    "/daily/today",
    "/daily/today?accounts=true",
)
# Copies of one settled Daily Match. Each has a rival in it, and one in ten is the reader's too.
_COPY = """
    CREATE TEMPORARY TABLE copy AS SELECT n, gen_random_uuid() AS id, gen_random_uuid() AS rival,
        now() - n * interval '1 second' AS at FROM generate_series(1, %(rows)s) n;
    INSERT INTO players_player
            (id, name, demo, program, ref, name_borrowed, username_hidden, preferences, created_at)
        SELECT rival, 'Rival', false, false, '', false, false, '{}', at FROM copy;
    INSERT INTO matches_match (id, seed, created_at, origin, voided, ranking_version, entered,
            ruleset, practice, status, packing)
        SELECT copy.id, seed, at, '', false, 1, 0, ruleset, false, status, 1
        FROM copy, matches_match;
    INSERT INTO matches_snapshot (match_id, version, position, has_people, failures, ahead_ms)
        SELECT id, version, position, true, 0, 0 FROM copy, matches_snapshot;
    INSERT INTO matches_seat (match_id, number, player_id, name, created_at, seen_at)
        SELECT id, number,
            CASE WHEN number = 0 THEN rival WHEN number = 1 AND n %% 10 = 0 THEN %(reader)s END,
            name, at, at FROM copy, matches_seat;
    INSERT INTO daily_attempt (match_id, day_id, player_id, practice, created_at)
        SELECT id, date, CASE WHEN n %% 10 = 0 THEN %(reader)s ELSE rival END, true, at
        FROM copy, daily_day;
    INSERT INTO daily_standing
            (match_id, day_id, player_id, is_account, won, score, rounds, finished_at, merit)
        SELECT id, date, rival, n %% 100 = 0, false, 0, 1, at, n FROM copy, daily_day;
    INSERT INTO records_tally (player_id, period, ruleset, listed, played, wins, points)
        SELECT rival, 'all', 'all', n %% 2 = 0, n, n, n FROM copy;
    UPDATE records_tally SET wins = %(rows)s, points = %(rows)s WHERE player_id = %(reader)s;
    ANALYZE;
"""


def fill(reader, rows):
    finish(ok(reader.post("/daily/today/matches"), 201))
    with connection.cursor() as cursor:
        cursor.execute(_COPY, {"rows": rows, "reader": id_of(reader)})


def most_rows_read(plan):
    read = (plan["Actual Rows"] + plan.get("Rows Removed by Filter", 0)) * plan["Actual Loops"]
    return max([read, *map(most_rows_read, plan.get("Plans", ()))])


@pytest.fixture
def reader(api, monkeypatch):
    monkeypatch.setattr(days, "TARGET_SCORE", 1)
    fill(player := sign_up(api, "Ada"), ROWS)
    return player


def test_no_step_of_any_query_reads_much_more_than_a_page(reader):
    read = {}
    for path in PATHS:
        with CaptureQueriesContext(connection) as queries:
            ok(reader.get(f"{path}{'&' if '?' in path else '?'}limit={PAGE}"))
        statements = [query["sql"] for query in queries]
        assert statements
        with connection.cursor() as cursor:
            for sql in statements:
                cursor.execute(f"EXPLAIN (ANALYZE, FORMAT JSON) {sql}")
                read[path, sql] = most_rows_read(cursor.fetchone()[0][0]["Plan"])

    assert {query: rows for query, rows in read.items() if rows > PAGE * 5} == {}


def test_a_longer_page_runs_no_more_statements(reader):
    def statements(path, limit):
        with CaptureQueriesContext(connection) as queries:
            page = ok(reader.get(f"{path}{'&' if '?' in path else '?'}limit={limit}"))
        return len(page["results"]), [query["sql"] for query in queries]

    for path in (*PATHS, "/daily/today/matches"):
        assert len(statements(path, 50)[1]) == len(statements(path, 1)[1]) < 15, path
    rows, run = statements("/me/matches", 50)
    assert rows == 50
    assert sum("matches_snapshot" in sql for sql in run) == 1  # prepared SQL is seen too


def test_no_step_of_a_move_reads_a_whole_table(reader):
    match = reader.start(seats=[{"kind": "human"}] * 2)
    view = reader.view(match, seat=match["turn"])
    with CaptureQueriesContext(connection) as queries:
        reader.view(match)
        ok(reader.command(match, "draw", "k", seat=view["seat"]))

    with connection.cursor() as cursor:
        for query in list(queries):
            cursor.execute(f"EXPLAIN {query['sql']}")
            plan = "\n".join(line for (line,) in cursor.fetchall())
            assert not re.search("Seq Scan on matches_(snapshot|seat|match)", plan), plan
