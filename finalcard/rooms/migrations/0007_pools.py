import django.contrib.postgres.fields
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("matches", "0015_pools_and_public"),
        ("rooms", "0006_let_back"),
    ]

    operations = [
        migrations.AddField(
            model_name="member",
            name="agreed",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="member",
            name="codes",
            field=django.contrib.postgres.fields.ArrayField(
                base_field=models.TextField(), default=list, size=None
            ),
        ),
        migrations.AddField(
            model_name="member",
            name="paired_from",
            field=models.DateTimeField(null=True),
        ),
        migrations.AddField(
            model_name="member",
            name="rating",
            field=models.IntegerField(null=True),
        ),
        migrations.AddField(
            model_name="room",
            name="pool",
            field=models.TextField(default=""),
        ),
        migrations.AddField(
            model_name="room",
            name="starts_at",
            field=models.DateTimeField(null=True),
        ),
        migrations.AddIndex(
            model_name="room",
            index=models.Index(
                condition=models.Q(models.Q(("pool", ""), _negated=True), ("match", None)),
                fields=["pool", "starts_at"],
                name="waiting_rooms",
            ),
        ),
    ]
