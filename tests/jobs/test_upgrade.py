"""Work that was waiting in a database of release 1.1.0."""

from datetime import timedelta
from uuid import uuid4

from django.db import connection
from django.db.migrations.loader import MigrationLoader

from finalcard.common import clock
from finalcard.daily import days
from finalcard.jobs import queue
from replays.analysis.models import Analysis
from replays.models import Review
from replays.review import REVIEW_VERSION
from tests.records.tables import finish, id_of
from tests.support.jobs import due, run_jobs

STEPS = [("replays", "0003_reviews_as_jobs"), ("analysis", "0002_analyses_as_jobs")]
LATER = ("replays", "0004_review_made_at")


def test_waiting_reviews_and_analyses_are_made_without_being_asked_for_again(duel, monkeypatch):
    monkeypatch.setattr(days, "TARGET_SCORE", 1)
    finish(duel)
    day = days.begin(days.today() - timedelta(days=1))
    loader = MigrationLoader(connection)
    before = loader.project_state(STEPS, at_end=False)
    between = loader.project_state(LATER, at_end=False)
    with connection.schema_editor() as editor:
        editor.execute("SET CONSTRAINTS ALL IMMEDIATE")
        loader.get_migration(*LATER).unapply(between.clone(), editor)
        for step in STEPS:
            loader.get_migration(*step).unapply(before.clone(), editor)
        old_reviews = before.apps.get_model("replays", "Review").objects
        wanted = {"match_id": id_of(duel), "send_at": clock.now(), "asker": uuid4().hex}
        for seat in (0, 1):
            old_reviews.create(seat=seat, version=REVIEW_VERSION, judged=[], **wanted)
        old_reviews.create(seat=0, version=0, result={"made": "earlier"}, **wanted)
        before.apps.get_model("analysis", "Analysis").objects.create(
            day_id=day.date, send_at=clock.now()
        )

        for step in STEPS:
            loader.get_migration(*step).apply(before.clone(), editor)
        loader.get_migration(*LATER).apply(between, editor)

    assert len(due()) == 2  # the analysis, and one of the asker's reviews
    assert queue.find("review", f"{duel['id']} 1 {REVIEW_VERSION}").progress == []
    run_jobs()
    assert Review.objects.count() == 3 and Analysis.objects.get().result["par"]
