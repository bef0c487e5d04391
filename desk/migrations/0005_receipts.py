from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("desk", "0004_queue_name"),
    ]

    operations = [
        migrations.AddField(
            model_name="dispute",
            name="receipt",
            field=models.JSONField(null=True),
        ),
    ]
