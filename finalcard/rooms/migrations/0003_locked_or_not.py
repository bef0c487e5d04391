from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("rooms", "0002_hosts_locks_and_presence")]

    operations = [migrations.AlterField("room", "locked", models.BooleanField(default=False))]
