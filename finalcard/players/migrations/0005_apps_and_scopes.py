import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models

import finalcard.common.clock


class Migration(migrations.Migration):
    dependencies = [
        ("players", "0004_account_names"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="App",
            fields=[
                (
                    "owner",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.PROTECT,
                        primary_key=True,
                        related_name="+",
                        serialize=False,
                        to="players.player",
                    ),
                ),
                ("name", models.TextField(unique=True)),
                ("webhook_url", models.TextField(blank=True)),
                ("webhook_secret", models.TextField()),
                ("leased_until", models.DateTimeField(default=finalcard.common.clock.now)),
            ],
        ),
        migrations.AddField(
            model_name="player",
            name="program",
            field=models.BooleanField(db_default=False, default=False),
        ),
        migrations.AddField(
            model_name="player",
            name="ref",
            field=models.TextField(blank=True, db_default="", default=""),
        ),
        migrations.AddField(
            model_name="token",
            name="key",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="+",
                to="players.token",
            ),
        ),
        migrations.AddField(
            model_name="token",
            name="name",
            field=models.TextField(db_default="", default=""),
        ),
        migrations.AddField(
            model_name="token",
            name="scope",
            field=models.TextField(db_default="full", default="full"),
        ),
        migrations.AddField(
            model_name="player",
            name="app",
            field=models.ForeignKey(
                blank=True,
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="players",
                to="players.app",
            ),
        ),
        migrations.AddConstraint(
            model_name="player",
            constraint=models.UniqueConstraint(
                condition=models.Q(("app__isnull", False)),
                fields=("app", "ref"),
                name="one_per_ref",
            ),
        ),
    ]
