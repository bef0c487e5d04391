from django.db import migrations, models

from finalcard.common.db import append_only_sql


class Migration(migrations.Migration):
    initial = True

    dependencies = []

    operations = [
        migrations.CreateModel(
            name="Ledger",
            fields=[
                ("id", models.SmallIntegerField(primary_key=True, serialize=False)),
                ("origin", models.TextField()),
            ],
        ),
        migrations.CreateModel(
            name="Leaf",
            fields=[
                ("index", models.BigIntegerField(primary_key=True, serialize=False)),
                ("text", models.TextField()),
                ("hashes", models.BinaryField()),
                ("subject", models.TextField()),
            ],
            options={
                "indexes": [models.Index(fields=["subject"], name="leaves_by_subject")],
            },
        ),
        migrations.RunSQL([append_only_sql("ledger_ledger"), append_only_sql("ledger_leaf")]),
    ]
