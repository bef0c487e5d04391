from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("matches", "0006_outbox"),
        ("players", "0006_programs_index"),
    ]

    operations = [
        migrations.CreateModel(
            name="Commitment",
            fields=[
                ("digest", models.TextField(primary_key=True, serialize=False)),
                ("secret", models.BinaryField()),
                ("player_id", models.UUIDField(db_index=True, null=True)),
                ("room", models.BigIntegerField(null=True, unique=True)),
                ("entropy", models.JSONField(default=dict)),
                ("created_at", models.DateTimeField()),
            ],
        ),
        migrations.AddField(
            model_name="match",
            name="entered",
            field=models.SmallIntegerField(db_default=0),
        ),
        migrations.AddField(
            model_name="match",
            name="secret",
            field=models.BinaryField(null=True),
        ),
        migrations.AddIndex(
            model_name="match",
            index=models.Index(
                condition=models.Q(
                    models.Q(("status", "playing"), _negated=True),
                    models.Q(
                        ("entered", 0),
                        models.Q(("entered", 1), ("voided", True)),
                        _connector="OR",
                    ),
                ),
                fields=["ended_at"],
                name="unentered",
            ),
        ),
        migrations.AddConstraint(
            model_name="match",
            constraint=models.UniqueConstraint(
                condition=models.Q(("secret__isnull", False)),
                fields=("secret",),
                name="a_secret_serves_once",
            ),
        ),
    ]
