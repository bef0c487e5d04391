from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("records", "0001_initial")]
    operations = [
        *(
            migrations.AddField("result", name, models.IntegerField(null=True))
            for name in ("moves", "moved_for", "chances", "declined")
        ),
        migrations.AddIndex(
            "result", models.Index(fields=["player", "-ended_on", "match"], name="latest_results")
        ),
    ]
