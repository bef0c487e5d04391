from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("matches", "0014_stalls")]

    operations = [
        migrations.AddField("match", "pool", models.TextField(default="", db_default="")),
        migrations.AddField(
            "match", "public", models.BooleanField(default=False, db_default=False)
        ),
    ]
