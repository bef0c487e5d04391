"""Renames checkpoints, and drops what let processes of release 1.0.0 run on this schema."""

from django.db import migrations, models

ORPHANS = """
    DELETE FROM matches_commitment WHERE player_id IS NOT NULL
        AND NOT EXISTS (SELECT FROM players_player WHERE id = player_id)
"""
NO_TRIGGER = "DROP TRIGGER IF EXISTS resigned_for_good ON matches_snapshot"


def of_match(related_name):
    return models.ForeignKey(
        "matches.match",
        models.DO_NOTHING,
        related_name=related_name,
        db_constraint=False,
        db_index=False,
    )


class Migration(migrations.Migration):
    dependencies = [("matches", "0007_secrets_and_ledger")]
    operations = [
        migrations.RenameModel("Checkpoint", "Keyframe"),
        migrations.AlterField("keyframe", "match", of_match("keyframes")),
        migrations.AlterField("event", "match", of_match("+")),
        migrations.AlterField("match", "ranking_version", models.SmallIntegerField(default=2)),
        migrations.AlterField("match", "entered", models.SmallIntegerField(default=0)),
        migrations.AlterField("snapshot", "ahead_ms", models.BigIntegerField(default=0)),
        migrations.RunSQL(ORPHANS, migrations.RunSQL.noop),
        migrations.RenameField("commitment", "player_id", "player"),
        migrations.AlterField(
            "commitment",
            "player",
            models.ForeignKey("players.player", models.CASCADE, null=True, related_name="+"),
        ),
        migrations.RunSQL(NO_TRIGGER, migrations.RunSQL.noop),
    ]
