"""History, rankings, profiles and the admin's search, as matches and accounts grow in number."""

import time
from collections.abc import Iterator
from contextlib import closing
from http.client import HTTPConnection
from statistics import median
from typing import Any, NamedTuple

from django.conf import settings
from django.contrib.auth.models import User
from django.db import connection
from django.test import Client

from finalcard.daily import attempts, days
from finalcard.players.tokens import create_guest
from lab.bench.figures import Figure, ms
from lab.bench.rig import Rig
from lab.bench.rig import rig as another_rig

MATCHES_A_PLAYER, DAYS = 20, 100
MOST_SLOWER = 1.5

# Each copy of the one real match gets what settling would give it. No list reads a log, so the
# copies have none. The reader is an ordinary player, half-way down every ranking.
_FILL = """
    CREATE TEMPORARY TABLE person AS
        SELECT n, CASE WHEN n = %(players)s / 2 THEN %(reader)s ELSE gen_random_uuid() END AS id
        FROM generate_series(0, %(players)s - 1) n;
    INSERT INTO players_player
            (id, name, demo, program, ref, name_borrowed, username_hidden, preferences, created_at)
        SELECT id, 'Player ' || n, false, false, '', false, false, '{}', now()
        FROM person WHERE id <> %(reader)s;
    CREATE TEMPORARY TABLE copy AS
        SELECT gen_random_uuid() AS id, person.id AS player, person.n, nth, day,
            day + random() * interval '23 hours' AS at
        FROM person, generate_series(0, %(each)s - 1) nth,
            LATERAL (SELECT %(today)s - 1 - (person.n + nth) %% %(days)s AS day) played;
    INSERT INTO matches_match (id, seed, created_at, origin, voided, ranking_version, entered,
            ruleset, practice, status, daily, ended_at, packing)
        SELECT copy.id, seed, at, '', false, 1, 0, ruleset, false, 'finished', day, at, 1
        FROM copy, matches_match WHERE matches_match.id = %(match)s;
    INSERT INTO matches_snapshot (match_id, version, position, has_people, failures, ahead_ms)
        SELECT id, version, position, true, 0, 0 FROM copy, matches_snapshot
        WHERE match_id = %(match)s;
    INSERT INTO matches_seat (match_id, number, player_id, name, created_at, seen_at)
        SELECT id, number, CASE WHEN number = 0 THEN player END,
            CASE WHEN number = 0 THEN 'Player ' || n ELSE name END, at, at
        FROM copy, matches_seat WHERE match_id = %(match)s;
    INSERT INTO daily_day (date, seed, setup, players)
        SELECT day, seed, setup, count(*) FROM copy, daily_day WHERE date = %(today)s
        GROUP BY day, seed, setup;
    INSERT INTO daily_attempt (match_id, day_id, player_id, practice, created_at)
        SELECT id, day, player, false, at FROM copy;
    INSERT INTO daily_standing
            (match_id, day_id, player_id, is_account, won, score, rounds, finished_at, merit)
        SELECT id, day, player, true, false, 0, 1, at, n FROM copy;
    INSERT INTO records_result (match_id, player_id, ruleset, ended_on, outcome, rounds_won,
            best_round, by_stand_in, ranked, daily_win, points, xp, feats)
        SELECT id, player, 'final_card', day, 'loss', 0, 0, false, true, false, 0, 0, '{}'
        FROM copy;
    INSERT INTO records_tally (player_id, period, ruleset, listed, played, wins, points)
        SELECT id, 'all', 'all', true, %(each)s, n * %(each)s / %(players)s, n FROM person;
"""

