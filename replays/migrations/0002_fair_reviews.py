from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("matches", "0003_clock_ahead"),
        ("replays", "0001_initial"),
    ]

    operations = [
        migrations.AddField(
            model_name="review",
            name="asker",
            field=models.TextField(db_default=""),
        ),
        migrations.AddField(
            model_name="review",
            name="judged",
            field=models.JSONField(null=True),
        ),
        migrations.AddField(
            model_name="review",
            name="origin",
            field=models.TextField(db_default=""),
        ),
        migrations.AddIndex(
            model_name="review",
            index=models.Index(
                condition=models.Q(("result__isnull", True)),
                fields=["origin"],
                name="reviews_wanted",
            ),
        ),
    ]
