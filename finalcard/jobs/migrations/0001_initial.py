from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    operations = [
        migrations.CreateModel(
            name="Job",
            fields=[
                (
                    "pk",
                    models.CompositePrimaryKey(
                        "kind", "key", blank=True, editable=False, primary_key=True, serialize=False
                    ),
                ),
                ("kind", models.TextField()),
                ("key", models.TextField()),
                ("created_at", models.DateTimeField()),
                ("due_at", models.DateTimeField(null=True)),
                ("scheduled_at", models.DateTimeField()),
                ("again_at", models.DateTimeField(null=True)),
                ("progress", models.JSONField(null=True)),
                ("failures", models.IntegerField(default=0)),
                ("lease", models.UUIDField(null=True)),
                ("leased_until", models.DateTimeField(null=True)),
                ("asker", models.TextField(default="")),
                ("origin", models.TextField(default="")),
            ],
            options={
                "indexes": [
                    models.Index(fields=["kind", "due_at"], name="jobs_due"),
                    models.Index(
                        condition=models.Q(("asker", ""), _negated=True),
                        fields=["origin"],
                        name="jobs_asked_for",
                    ),
                ],
            },
        ),
    ]
