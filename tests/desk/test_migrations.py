"""What the desk held under release 1.1.0 comes through its later migrations."""

from datetime import timedelta

import pytest
from django.db import IntegrityError, connection, transaction
from django.db.migrations.executor import MigrationExecutor

from desk.models import Act, Batch, Case, Dispute, Notice, Report, Ruling
from finalcard.common import clock

RELEASED = [("desk", "0005_receipts"), ("admin", "0003_logentry_add_action_flag_choices")]
GONE = "00000000-0000-0000-0000-000000000001"


@pytest.fixture
def released(db):
    """The released tables, in a schema of their own that goes with the test's transaction."""
    with connection.cursor() as cursor:
        cursor.execute("CREATE SCHEMA released; SET LOCAL search_path = released")
    state = MigrationExecutor(connection).migrate(RELEASED)
    return lambda model, /, **fields: state.apps.get_model(model).objects.create(**fields)


def upgrade():
    executor = MigrationExecutor(connection)
    executor.migrate(executor.loader.graph.leaf_nodes("desk"))


def test_disputes_become_cases_and_keep_their_ids_rulings_and_notices(released):
    staff = {"staff": released("auth.User", username="judge"), "staff_name": "judge"}
    ada, sam = (released("players.Player", name=name) for name in ("Ada", "Sam"))
    blank = {"seed": b"", "created_at": clock.now(), "practice": False}
    match = released("matches.Match", **blank)

    def dispute(second, **rest):
        at = clock.now() + timedelta(seconds=second)
        claim = {"match": match, "seq": 2, "seat": 0, "player": ada, "reason": f"Claim {second}"}
        return released("desk.Dispute", created_at=at, **claim | rest)

    ruled = [dispute(second, status="voided") for second in (1, 2)]
    first, repeat, other = dispute(3, receipt={"seq": 2}), dispute(4), dispute(5, seq=3)
    rulings = [released("desk.Ruling", dispute=one, outcome="voided", **staff) for one in ruled]
    for player in (ada, sam):
        released("desk.Notice", player=player, ruling=rulings[1], outcome="voided")
    reported = released("desk.Case", kind="player", player_id=GONE, name="Gone", status="upheld")
    released("desk.Report", case=reported, player=sam, reason="Rude")
    released("desk.Ruling", case=reported, outcome="upheld", **staff)
    released("desk.Notice", player_id=GONE, outcome="muted")
    disputed = released("matches.Match", **blank)
    logged_void = released("desk.Dispute", match=disputed, seq=1, seat=0, status="voided")
    released("desk.Ruling", dispute=logged_void, outcome="voided", **staff)
    released("desk.Act", kind="voided", match=disputed, **staff)
    together = [released("matches.Match", **blank) for _ in range(2)]
    for each in together:
        released("desk.Act", kind="voided", match=each, player_id=ada.id, reason="Farmed", **staff)
    muted = {"player_id": ada.id, "created_at": first.created_at, "until": other.created_at}
    released("desk.Act", kind="muted", **muted, **staff)
    of_apps = released("contenttypes.ContentType", app_label="players", model="app")
    key_made = {"object_id": GONE, "action_flag": 2, "change_message": "Made a key."}
    released("admin.LogEntry", user_id=staff["staff"].id, content_type_id=of_apps.id, **key_made)
    connection.check_constraints()

    upgrade()

    disputes = Dispute.objects.filter(match_id=match.id).order_by("created_at")
    assert list(disputes.values_list("id", "case_id", "case__seq", "case__status", "reason")) == [
        (ruled[0].id, ruled[0].id, 2, "voided", "Claim 1"),
        (ruled[1].id, ruled[1].id, 2, "voided", "Claim 2"),
        (first.id, first.id, 2, "open", "Claim 3"),
        (repeat.id, first.id, 2, "open", "Claim 4"),
        (other.id, other.id, 3, "open", "Claim 5"),
    ]
    assert disputes.get(id=first.id).receipt == {"seq": 2}
    assert [one.id for one in disputes.filter(by_muted=True)] == [first.id, repeat.id]
    assert [one.case_id for one in Ruling.objects.all()] == [
        ruled[0].id,
        ruled[1].id,
        reported.id,
        logged_void.id,
    ]
    told = Notice.objects.values_list("player_id", "report_id")
    assert set(told) == {(ada.id, ruled[1].id), (sam.id, None)}
    assert Case.objects.filter(id=reported.id, player=None, name="").exists()
    assert Report.objects.get(case_id=reported.id).reason == "Rude"
    batch = Batch.objects.get()
    assert batch.matches == [str(each.id) for each in together] and batch.is_finished
    logged = Act.objects.values_list("kind", "case_id", "batch_id")
    assert sorted(logged, key=str) == sorted(
        [
            *[("voided", ruled[0].id, None), ("upheld", reported.id, None)],
            ("voided", logged_void.id, None),
            *[("muted", None, None), ("app_changed", None, None)],
            *[("batch_begun", None, batch.id), *[("voided", None, batch.id)] * 2],
        ],
        key=str,
    )
    with pytest.raises(IntegrityError, match="append-only"), transaction.atomic():
        Ruling.objects.update(reason="")