# Everybody becomes a ranked account, and every copy public and rated. One in five players has one
# that is still running.
_RATE = """
    INSERT INTO auth_user (username, password, is_superuser, first_name, last_name, email,
            is_staff, is_active, date_joined)
        SELECT 'account' || n, '', false, '', '', '', false, true, now() FROM person;
    INSERT INTO players_username (user_id, written, caseless)
        SELECT id, username, username FROM auth_user WHERE password = '';
    UPDATE players_player SET user_id = auth_user.id FROM person, auth_user
        WHERE players_player.id = person.id AND username = 'account' || n;
    UPDATE matches_match SET pool = 'duel', public = true,
            status = CASE WHEN n %% 5 = 1 AND nth = 0 THEN 'playing' ELSE status END
        FROM copy WHERE matches_match.id = copy.id;
    INSERT INTO ratings_step
            (match_id, player_id, pool, ended_at, won, rivals, mu, sigma, change, played, wins)
        SELECT id, player, 'duel', at, false, '{{1500, 80}}', 1500, 80, 0, nth, 0 FROM copy;
    INSERT INTO ratings_rating
            (player_id, pool, mu, sigma, rating, played, wins, established, listed)
        SELECT id, 'duel', 1500, 80, 1200 + 600 * n / %(players)s, %(each)s, 0, true, true
        FROM person;
"""


class Filled(NamedTuple):
    rig: Rig
    headers: dict[str, str]
    paths: dict[str, str]


def scaling(rig: Rig) -> Iterator[Figure]:
    few, many = rig.sized(10_000), rig.sized(100_000)
    small = _filled(rig, few)
    # Two services side by side, asked in turn, so that the machine's mood falls on both alike.
    with another_rig(rig.scale) as second:
        large = _filled(second, many)
        for name in small.paths:
            before, after = _medians(name, rig.sized(300, 3), small, large)
            yield Figure(
                f"{name} at {many:,} matches",
                ms(after),
                f"{ms(before)} at {few:,}",
                f"{after / before:.2f} times, at most {MOST_SLOWER}",
                after / before <= MOST_SLOWER,
            )


def _filled(rig: Rig, matches: int) -> Filled:
    reader, token = create_guest()
    today, players = days.today(), matches // MATCHES_A_PLAYER
    match = attempts.start(create_guest()[0].id, today).match
    values: dict[str, Any] = {
        "reader": reader.id,
        "match": match.id,
        "today": today,
        "players": players,
    }
    with connection.cursor() as cursor:
        for statements in (_FILL, _RATE):
            cursor.execute(statements, values | {"each": MATCHES_A_PLAYER, "days": DAYS})
        cursor.execute("VACUUM ANALYZE")
    day = reader.attempts.latest("created_at").day_id
    browser = Client()
    browser.force_login(User.objects.create_superuser("bench"))
    session = browser.cookies[settings.SESSION_COOKIE_NAME]
    profile = f"/api/v1/players/account{players // 2}"
    search = "/admin/desk/auditedmatch/?q="
    return Filled(
        rig,
        {"Authorization": f"Bearer {token}", "Cookie": f"{session.key}={session.value}"},
        {
            "History": "/api/v1/me/matches",
            "Leaderboard, with one's own rank": "/api/v1/leaderboard",
            "A day's standings, with one's own rank": f"/api/v1/daily/{day}",
            "A profile": profile,
            "A profile's matches": f"{profile}/matches",
            "A profile's ratings": f"{profile}/ratings",
            "Live matches": "/api/v1/live",
            "Leaderboard by rating, with one's own rank": "/api/v1/leaderboard?by=rating&pool=duel",
            "Admin search by player": f"{search}Player+{players // 2}",
            "Admin search by date": f"{search}{day}",
        },
    )


def _medians(name: str, repeats: int, *services: Filled) -> list[float]:
    def timed(service: Filled) -> float:
        with closing(HTTPConnection(*service.rig.stack.web.address, timeout=60)) as http:
            http.connect()
            began = time.perf_counter()
            http.request("GET", service.paths[name], headers=service.headers)
            response = http.getresponse()
            response.read()
            if response.status != 200:
                raise RuntimeError(f"{service.paths[name]} answered {response.status}.")
            return time.perf_counter() - began

    rounds = [[timed(service) for service in services] for _ in range(repeats)]
    return [median(times) for times in zip(*rounds, strict=True)]
