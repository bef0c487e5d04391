"""Each dispute becomes a report of the same id on a case. Foreign keys to players are checked."""

from django.db import migrations, models
from django.db.models import CASCADE, PROTECT, SET_NULL

# Open repeats share the case of the first. One that was ruled on keeps a case, with its rulings.
MOVE = """
    CREATE TEMPORARY TABLE moved ON COMMIT DROP AS
    SELECT *, CASE WHEN status = 'open'
        THEN first_value(id) OVER (PARTITION BY match_id, seq, seat, status ORDER BY created_at, id)
        ELSE id END AS case_id
    FROM desk_dispute;

    INSERT INTO desk_case (id, kind, name, match_id, seq, seat, status, created_at)
    SELECT id, 'dispute', '', match_id, seq, seat, status, created_at FROM moved WHERE id = case_id;

    INSERT INTO desk_report (id, case_id, player_id, reason, match_id, seat, receipt, created_at)
    SELECT id, case_id, player_id, reason, match_id, seat, receipt, created_at FROM moved;

    UPDATE desk_notice SET report_id = moved.id FROM desk_ruling, moved
    WHERE desk_ruling.id = ruling_id AND moved.id = dispute_id
        AND moved.player_id = desk_notice.player_id;

    ALTER TABLE desk_ruling DISABLE TRIGGER append_only;
    UPDATE desk_ruling SET case_id = moved.case_id FROM moved WHERE moved.id = dispute_id;
    ALTER TABLE desk_ruling ENABLE TRIGGER append_only;
"""
# What release 1.0.0 left behind, if it erased a player while 1.1.0 ran beside it.
ERASED = "player_id IS NOT NULL AND NOT EXISTS (SELECT FROM players_player WHERE id = player_id)"
FINISH_ERASURES = f"""
    UPDATE desk_case SET player_id = NULL, name = '' WHERE {ERASED};
    UPDATE desk_report SET player_id = NULL, reason = '' WHERE {ERASED};
    UPDATE desk_keptline SET player_id = NULL, name = '', text = '' WHERE {ERASED};
    DELETE FROM desk_formername WHERE {ERASED};
    DELETE FROM desk_notice WHERE {ERASED};
"""


def to_player(model, on_delete, related_name):
    field = models.ForeignKey(
        "players.player", on_delete, related_name=related_name, null=on_delete is SET_NULL
    )
    return migrations.AlterField(model, "player", field)


class Migration(migrations.Migration):
    dependencies = [("desk", "0005_receipts")]
    operations = [
        migrations.AddField("case", "seat", models.SmallIntegerField(null=True)),
        migrations.AddField("report", "receipt", models.JSONField(null=True)),
        # A table with checks pending cannot be altered.
        migrations.RunSQL(["SET CONSTRAINTS ALL IMMEDIATE", MOVE, FINISH_ERASURES]),
        migrations.RemoveField("ruling", "dispute"),
        migrations.AlterField(
            "ruling", "case", models.ForeignKey("desk.case", PROTECT, related_name="rulings")
        ),
        migrations.DeleteModel("Dispute"),
        # Its content type stays, and with it the permission that staff have been given.
        migrations.CreateModel(
            "Dispute",
            fields=[],
            options={
                "proxy": True,
                "default_permissions": (),
                "permissions": [("work_the_desk", "Can work the audit desk")],
            },
            bases=("desk.report",),
        ),
        migrations.AlterModelOptions(
            "case", {"default_permissions": (), "verbose_name_plural": "disputes and reports"}
        ),
        migrations.AddConstraint(
            "case",
            models.UniqueConstraint(
                condition=models.Q(("kind", "dispute"), ("status", "open")),
                fields=("match", "seq", "seat"),
                name="one_open_dispute_case",
            ),
        ),
        to_player("case", SET_NULL, "cases"),
        to_player("report", SET_NULL, "reports"),
        to_player("keptline", SET_NULL, "+"),
        to_player("formername", CASCADE, "former_names"),
        to_player("notice", CASCADE, "notices"),
    ]
