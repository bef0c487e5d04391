import django.contrib.postgres.functions
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("matches", "0005_outages_and_resignations"),
    ]

    operations = [
        migrations.AddField(
            model_name="match",
            name="metadata",
            field=models.JSONField(null=True),
        ),
        migrations.CreateModel(
            name="Delivery",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "handle",
                    models.UUIDField(
                        db_default=django.contrib.postgres.functions.RandomUUID(), unique=True
                    ),
                ),
                ("app_id", models.UUIDField()),
                ("player_id", models.UUIDField()),
                ("type", models.TextField()),
                ("data", models.JSONField()),
                ("created_at", models.DateTimeField()),
                ("due_at", models.DateTimeField(null=True)),
                ("attempts", models.IntegerField(db_default=0)),
                ("error", models.TextField(db_default="")),
            ],
            options={
                "indexes": [
                    models.Index(fields=["app_id", "created_at", "id"], name="deliveries_by_app"),
                    models.Index(fields=["player_id"], name="deliveries_by_player"),
                    models.Index(
                        condition=models.Q(("due_at__isnull", False)),
                        fields=["app_id", "due_at", "id"],
                        name="deliveries_due",
                    ),
                ],
            },
        ),
    ]
