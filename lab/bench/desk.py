"""The desk on a busy site: its queue, and a batch of voids for a player with a long history."""

import time
from collections.abc import Callable, Iterator
from datetime import timedelta
from functools import partial
from random import Random
from statistics import mean
from uuid import UUID

import psutil
from django.contrib.auth.models import User
from django.db import connection, transaction
from django.test import RequestFactory
from django.test.utils import CaptureQueriesContext

from desk.batches import running
from desk.cases import queue_views
from desk.cheating import planting
from desk.models import DISPUTE, MESSAGE, PLAYER, Case, KeptLine, Report
from desk.shared.clearance import Staff
from desk.shared.freshness import Subject
from finalcard.common import clock, db
from finalcard.engine.outcomes import WIN
from finalcard.engine.state import FINISHED
from finalcard.jobs.models import Job
from finalcard.matches.models import Match
from finalcard.players.models import Player
from finalcard.records import totals
from finalcard.records.models import Result
from lab.bench.figures import Figure, ms
from lab.bench.rig import Rig

MOST_SLOWER, DAYS = 1.5, 400


def busy_site(rig: Rig) -> Iterator[Figure]:
    staff = Staff(User.objects.create_superuser("moderator"))
    count, history = rig.sized(running.MOST_AT_ONCE, 2), rig.sized(20_000)
    new, old = (planting.farmed_account(name, matches=count) for name in ("New", "Old"))
    _add_history(old.cheat, history)
    (few, few_queries), (many, many_queries) = _batches([new, old], staff)
    yield Figure(
        f"CPU to void {count} matches of a player with {history:,} more results",
        f"{many:.1f} s, {many_queries} queries a match",
        f"{few:.1f} s and {few_queries} with no more",
        f"{many / few:.2f} times, at most {MOST_SLOWER}",
        many / few <= MOST_SLOWER,
    )
    first, all_told = rig.sized(100), rig.sized(1000, 2)
    before = _queue(rig, staff, first, new.matches)
    after = _queue(rig, staff, all_told - first, old.matches)
    yield Figure(
        f"CPU for the queue's page at {all_told:,} open cases", after, f"{before} at {first}"
    )


def _add_history(player: Player, results: int) -> None:
    """They have no logs, since a void reads only those of its own match."""
    now, blank = clock.now(), {"seed": b"", "status": FINISHED, "practice": False, "entered": 1}
    matches = Match.objects.bulk_create(Match(created_at=now, **blank) for _ in range(results))
    won = {"player": player, "ruleset": "final_card", "outcome": WIN, "ranked": True}
    Result.objects.bulk_create(
        Result(match=match, ended_on=now - timedelta(days=n % DAYS), feats={"wins": 1}, **won)
        for n, match in enumerate(matches)
    )
    totals.recount(player)
    _analyse()


def _batches(farms: list[planting.Planted], staff: Staff) -> list[tuple[float, int]]:
    """The CPU seconds of each one's batch, and its queries a match.

    This process does the job's steps, taking the batches in turn, so that the machine's mood falls
    on both alike.
    """
    with transaction.atomic():
        batches = [
            running.begin(Subject(player=farm.cheat.id), farm.matches, staff, reason="Farmed.")
            for farm in farms
        ]
        Job.objects.filter(kind=running.JOB).delete()
    steps = [partial(running.take_next, str(batch.id)) for batch in batches]
    queries = list(map(_queries, steps))
    rounds = [list(map(_cpu, steps)) for _match in farms[0].matches[1:]]
    if Match.objects.filter(id__in=[id for one in farms for id in one.matches], voided=False):
        raise RuntimeError("A batch left some of its matches.")
    seconds = [mean(times) * len(farms[0].matches) for times in zip(*rounds, strict=True)]
    return list(zip(seconds, queries, strict=True))


def _queue(rig: Rig, staff: Staff, more: int, matches: list[UUID]) -> str:
    """Adds open cases, each with up to five reports, and then draws the first page."""
    chance, start = Random(more), Case.objects.count()
    people = Player.objects.bulk_create(Player(name=f"Player {n}") for n in range(more + 5))
    for number in range(more):
        kind, seq = chance.choice((MESSAGE, MESSAGE, PLAYER, DISPUTE)), start + number
        case = Case(kind=kind, seq=seq)
        if kind == DISPUTE:
            case.match, case.seat = Match.objects.get(id=chance.choice(matches)), 0
        else:
            case.player = people[number if kind == PLAYER else number // 3]
            case.room = seq
            KeptLine.objects.create(room=seq, seq=seq, at=clock.now(), name="", text="An insult")
        case.save()
        reporters = chance.sample(people, chance.randint(1, 5))
        Report.objects.bulk_create(Report(case=case, player=one, reason="So.") for one in reporters)
    _analyse()
    request = RequestFactory().get("/")
    request.user = staff.user
    draw = partial(queue_views.waiting, request)
    return f"{ms(mean(_cpu(draw) for _ in range(rig.repeats(60))))}, {_queries(draw)} queries"


def _cpu(work: Callable[[], object]) -> float:
    """Of this process, and of the Postgres process that serves it."""
    backend = psutil.Process(db.query("SELECT pg_backend_pid()")[0][0])
    before = time.process_time() + sum(backend.cpu_times()[:2])
    work()
    return time.process_time() + sum(backend.cpu_times()[:2]) - before


def _queries(work: Callable[[], object]) -> int:
    with CaptureQueriesContext(connection) as sent:
        work()
    return len(sent)


def _analyse() -> None:
    with connection.cursor() as cursor:
        cursor.execute("ANALYZE")
