"""Cases, reports and the log of acts. A dispute that was voided reads so, whatever followed."""

import uuid

import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models

import finalcard.common.clock
from finalcard.common.db import append_only_sql

SEARCH = """
    CREATE INDEX desk_former_names ON desk_formername (lower(name) COLLATE "C");
    CREATE INDEX desk_matches_by_end ON matches_match (ended_at) WHERE ended_at IS NOT NULL;
    CREATE INDEX desk_matches_by_deal ON matches_match (daily, created_at) WHERE daily IS NOT NULL;
"""
VOIDS_STAND = """
    UPDATE desk_dispute SET status = 'voided'
    WHERE id IN (SELECT dispute_id FROM desk_ruling WHERE outcome = 'voided')
"""


class Migration(migrations.Migration):
    dependencies = [
        ("desk", "0002_append_only_and_search"),
        ("matches", "0003_clock_ahead"),
        ("players", "0004_account_names"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="KeptRoom",
            fields=[
                (
                    "match",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.PROTECT,
                        primary_key=True,
                        related_name="+",
                        serialize=False,
                        to="matches.match",
                    ),
                ),
                ("room", models.BigIntegerField(db_index=True)),
            ],
            options={
                "default_permissions": (),
            },
        ),
        migrations.CreateModel(
            name="AuditedPlayer",
            fields=[],
            options={
                "verbose_name": "player",
                "proxy": True,
                "default_permissions": (),
                "indexes": [],
                "constraints": [],
            },
            bases=("players.player",),
        ),
        migrations.AlterField(
            model_name="ruling",
            name="dispute",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="rulings",
                to="desk.dispute",
            ),
        ),
        migrations.CreateModel(
            name="Case",
            fields=[
                (
                    "id",
                    models.UUIDField(
                        default=uuid.uuid4, editable=False, primary_key=True, serialize=False
                    ),
                ),
                ("kind", models.TextField()),
                ("name", models.TextField(default="")),
                ("room", models.BigIntegerField(db_index=True, null=True)),
                ("seq", models.IntegerField(null=True)),
                ("status", models.TextField(default="open")),
                ("created_at", models.DateTimeField(default=finalcard.common.clock.now)),
                (
                    "match",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="cases",
                        to="matches.match",
                    ),
                ),
                (
                    "player",
                    models.ForeignKey(
                        db_constraint=False,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="cases",
                        to="players.player",
                    ),
                ),
            ],
            options={
                "default_permissions": (),
            },
        ),
        migrations.CreateModel(
            name="Act",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("staff_name", models.TextField()),
                ("created_at", models.DateTimeField(default=finalcard.common.clock.now)),
                ("kind", models.TextField()),
                ("player_id", models.UUIDField(db_index=True, null=True)),
                ("reason", models.TextField()),
                ("until", models.DateTimeField(null=True)),
                (
                    "match",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="acts",
                        to="matches.match",
                    ),
                ),
                (
                    "staff",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "case",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="acts",
                        to="desk.case",
                    ),
                ),
            ],
            options={
                "verbose_name": "act",
                "verbose_name_plural": "log of acts",
                "abstract": False,
                "default_permissions": (),
            },
        ),
        migrations.AddField(
            model_name="ruling",
            name="case",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="rulings",
                to="desk.case",
            ),
        ),
        migrations.CreateModel(
            name="FormerName",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.TextField()),
                (
                    "player",
                    models.ForeignKey(
                        db_constraint=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="former_names",
                        to="players.player",
                    ),
                ),
            ],
            options={
                "default_permissions": (),
            },
        ),
        migrations.CreateModel(
            name="KeptLine",
            fields=[
                (
                    "pk",
                    models.CompositePrimaryKey(
                        "room", "seq", blank=True, editable=False, primary_key=True, serialize=False
                    ),
                ),
                ("room", models.BigIntegerField()),
                ("seq", models.IntegerField()),
                ("at", models.DateTimeField()),
                ("name", models.TextField()),
                ("text", models.TextField()),
                (
                    "player",
                    models.ForeignKey(
                        db_constraint=False,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="players.player",
                    ),
                ),
            ],
            options={
                "default_permissions": (),
            },
        ),
        migrations.CreateModel(
            name="Report",
            fields=[
                (
                    "id",
                    models.UUIDField(
                        default=uuid.uuid4, editable=False, primary_key=True, serialize=False
                    ),
                ),
                ("reason", models.TextField()),
                ("seat", models.SmallIntegerField(null=True)),
                ("room_code", models.TextField(null=True)),
                ("created_at", models.DateTimeField(default=finalcard.common.clock.now)),
                (
                    "case",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="reports",
                        to="desk.case",
                    ),
                ),
                (
                    "match",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="matches.match",
                    ),
                ),
                (
                    "player",
                    models.ForeignKey(
                        db_constraint=False,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="reports",
                        to="players.player",
                    ),
                ),
            ],
            options={
                "default_permissions": (),
            },
        ),
        migrations.CreateModel(
            name="Notice",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("outcome", models.TextField()),
                ("is_new", models.BooleanField(default=True)),
                (
                    "act",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to="desk.act",
                    ),
                ),
                (
                    "player",
                    models.ForeignKey(
                        db_constraint=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="notices",
                        to="players.player",
                    ),
                ),
                (
                    "ruling",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to="desk.ruling",
                    ),
                ),
                (
                    "report",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="desk.report",
                    ),
                ),
            ],
            options={
                "default_permissions": (),
            },
        ),
        migrations.AddIndex(
            model_name="case",
            index=models.Index(fields=["status", "created_at", "id"], name="case_queue"),
        ),
        migrations.AddConstraint(
            model_name="case",
            constraint=models.UniqueConstraint(
                condition=models.Q(("kind", "player"), ("status", "open")),
                fields=("player",),
                name="one_open_player_case",
            ),
        ),
        migrations.AddConstraint(
            model_name="case",
            constraint=models.UniqueConstraint(
                condition=models.Q(("kind", "match"), ("status", "open")),
                fields=("match",),
                name="one_open_match_case",
            ),
        ),
        migrations.AddConstraint(
            model_name="case",
            constraint=models.UniqueConstraint(
                condition=models.Q(("kind", "message"), ("status", "open")),
                fields=("room", "seq"),
                name="one_open_message_case",
            ),
        ),
        migrations.RunSQL(
            [append_only_sql("desk_act"), SEARCH],
            "DROP INDEX desk_matches_by_end, desk_matches_by_deal",
        ),
        migrations.RunSQL([VOIDS_STAND], migrations.RunSQL.noop),
    ]
